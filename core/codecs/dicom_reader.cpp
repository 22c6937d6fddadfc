#include <gdcmImageApplyLookupTable.h>
#include <gdcmImageReader.h>
#include <gdcmTrace.h>

#include <cstring>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/number_format.hpp"
#include "core/image/limits.hpp"

namespace lbpw {
namespace {

using Photometric = gdcm::PhotometricInterpretation;

/// GDCM fills what is missing of uncompressed pixels with zeros.
void checkDicomIsWhole(const std::filesystem::path& file, const gdcm::Image& image) {
  const gdcm::Tag pixelData(0x7fe0, 0x0010);
  const gdcm::ByteValue* stored = image.GetDataElement().GetByteValue();
  if (stored == nullptr || image.GetTransferSyntax().IsEncoded()) return;
  gdcm::Reader header;
  header.SetFileName(file.c_str());
  if (!header.ReadUpToTag(pixelData, {pixelData})) refuseDamaged();
  const bool subsampled = image.GetPhotometricInterpretation() == Photometric::YBR_FULL_422;
  const std::size_t needed = subsampled ? image.GetBufferLength() / 3 * 2 : image.GetBufferLength();
  if (stored->GetLength() < needed || header.GetStreamCurrentPosition() + needed > readableFileSize(file))
    refuseTruncated();
}

NumberFormat dicomNumberFormat(const gdcm::PixelFormat& stored) {
  using enum NumberFormat::Kind;
  const gdcm::PixelFormat::ScalarType type = stored.GetScalarType();
  const bool floats = type == gdcm::PixelFormat::FLOAT32 || type == gdcm::PixelFormat::FLOAT64;
  const NumberFormat format{floats                                 ? Float
                            : stored.GetPixelRepresentation() == 1 ? Signed
                                                                   : Unsigned,
                            stored.GetBitsAllocated()};
  if (format.bits % 8 != 0 || format.depth() < 0) refuseUnsupported("DICOM with packed bits");
  return format;
}

/// The value that fills the corners around a round field of view.
std::optional<double> dicomPadding(const gdcm::DataSet& tags, const NumberFormat& format) {
  const gdcm::ByteValue* value = tags.GetDataElement(gdcm::Tag(0x0028, 0x0120)).GetByteValue();
  if (value == nullptr || value->GetLength() != 2) return std::nullopt;
  std::uint16_t word = 0;
  std::memcpy(&word, value->GetPointer(), 2);
  if (word == 0) return std::nullopt;  // It is also what the darkest measured pixels hold.
  return format.kind == NumberFormat::Kind::Signed ? double(std::int16_t(word)) : double(word);
}

StoredFrame dicomFrame(const char* bytes, const gdcm::Image& image, const gdcm::DataSet& tags) {
  const gdcm::PixelFormat& stored = image.GetPixelFormat();
  const NumberFormat format = dicomNumberFormat(stored);
  const int samples = stored.GetSamplesPerPixel();
  const int planeCount = image.GetPlanarConfiguration() == 1 ? samples : 1;
  std::vector<cv::Mat> planes(planeCount);
  for (cv::Mat& plane : planes) {
    plane.create(int(image.GetRows()), int(image.GetColumns()), CV_MAKETYPE(format.depth(), samples / planeCount));
    const std::size_t rowBytes = format.rowBytes(std::size_t(plane.cols) * plane.channels());
    unpackNumbers(bytes, rowBytes, format, plane);
    bytes += rowBytes * plane.rows;
  }
  StoredFrame frame{.noData = dicomPadding(tags, format)};
  cv::merge(planes, frame.pixels);
  const Photometric::PIType photometric = image.GetPhotometricInterpretation();
  if (photometric == Photometric::MONOCHROME1) invert(frame, double(stored.GetMin() + stored.GetMax()));
  if (samples == 1) {
    if (stored.GetBitsStored() < 16 && format.depth() == CV_16U) frame.white = double(stored.GetMax());
  } else if (photometric == Photometric::YBR_FULL || photometric == Photometric::YBR_FULL_422) {
    // OpenCV wants the two chroma planes the other way round.
    cv::Mat swapped(frame.pixels.size(), frame.pixels.type());
    cv::mixChannels(frame.pixels, swapped, {0, 0, 1, 2, 2, 1});
    cv::cvtColor(swapped, frame.pixels, cv::COLOR_YCrCb2BGR);
  } else {
    cv::cvtColor(frame.pixels, frame.pixels, cv::COLOR_RGB2BGR);
  }
  return frame;
}

}  // namespace

void readDicom(const std::filesystem::path& file, int first, const FrameSink& sink) {
  static std::once_flag once;
  std::call_once(once, [] {
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
  });
  gdcm::ImageReader reader;
  reader.SetFileName(file.c_str());
  gdcm::ImageApplyLookupTable lookup;
  const gdcm::Image* image = nullptr;
  std::vector<char> bytes;
  int frames = 1;
  try {
    if (!reader.Read()) throw Error("It is a DICOM file without a picture, or it is damaged or truncated.");
    image = &reader.GetImage();
    checkFrameSize(image->GetColumns(), image->GetRows());
    if (image->GetNumberOfDimensions() == 3) frames = int(image->GetDimension(2));
    const double size =
        double(image->GetColumns()) * image->GetRows() * frames * image->GetPixelFormat().GetPixelSize();
    if (frames < 1 || size > double(kMostVolumeBytes)) throw Error("It is too large: the limit for DICOM is 2 GiB.");
    checkDicomIsWhole(file, *image);
    if (image->GetPhotometricInterpretation() == Photometric::PALETTE_COLOR) {
      lookup.SetInput(*image);
      if (!lookup.Apply()) refuseDamaged("its palette cannot be read");
      image = &lookup.GetOutput();
    }
    bytes.resize(image->GetBufferLength());
    if (!image->GetBuffer(bytes.data()))
      throw Error("Its kind of DICOM compression is not supported, or it is damaged or truncated.");
  } catch (const gdcm::Exception&) {
    refuseDamaged();
  }
  for (int index = first; index < frames; ++index) {
    if (!sink(dicomFrame(bytes.data() + bytes.size() / frames * index, *image, reader.GetFile().GetDataSet()))) return;
  }
}

}  // namespace lbpw
