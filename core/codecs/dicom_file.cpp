#include "core/codecs/dicom_file.hpp"

#include <charls/charls.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleccd.h>
#include <dcmtk/dcmdata/dcrlecp.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djcparam.h>
#include <dcmtk/dcmjpeg/djdecbas.h>
#include <dcmtk/dcmjpeg/djdecext.h>
#include <dcmtk/dcmjpeg/djdeclol.h>
#include <dcmtk/dcmjpeg/djdecpro.h>
#include <dcmtk/dcmjpeg/djdecsv1.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

/// DCMTK follows nested sequences until the stack overflows. This stream runs dry before that.
struct ShallowDicomStream : DcmInputFileStream {
  using DcmInputFileStream::DcmInputFileStream;
  static std::intptr_t stackTop() { return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0)); }
  offile_off_t avail() override { return start - stackTop() > (1 << 17) ? 0 : DcmInputFileStream::avail(); }
  std::intptr_t start = stackTop();
};

bool startsJpeg2000(std::string_view bytes) {
  return bytes.starts_with("\xff\x4f\xff\x51") || bytes.substr(0, 10).ends_with("jP  \r\n");
}

/// DCMTK's own decoder fails on colour that is stored plane by plane.
cv::Mat decodeJpegLs(const std::string& bytes) try {
  const charls::jpegls_decoder decoder(bytes, true);
  const auto [columns, rows, bits, bands] = decoder.frame_info();
  checkVolumeSize(2.0 * columns * rows * bands);
  const std::size_t step = decoder.interleave_mode() == charls::interleave_mode::none ? 1 : bands;
  const ArrayLayout layout{
      {}, {rows, step * columns}, {columns, step}, {std::size_t(bands), step == 1 ? rows * columns : 1}};
  return layout.frame(decoder.decode<std::vector<char>>().data(), {.bits = bits > 8 ? 16 : 8}, 0);
} catch (const charls::jpegls_error&) {
  refuseDamaged();
}

/// DCMTK's search for the frame header never ends at a stray marker, so the segments before it are followed first.
void checkJpegSegments(std::string_view bytes) {
  for (std::size_t at = 2; at + 4 <= bytes.size();) {
    const std::uint32_t word = wordAt(bytes, at, ByteOrder::Big);
    const std::uint32_t marker = word >> 16;
    if (marker < 0xffc0 || (marker >= 0xffd0 && marker <= 0xffda)) refuseDamaged();
    if (marker <= 0xffc3) return;
    at += marker == 0xffff ? 1 : 2 + (word & 0xffff);
  }
}

}  // namespace

std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int place) {
  OFString text;
  item.findAndGetOFString(tag, text, place);
  return numberIn<double>(text.c_str() + (text.c_str()[0] == '+' ? 1 : 0));
}

int DicomFile::whole(const DcmTagKey& tag, int absent) {
  return cv::saturate_cast<int>(dicomNumber(tags(), tag).value_or(absent));
}

DcmItem* dicomItem(DcmItem* parent, const DcmTagKey& sequence, std::size_t index) {
  DcmItem* item = nullptr;
  if (parent != nullptr) parent->findAndGetSequenceItem(sequence, item, long(index));
  return item;
}

void readDicomTags(const std::filesystem::path& file, DcmFileFormat& tags) {
  ShallowDicomStream stream(file.string().c_str());
  if (readFileBytes(file, 0, 5) == "DICM\2") stream.skip(4);
  tags.transferInit();
  const OFCondition status = tags.readUntilTag(stream, EXS_Unknown, EGL_noChange, DCM_MaxReadLength, {0x7fe0, 0x0011});
  tags.transferEnd();
  if (status.bad()) refuseDamaged();
}

DicomFile::DicomFile(const std::filesystem::path& file) : decompressed_(DCM_PixelData) {
  readDicomTags(file, file_);
  for (const DcmTagKey& tag : {DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData}) {
    if (pixels_ == nullptr) tags().findAndGetElement(tag, pixels_);
  }
  if (pixels_ == nullptr) throw Error("It is a DICOM file without a picture, or it is truncated.");
  checkFrameSize(whole(DCM_Columns, 0), whole(DCM_Rows, 0));
  frames = std::max(1, whole(DCM_NumberOfFrames, 1));
  bitsStored = whole(DCM_BitsStored, 0);
  highBit_ = whole(DCM_HighBit, 0);
  if (auto* data = dynamic_cast<DcmPixelData*>(pixels_)) {
    E_TransferSyntax syntax = EXS_Unknown;
    const DcmRepresentationParameter* parameter = nullptr;
    data->getOriginalRepresentationKey(syntax, parameter);
    DcmPixelSequence* fragments = nullptr;
    if (data->getEncapsulatedRepresentation(syntax, parameter, fragments).good()) decompress(*fragments, syntax);
  }
  using enum NumberFormat::Kind;
  cell = {pixels_->getTag() != DCM_PixelData       ? Float
          : whole(DCM_PixelRepresentation, 0) == 1 ? Signed
                                                   : Unsigned,
          whole(DCM_BitsAllocated, 0)};
  if ((cell.bits % 8 != 0 && cell.bits != 1) || cell.depth() < 0) refuseUnsupported("DICOM with packed bits");
  if (bitsStored < 1 || bitsStored > cell.bits || cell.kind == Float) bitsStored = cell.bits;
  if (highBit_ < bitsStored || highBit_ >= cell.bits) highBit_ = bitsStored - 1;
  tags().findAndGetOFString(DCM_PhotometricInterpretation, photometric);
}

void DicomFile::decompress(DcmPixelSequence& fragments, E_TransferSyntax syntax) {
  if (syntax != EXS_RLELossless) highBit_ = 0;  // The other codecs hold values, not cells.
  DcmPixelItem* item = nullptr;
  if (fragments.getItem(item, 1).bad()) refuseTruncated();  // The first item is a table of offsets.
  const std::string start = dicomBytes(*item);
  jpegLs_ = syntax == EXS_JPEGLSLossless || syntax == EXS_JPEGLSLossy;
  if (jpegLs_ || startsJpeg2000(start)) {
    for (; item != nullptr; item = static_cast<DcmPixelItem*>(fragments.nextInContainer(item))) {
      const std::string bytes = dicomBytes(*item);
      if (codestreams_.empty() || (jpegLs_ ? bytes.starts_with("\xff\xd8") : startsJpeg2000(bytes)))
        codestreams_.emplace_back();
      codestreams_.back() += bytes;
    }
    if (codestreams_.size() < frames) refuseTruncated();
    return;
  }
  if (DcmXfer(syntax).getJPEGProcess8Bit() != 0) checkJpegSegments(start);
  if (syntax == EXS_JPEG2000 || syntax == EXS_JPEG2000LosslessOnly) refuseDamaged();
  checkVolumeSize(double(frames) * whole(DCM_Columns, 0) * whole(DCM_Rows, 0) * whole(DCM_SamplesPerPixel, 1) *
                  std::max(8, whole(DCM_BitsAllocated, 0)) / 8);
  DcmStack place;
  place.push(&tags());
  place.push(pixels_);
  // The codecs are called directly, because registering them would change DCMTK for the whole process.
  const auto decodes = [&](const DcmCodec& codec, const DcmCodecParameter& settings) {
    if (!codec.canChangeCoding(syntax, EXS_LittleEndianExplicit)) return false;
    bool obsolete = false;
    if (codec.decode(nullptr, &fragments, decompressed_, &settings, place, obsolete).bad()) refuseDamaged();
    return true;
  };
  const DJCodecParameter jpeg(ECC_lossyYCbCr, EDC_never, EUC_never, EPC_colorByPixel);
  if (!decodes(DcmRLECodecDecoder(), DcmRLECodecParameter()) && !decodes(DJDecoderBaseline(), jpeg) &&
      !decodes(DJDecoderExtended(), jpeg) && !decodes(DJDecoderProgressive(), jpeg) &&
      !decodes(DJDecoderLossless(), jpeg) && !decodes(DJDecoderP14SV1(), jpeg))
    refuseUnsupported(std::string("DICOM in ") +
                      (syntax > EXS_BigEndianExplicit ? DcmXfer(syntax).getXferName() : "a rare compression"));
  pixels_ = &decompressed_;
}

std::string dicomBytes(DcmElement& element, std::size_t from, std::optional<std::size_t> count) {
  if (from + count.value_or(0) > element.getLengthField()) refuseTruncated();
  std::string bytes(count.value_or(element.getLengthField()), '\0');
  if (!bytes.empty() && element.getPartialValue(bytes.data(), Uint32(from), Uint32(bytes.size())).bad())
    refuseTruncated();
  return bytes;
}

cv::Mat DicomFile::plainCells(std::size_t frame) {
  const std::size_t rows = whole(DCM_Rows, 0);
  const std::size_t columns = whole(DCM_Columns, 0);
  const std::size_t area = rows * columns;
  const std::size_t samples = whole(DCM_SamplesPerPixel, 1);
  checkBandCount(std::int64_t(samples));
  if (cell.bits == 1 && samples == 1) {  // From the lowest bit up, with no gap between rows or frames.
    const std::size_t skipped = frame * area % 8;
    const std::string bytes = dicomBytes(*pixels_, frame * area / 8, (skipped + area + 7) / 8);
    cv::Mat bits(static_cast<int>(rows), static_cast<int>(columns), CV_8UC1);
    for (std::size_t at = skipped; at < skipped + area; ++at) bits.data[at - skipped] = bytes[at / 8] >> at % 8 & 1;
    return bits;
  }
  const auto read = [&](const ArrayLayout& layout) {
    const std::size_t size = layout.rows.size * layout.columns.size * layout.bands.size * (cell.bits / 8);
    return layout.frame(dicomBytes(*pixels_, frame * size, size).data(), cell, 0);
  };
  if (cell.bits == 1) refuseDamaged();
  if (photometric == "YBR_FULL_422" && pixels_->getLengthField() < frames * cell.rowBytes(area * 3) &&
      columns % 2 == 0) {
    const cv::Mat pairs = read({{}, {rows, 2 * columns}, {columns / 2, 4}, {4, 1}});  // Y, Y, Cb, Cr.
    cv::Mat both(pairs.size(), CV_MAKETYPE(pairs.depth(), 6));
    cv::mixChannels(pairs, both, {3, 0, 2, 1, 0, 2, 3, 3, 2, 4, 1, 5});
    return both.reshape(3);
  }
  const std::size_t step = whole(DCM_PlanarConfiguration, 0) == 1 ? 1 : samples;
  return read({{}, {rows, step * columns}, {columns, step}, {samples, step == 1 ? area : 1}});
}

cv::Mat DicomFile::values(std::size_t frame) {
  cv::Mat cells = codestreams_.empty() ? plainCells(frame)
                  : jpegLs_            ? decodeJpegLs(codestreams_[frame])
                                       : decodeJpeg2000(codestreams_[frame]).pixels;
  if (bitsStored == cell.bits && cells.depth() == cell.depth()) return cells;
  cv::Mat1d row;
  cv::Mat values(cells.size(), CV_MAKETYPE(cell.depth(), cells.channels()));
  for (int y = 0; y < cells.rows; ++y) {
    cells.row(y).reshape(1).convertTo(row, CV_64F);
    for (double& value : std::span(row[0], row.cols)) {
      const std::uint64_t bits = std::uint64_t(std::int64_t(value)) << (63 - highBit_);
      value = cell.kind == NumberFormat::Kind::Signed ? double(std::int64_t(bits) >> (64 - bitsStored))
                                                      : double(bits >> (64 - bitsStored));
    }
    row.convertTo(values.row(y).reshape(1), cell.depth());
  }
  return values;
}

}  // namespace lbpw
