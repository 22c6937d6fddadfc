// Which pages of a TIFF are the sample.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/tiff_page.hpp"
#include "core/image/limits.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

struct TiffPages {
  std::vector<int> frames;  ///< The largest pages. The others are thumbnails, pyramid levels or masks.
  std::optional<int> mask;  ///< One of the frames' size, as GDAL writes it.
  int announced = 1;        ///< The frames that the first page says there are.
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

/// As tifffile, ImageJ and MetaMorph say it.
double announcedFrames(const TiffFile& tiff) {
  constexpr std::uint32_t kMetaMorphPlanes = 33629;
  const std::string description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  const auto after = [&](std::string_view key) {
    return description.substr(std::min(description.find(key), description.size() - key.size()) + key.size());
  };
  if (description.starts_with("{\"shape\": [") && description.find("\"truncated\": true") != std::string::npos) {
    const std::string shape = after("[");
    double values = 1;
    for (const std::string& size : splitAt(shape.substr(0, shape.find(']')), ','))
      values *= numberIn<int>(plainName(size)).value_or(0);
    return values / tiffPageSize(tiff).area() / std::max<int>(1, tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
  }
  if (description.starts_with("ImageJ=1")) return double(std::strtoll(after("\nimages=").c_str(), nullptr, 10));
  return double(tiff.foreignField<char>(kMetaMorphPlanes, TIFF_RATIONAL).size());
}

TiffPages surveyTiff(const std::filesystem::path& file) {
  const TiffFile tiff(file);
  if (isCameraRaw(tiff, file)) refuseUnsupported("camera raw");
  TiffPages pages{.announced = int(std::clamp(announcedFrames(tiff), 1.0, kMostFrames + 1.0))};
  checkFrameCount(pages.announced);
  cv::Size largest;
  int runnerUpArea = 0;
  for (int page = 0;; ++page) {
    checkFrameCount(page + 1);
    const cv::Size size = tiffPageSize(tiff);
    const auto role = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
    if (size.area() > largest.area()) {
      runnerUpArea = largest.area();
      largest = size;
      pages.frames = {page};
      pages.mask.reset();
    } else if (role == FILETYPE_MASK && size == largest) {
      pages.mask = page;
    } else if (role == 0 && size == largest) {
      pages.frames.push_back(page);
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
bool hasAppendedFrames(const TiffFile& tiff, const std::filesystem::path& file, const TiffPages& pages) {
  if (pages.frames != std::vector{0} || pages.announced == 1) return false;
  const std::uint64_t frameBytes = TIFFScanlineSize64(tiff) * tiffPageSize(tiff).height;
  return tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
         TIFFGetStrileOffset(tiff, 0) + 2 * frameBytes <= readableFileSize(file);
}

}  // namespace

void readTiff(const std::filesystem::path& file, int first, const FrameSink& sink) {
  const TiffPages pages = surveyTiff(file);
  const TiffFile tiff(file);
  if (hasAppendedFrames(tiff, file, pages)) {
    for (int index = first; index < pages.announced; ++index) {
      if (!sink(readAppendedFrame(tiff, file, index))) return;
    }
    return;
  }
  int page = 0;
  const auto read = [&](int wanted) {
    for (; page < wanted; ++page) {
      if (TIFFReadDirectory(tiff) == 0) refuseDamaged();
    }
    return readTiffPage(tiff);
  };
  for (std::size_t index = first; index < pages.frames.size(); ++index) {
    StoredFrame frame = read(pages.frames[index]);
    if (pages.mask && pages.frames.size() == 1) frame.mask = maskOfNonZero(read(*pages.mask).pixels);
    if (!frame.mask.empty() && frame.mask.size() != frame.pixels.size()) refuseDamaged("its mask has another size");
    if (!sink(frame)) return;
  }
}

}  // namespace lbpw
