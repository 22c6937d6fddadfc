// What the stored values of a DICOM file mean: padding, the modality's units and colour (PS3.3, C.7.6.3 and C.11.1).

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/oflog/oflog.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/base/borrowed_setting.hpp"
#include "core/base/error.hpp"
#include "core/codecs/dicom_file.hpp"
#include "core/codecs/pixel_size_reader.hpp"
#include "core/codecs/stored_stack.hpp"

namespace lbpw {
namespace {

using DicomTable = std::vector<std::uint16_t>;

DicomTable wordsIn(DcmItem& item, const DcmTagKey& tag) {
  DcmElement* element = nullptr;
  const std::string bytes = item.findAndGetElement(tag, element).good() ? dicomBytes(*element) : "";
  DicomTable words(bytes.size() / 2);
  std::copy_n(bytes.data(), 2 * words.size(), reinterpret_cast<char*>(words.data()));
  return words;
}

/// An element that names a stored value is signed if the pixels are, whatever its own type.
double asStored(const DicomFile& dicom, std::uint16_t word) {
  return dicom.cell.kind == NumberFormat::Kind::Signed ? std::int16_t(word) : word;
}

/// The pixels outside the padding that fills the corners around a round field of view.
cv::Mat unpadded(DicomFile& dicom, const cv::Mat& values, bool earlierReading) {
  const auto named = [&](const DcmTagKey& ofWords, const DcmTagKey& ofFloats, const DcmTagKey& ofDoubles) {
    if (const DicomTable words = wordsIn(dicom.tags(), ofWords); words.size() == 1)
      return std::optional(asStored(dicom, words[0]));
    return dicomNumber(dicom.tags(), dicom.cell.bits == 32 ? ofFloats : ofDoubles);
  };
  const auto value = named(DCM_PixelPaddingValue, DCM_FloatPixelPaddingValue, DCM_DoubleFloatPixelPaddingValue);
  const auto limit =
      named(DCM_PixelPaddingRangeLimit, DCM_FloatPixelPaddingRangeLimit, DCM_DoubleFloatPixelPaddingRangeLimit);
  if (!value || values.channels() > 1) return {};
  const auto [least, greatest] = std::minmax({*value, earlierReading ? *value : limit.value_or(*value)});
  if (least == 0 && greatest == 0) return {};  // It is also what the darkest measured pixels hold.
  return (values < least) | (values > greatest);
}

/// A palette that is stored as runs of entries and straight lines between them.
DicomTable expandSegments(const DicomTable& segments) {
  DicomTable table;
  for (std::size_t at = 0; at + 2 < segments.size() && table.size() < 65536;) {
    const std::size_t length = segments[at + 1];
    const bool line = segments[at] == 1 && !table.empty();
    if (!line && (segments[at] != 0 || at + 2 + length > segments.size()))
      refuseUnsupported("DICOM with a rare kind of palette");
    const double from = line ? table.back() : 0;
    for (std::size_t step = 1; step <= length; ++step)
      table.push_back(line ? cvRound(from + (segments[at + 2] - from) * double(step) / double(length))
                           : segments[at + 1 + step]);
    at += line ? 3 : 2 + length;
  }
  return table;
}

/// Looks up each value. The descriptor gives the number of entries, the value of the first, and their bits.
cv::Mat throughTable(const DicomFile& dicom, const cv::Mat& values, const DicomTable& descriptor, DicomTable table) {
  if (descriptor.size() != 3 || table.empty() || values.channels() > 1)
    refuseDamaged("its lookup table cannot be read");
  const std::size_t count = descriptor[0] == 0 ? 65536 : descriptor[0];
  if (const auto* bytes = reinterpret_cast<const std::uint8_t*>(table.data());
      descriptor[2] == 8 && table.size() < count)
    table = DicomTable(bytes, bytes + 2 * table.size());
  if (table.size() < count) refuseDamaged("its lookup table is too short");
  cv::Mat1i found;
  values.convertTo(found, CV_32S, 1, -asStored(dicom, descriptor[1]));
  for (int& value : std::span(found[0], found.total())) value = table[std::clamp(value, 0, int(count) - 1)];
  return cv::Mat1w(found);
}

cv::Mat throughDicomPalette(DicomFile& dicom, const cv::Mat& values, bool earlierReading) {
  std::vector<cv::Mat> colours(3);
  for (Uint16 colour = 0; colour < 3; ++colour) {
    const auto words = [&](const DcmTagKey& red) {
      return wordsIn(dicom.tags(), {red.getGroup(), Uint16(red.getElement() + colour)});
    };
    DicomTable table = words(DCM_RedPaletteColorLookupTableData);
    if (table.empty()) table = expandSegments(words(DCM_SegmentedRedPaletteColorLookupTableData));
    colours[2 - colour] = throughTable(dicom, values, words(DCM_RedPaletteColorLookupTableDescriptor), table);
  }
  cv::Mat shown;
  cv::merge(colours, shown);
  // Some programs store bytes where they declare 16 bits.
  if (cv::norm(shown, cv::NORM_INF) <= 255)
    shown.convertTo(shown, CV_8U);
  else if (earlierReading && dicom.cell.bits == 8)
    cv::Mat(shown & cv::Scalar::all(0xff00)).convertTo(shown, CV_8U, 1.0 / 256);
  return shown;
}

/// Turns stored values into the modality's own, such as Hounsfield units.
void applyModality(DicomFile& dicom, std::size_t index, StoredFrame& frame) {
  DcmItem* const tags = &dicom.tags();
  DcmItem* const own =
      dicomItem(dicomItem(tags, DCM_PerFrameFunctionalGroupsSequence, index), DCM_PixelValueTransformationSequence);
  DcmItem* const shared =
      dicomItem(dicomItem(tags, DCM_SharedFunctionalGroupsSequence), DCM_PixelValueTransformationSequence);
  DcmItem* const modality = own != nullptr ? own : shared != nullptr ? shared : tags;
  if (DcmItem* table = dicomItem(modality, DCM_ModalityLUTSequence)) {
    const DicomTable descriptor = wordsIn(*table, DCM_LUTDescriptor);
    frame.pixels = throughTable(dicom, frame.pixels, descriptor, wordsIn(*table, DCM_LUTData));
    if (descriptor[2] == 8) frame.pixels.convertTo(frame.pixels, CV_8U);
    const double greatest = std::exp2(std::clamp<int>(descriptor[2], 8, 16)) - 1;
    frame.white = greatest > 255 && greatest < 65535 ? greatest : 0;
    if (frame.negative) frame.negative = greatest;
    return;
  }
  const double slope = dicomNumber(*modality, DCM_RescaleSlope).value_or(1);
  const double intercept = dicomNumber(*modality, DCM_RescaleIntercept).value_or(0);
  // Where each frame has its own, all become floats: a clip has one depth.
  if (slope == 0 || (slope == 1 && intercept == 0 && own == nullptr)) return;
  frame.pixels.convertTo(frame.pixels, CV_64F, slope, intercept);
  frame.white = 0;
  if (frame.negative) frame.negative = slope * *frame.negative + 2 * intercept;
}

StoredFrame dicomFrame(DicomFile& dicom, std::size_t index, bool earlierReading) {
  StoredFrame frame{dicom.values(index)};
  frame.mask = unpadded(dicom, frame.pixels, earlierReading);
  const bool counts = dicom.cell.kind == NumberFormat::Kind::Unsigned;
  const double greatest = std::exp2(dicom.bitsStored) - 1;
  if (dicom.photometric == "PALETTE COLOR") {
    frame.pixels = throughDicomPalette(dicom, frame.pixels, earlierReading);
  } else if (frame.pixels.channels() == 1) {
    if (dicom.photometric == "MONOCHROME1") frame.negative = counts ? greatest : -1;
    if (counts && (dicom.cell.bits == 1 || (dicom.cell.bits == 16 && dicom.bitsStored < 16))) frame.white = greatest;
    if (!earlierReading) applyModality(dicom, index, frame);
  } else if (frame.pixels.channels() == 3 && dicom.photometric.compare(0, 8, "YBR_FULL") == 0) {
    frame.pixels = bgrOfYcc(frame.pixels, greatest);
  }
  return frame;
}

}  // namespace

BorrowedSetting& quietAndLenientDcmtk() {
  static BorrowedSetting settings([] {
    dcmtk::log4cplus::Logger log = dcmtk::log4cplus::Logger::getInstance("dcmtk");
    auto restore = [log, level = log.getLogLevel(), lenient = dcmAcceptUnexpectedImplicitEncoding.get()]() mutable {
      log.setLogLevel(level);
      dcmAcceptUnexpectedImplicitEncoding.set(lenient);
    };
    log.setLogLevel(dcmtk::log4cplus::OFF_LOG_LEVEL);
    dcmAcceptUnexpectedImplicitEncoding.set(true);
    return restore;
  });
  return settings;
}

PixelSize dicomPixelSize(const std::filesystem::path& file) {
  const std::scoped_lock borrowed(quietAndLenientDcmtk());
  return dicomPixelSize(DicomFile(file).tags());
}

PixelSize dicomPixelSize(DcmItem& tags) {
  // Spacing in the patient comes before that on the detector. Each gives the rows' spacing first (PS3.3, 10.7).
  for (const DcmTagKey& tag : {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_NominalScannedPixelSpacing}) {
    for (DcmItem* item :
         {dicomItem(dicomItem(&tags, DCM_PerFrameFunctionalGroupsSequence), DCM_PixelMeasuresSequence),
          dicomItem(dicomItem(&tags, DCM_SharedFunctionalGroupsSequence), DCM_PixelMeasuresSequence), &tags}) {
      if (item == nullptr) continue;
      PixelSize size = pixelSizeIn(dicomNumber(*item, tag, 1).value_or(0), dicomNumber(*item, tag).value_or(0), "mm");
      if (size.known()) return size;
    }
  }
  return {};
}

StoredStack openDicom(const fs::path& file, bool earlierReading, bool withAxes) {
  const std::scoped_lock borrowed(quietAndLenientDcmtk());
  const auto dicom = std::make_shared<DicomFile>(file);
  DcmItem& tags = dicom->tags();
  checkFrameCount(std::int64_t(dicom->frames));
  const PixelSize size = dicomPixelSize(tags);
  Geometry geometry{.width = int(dicomNumber(tags, DCM_Columns).value_or(0)),
                    .height = int(dicomNumber(tags, DCM_Rows).value_or(0)),
                    .times = int(dicom->frames),
                    .spacing = spacingIn({size.x, size.y, size.x}, size.unit),
                    .frameSeconds = std::max(0.0, dicomNumber(tags, DCM_FrameTime).value_or(0) / 1000),
                    .medical = true};
  std::vector<DicomPlace> places;
  while (withAxes && dicom->frames > 1 && places.size() < dicom->frames) {
    const std::optional<DicomPlace> place = dicomPlace(tags, places.size());
    if (!place) break;
    places.push_back(*place);
  }
  std::vector<int> order;
  try {
    if (places.size() == dicom->frames)
      std::tie(geometry, order) = stackDicomPlaces(places, std::vector<std::string>(places.size()));
  } catch (const Error&) {
    order.clear();  // Frames in one place, or in several stacks, stay a clip.
  }
  return {geometry,
          [=](int index) {
            const std::scoped_lock quiet(quietAndLenientDcmtk());
            return dicomFrame(*dicom, order.empty() ? index : order[index], earlierReading);
          },
          geometry.frameSeconds > 0};
}

void readDicom(const Reading& reading) { openDicom(reading.file, reading.earlierReading, false).supply(reading); }

}  // namespace lbpw
