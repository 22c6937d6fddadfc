// Which pages of a TIFF are the sample.

#include <algorithm>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/tiff_file.hpp"
#include "core/codecs/tiff_stack.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

struct TiffPages {
  std::vector<std::uint64_t>
      frames;  ///< The offsets of the largest pages. The others are thumbnails, pyramid levels or masks.
  std::optional<std::uint64_t> mask;  ///< One of the frames' size, as GDAL writes it.
};

/// Such a file starts with a preview, and keeps the sensor's mosaic out of the chain of pages.
bool isCameraRaw(const TiffFile& tiff, const std::filesystem::path& file) {
  const bool preview = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
  std::uint16_t branches = 0;
  const std::uint64_t* offsets = nullptr;
  TIFFGetField(tiff, TIFFTAG_SUBIFD, &branches, &offsets);
  return tiff.field<const std::uint8_t*>(TIFFTAG_DNGVERSION) != nullptr || (preview && branches > 0) ||
         tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CFA || readFileBytes(file, 8, 3) == "CR\2";
}

TiffPages surveyTiff(const TiffFile& tiff, const std::filesystem::path& file) {
  if (isCameraRaw(tiff, file)) refuseUnsupported("camera raw");
  TiffPages pages;
  cv::Size largest;
  int runnerUpArea = 0;
  for (int page = 0;; ++page) {
    checkFrameCount(page + 1);
    const cv::Size size = tiffPageSize(tiff);
    const auto role = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
    if (size.area() > largest.area()) {
      runnerUpArea = largest.area();
      largest = size;
      pages.frames = {TIFFCurrentDirOffset(tiff)};
      pages.mask.reset();
    } else if (role == FILETYPE_MASK && size == largest) {
      pages.mask = TIFFCurrentDirOffset(tiff);
    } else if (role == 0 && size == largest) {
      pages.frames.push_back(TIFFCurrentDirOffset(tiff));
    } else if (role == 0) {
      runnerUpArea = std::max(runnerUpArea, size.area());
    }
    if (TIFFLastDirectory(tiff) != 0) break;
    if (TIFFReadDirectory(tiff) == 0) refuseDamaged(fmt::format("page {} cannot be read", page + 2));
  }
  if (runnerUpArea > largest.area() / 2)
    throw Error("Its pages differ in size, so it is neither one image nor a clip.");
  return pages;
}

/// One frame cut from a stack keeps the description of the whole, but the file is too short for a second frame.
bool hasAppendedFrames(const TiffFile& tiff, const std::filesystem::path& file) {
  const std::uint64_t frameBytes = TIFFScanlineSize64(tiff) * tiffPageSize(tiff).height;
  return tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
         TIFFGetStrileOffset(tiff, 0) + 2 * frameBytes <= readableFileSize(file);
}

}  // namespace

void readTiff(const Reading& reading) {
  const TiffFile tiff(reading.file);
  const std::uint64_t firstPage = TIFFCurrentDirOffset(tiff);
  const TiffStack stack(tiff);
  const TiffPages pages = surveyTiff(tiff, reading.file);
  const auto turnTo = [&](std::uint64_t page) -> const TiffFile& {
    if (page != TIFFCurrentDirOffset(tiff) && TIFFSetSubDirectory(tiff, page) == 0) refuseDamaged();
    return tiff;
  };
  const bool appended = stack.planes > 1 && !stack.hasEveryPage && pages.frames == std::vector{firstPage} &&
                        hasAppendedFrames(turnTo(firstPage), reading.file);
  const std::size_t planes = appended ? stack.planes : pages.frames.size();
  const auto planeAt = [&](std::size_t index) {
    if (index >= planes) refuseDamaged("a page that it describes is missing");
    return appended ? readAppendedFrame(tiff, reading.file, int(index))
                    : readTiffPage(turnTo(pages.frames[index]), reading.earlierReading);
  };
  // A file that holds only a part of what it describes has no known order.
  const bool joined = !reading.earlierReading && stack.channels > 1 && planes % stack.planes == 0;
  reading.supply(joined ? planes / stack.channels : planes, [&](std::size_t index) {
    StoredFrame frame = joined ? stack.frame(index, planeAt) : planeAt(index);
    if (pages.mask && planes == 1)
      frame.mask = maskOfNonZero(flattened(readTiffPage(turnTo(*pages.mask), false)).pixels);
    if (!frame.mask.empty() && frame.mask.size() != frame.pixels.size()) refuseDamaged("its mask has another size");
    return frame;
  });
}

}  // namespace lbpw
