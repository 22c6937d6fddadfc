// Which pages of a TIFF are the sample.

#include <algorithm>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/pixel_size_reader.hpp"
#include "core/codecs/stored_stack.hpp"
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

/// An open TIFF, whose planes are pages or follow its only page.
struct TiffPlanes {
  TiffPlanes(const std::filesystem::path& path, bool earlier) : file(path), earlierReading(earlier), tiff(path) {}

  const TiffFile& turnTo(std::uint64_t page) const {
    if (page != TIFFCurrentDirOffset(tiff) && TIFFSetSubDirectory(tiff, page) == 0) refuseDamaged();
    return tiff;
  }

  void survey() {
    const std::uint64_t firstPage = TIFFCurrentDirOffset(tiff);
    pages = surveyTiff(tiff, file);
    appended = stack.planes > 1 && !stack.hasEveryPage && pages.frames == std::vector{firstPage} &&
               hasAppendedFrames(turnTo(firstPage), file);
    count = appended ? stack.planes : pages.frames.size();
    // A file that holds only a part of what it describes has no known order.
    joined = !earlierReading && stack.channels > 1 && count % stack.planes == 0;
  }

  StoredFrame plane(std::size_t index) const {
    if (index >= count) refuseDamaged("a page that it describes is missing");
    return appended ? readAppendedFrame(tiff, file, int(index))
                    : readTiffPage(turnTo(pages.frames[index]), earlierReading);
  }

  StoredFrame frame(std::size_t index) const {
    StoredFrame frame = joined ? stack.frame(index, [&](std::size_t one) { return plane(one); }) : plane(index);
    if (pages.mask && count == 1)
      frame.mask = maskOfNonZero(flattened(readTiffPage(turnTo(*pages.mask), false)).pixels);
    if (!frame.mask.empty() && frame.mask.size() != frame.pixels.size()) refuseDamaged("its mask has another size");
    return frame;
  }

  std::filesystem::path file;
  bool earlierReading;
  TiffFile tiff;
  TiffStack stack{tiff};
  TiffPages pages;
  bool appended = false;
  bool joined = false;
  std::size_t count = 0;
};

cv::Size uprightPageSize(const TiffFile& tiff) {
  const cv::Size size = tiffPageSize(tiff);
  return tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP ? cv::Size(size.height, size.width)
                                                                               : size;
}

}  // namespace

StoredStack openTiff(const fs::path& file, bool earlierReading, bool withAxes) {
  const auto planes = std::make_shared<TiffPlanes>(file, earlierReading);
  const TiffStack& stack = planes->stack;
  Geometry geometry{.file = file};
  if (withAxes) {
    const cv::Size first = uprightPageSize(planes->tiff);
    checkVoxelCount({first.width, first.height, int(stack.sections)});
    geometry.spacing = tiffSpacing(planes->tiff);
    geometry.frameSeconds = tiffFrameSeconds(planes->tiff);
  }
  planes->survey();
  const std::size_t frames = planes->joined ? planes->count / stack.channels : planes->count;
  checkFrameCount(std::int64_t(frames));
  const cv::Size size = uprightPageSize(planes->turnTo(planes->pages.frames.front()));
  const bool isVolume = withAxes && stack.sections > 1 && planes->count == stack.planes &&
                        (stack.channels == 1 || planes->joined) && frames % stack.sections == 0;
  const int sections = isVolume ? int(stack.sections) : 1;
  const int times = int(frames) / sections;
  std::tie(geometry.width, geometry.height, geometry.sections, geometry.times) =
      std::tuple(size.width, size.height, sections, times);
  return {geometry,
          [=](int index) {
            if (!isVolume) return planes->frame(index);
            if (planes->stack.timeIsFaster) index = index % sections * times + index / sections;
            return planes->frame(planes->joined ? index : planes->stack.pageOf(index));
          },
          stack.namesTime};
}

void readTiff(const Reading& reading) { openTiff(reading.file, reading.earlierReading, false).supply(reading); }

}  // namespace lbpw
