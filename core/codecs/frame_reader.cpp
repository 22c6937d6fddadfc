#include "core/codecs/frame_reader.hpp"

#include <libexif/exif-data.h>

#include <cerrno>

#include "core/base/error.hpp"
#include "core/base/failure.hpp"
#include "core/base/text.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

using namespace std::string_view_literals;

Reader* supportedReaderOf(const fs::path& file) {
  Reader* const reader = readerOf(file);
  const std::string_view unsupported = unsupportedKindOf(lowerCased(file.extension().string()));
  // Many of these pass for a TIFF or a video, of which only a preview would be read.
  if (!unsupported.empty() && reader != readPng && reader != readJpeg) refuseUnsupported(unsupported);
  return reader != nullptr ? reader : readVideo;
}

std::vector<fs::path> framesOfFolder(const fs::path& folder) {
  const FolderContents contents = readFolder(folder);
  for (const SkippedFile& missing : contents.skipped) {
    if (hasMediaName(missing.path)) throw Error("Frame {}: {}", missing.path.filename().string(), missing.reason);
  }
  std::vector<fs::path> files = framesIn(contents);
  if (files.empty()) throw Error("The folder holds no frames.");
  return files;
}

StoredFrame readFolderFrame(const fs::path& file, bool earlierReading) {
  return prefixingErrors("Frame " + file.filename().string() + ": ",
                         [&] { return readStoredImage(file, earlierReading); });
}

void readFrames(const Reading& reading) {
  if (std::error_code ignored; !fs::is_directory(reading.file, ignored))
    return supportedReaderOf(reading.file)(reading);
  const std::vector<fs::path> files = framesOfFolder(reading.file);
  reading.supply(files.size(),
                 [&](std::size_t index) { return readFolderFrame(files[index], reading.earlierReading); });
}

void readStoredFrames(const fs::path& file, bool earlierReading, const FrameSink& sink) {
  bool any = false;
  const FrameSink take = [&](StoredFrame frame) {
    any = true;
    if (frame.pixels.depth() == CV_16F) frame.pixels.convertTo(frame.pixels, CV_32F);
    return sink(frame);
  };
  withDecodingErrors([&] { readFrames({{.earlierReading = earlierReading}, file, take}); });
  if (!any) refuseDamaged("it has no frames");
}

StoredFrame readStoredImage(const fs::path& file, bool earlierReading) {
  StoredFrame image;
  readStoredFrames(file, earlierReading, [&](const StoredFrame& frame) {
    if (!image.pixels.empty()) throw Error("It is a clip, not one image.");
    image = frame;
    return true;
  });
  return image;
}

/// An allocation that succeeds at its second try leaves ENOMEM behind too.
static bool hasAmpleMemory() {
  constexpr std::size_t kMoreThanAnyFrame = std::size_t{4} << 30;
  void* volatile room = ::operator new(kMoreThanAnyFrame, std::nothrow);
  const bool found = room != nullptr;
  ::operator delete(room);
  return found;
}

void withDecodingErrors(const std::function<void()>& decode) try {
  errno = 0;
  decode();
} catch (const cv::Exception&) {
  if (isOutOfMemory()) throw OutOfMemory();
  throw Error(describeFailure());
} catch (const Error&) {
  // Decoders call a file damaged when an allocation fails, and speak of memory when a damaged file gives an absurd
  // size. Only the allocator knows which it was.
  if (errno == ENOMEM && !hasAmpleMemory()) throw OutOfMemory();
  throw;
} catch (const std::bad_alloc&) {
  throw OutOfMemory();
}

void Reading::supply(std::size_t count, const std::function<StoredFrame(std::size_t)>& frameAt) const {
  checkFrameCount(std::int64_t(count));
  for (std::size_t index = first; index < count && sink(frameAt(index)); ++index) {
  }
}

void refuseTruncated() { throw Error("The file is truncated: it ends before its last pixel."); }

void refuseDamaged(std::string_view detail) {
  throw Error("The file is damaged or truncated{}{}.", detail.empty() ? "" : ": ", detail);
}

void refuseUnsupported(std::string_view kind) {
  throw Error("It is {}, which is not supported. Export it as PNG or as a plain TIFF.", kind);
}

void checkBandCount(std::int64_t bands) {
  if (bands < 1) refuseDamaged("it has no bands");
  if (bands > CV_CN_MAX) throw Error("It has {} bands, and the limit is {}.", bands, CV_CN_MAX);
}

void checkMaskSize(const cv::Mat& mask, cv::Size picture, std::string_view name) {
  if (mask.empty() || (mask.dims == 2 && mask.size() == picture)) return;
  throw Error("It is {}×{} pixels, but {} is {}×{}.", picture.width, picture.height, name, mask.cols, mask.rows);
}

void checkFrameSize(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) refuseDamaged("it has no pixels");
  if (width > kLongestSide || height > kLongestSide || width * height > kMostPixels) {
    throw Error("It is too large: {}×{} pixels, and the limit is {} megapixels and {} a side.", width, height,
                kMostPixels / 1'000'000, kLongestSide);
  }
}

void checkFrameCount(std::int64_t frames) {
  if (frames > kMostFrames) throw Error("It is too long: the limit is {} frames.", kMostFrames);
}

void checkVolumeSize(double bytes) {
  if (bytes > kMostVolumeBytes)
    throw Error("It is too large: the limit for this kind of file is {} GiB.", kMostVolumeBytes >> 30);
}

int exifOrientation(std::string_view exif) {
  constexpr std::string_view kMark = "Exif\0\0"sv;
  const std::string block = std::string(exif.starts_with(kMark) ? "" : kMark).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()), exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace lbpw
