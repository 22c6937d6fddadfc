#include "core/codecs/frame_reader.hpp"

#include <fmt/format.h>
#include <libexif/exif-data.h>

#include <memory>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/image/limits.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

void readFileFrames(const fs::path& file, const FrameRequest& request, const FrameSink& sink) {
  const std::string start = readFileBytes(file, 0, kSignatureBytes);
  const FileKind kind = kindOfFile(start);
  const std::string_view unsupported = unsupportedKindOf(lowerCased(file.extension().string()));
  // Many of these pass for a TIFF or a video, of which only a preview would be read.
  if (!unsupported.empty() && kind != FileKind::Png && kind != FileKind::Jpeg) refuseUnsupported(unsupported);
  const auto onlyFrame = [&](const StoredFrame& frame) {
    if (request.first == 0) sink(frame);
  };
  switch (kind) {
    case FileKind::Png: {
      const std::string bytes = readFileBytes(file);
      return isAnimatedPng(bytes) ? readVideo(file, start, request, sink) : onlyFrame(readPng(bytes));
    }
    case FileKind::Jpeg:
      return onlyFrame(readJpeg(readFileBytes(file)));
    case FileKind::Tiff:
      return readTiff(file, request.first, sink);
    case FileKind::Webp:
      return readWebp(file, request.first, sink);
    case FileKind::Dicom:
      return readDicom(file, request.first, sink);
    case FileKind::Radiance:
      return onlyFrame(readRadiance(file));
    case FileKind::Matlab:
      return readMatlab(file, request.first, sink);
    case FileKind::Numpy:
      return readNumpy(file, request.first, sink);
    case FileKind::Video:
    case FileKind::Unknown:
      return readVideo(file, start, request, sink);
    default:
      return onlyFrame(readStill(readFileBytes(file), kind));
  }
}

void readFolderFrames(const fs::path& folder, const FrameRequest& request, const FrameSink& sink) {
  const FolderContents contents = readFolder(folder);
  const auto refuseFrame = [](const fs::path& file, std::string_view cause) {
    throw Error(fmt::format("Frame {}: {}", file.filename().string(), cause));
  };
  for (const SkippedFile& missing : contents.skipped) {
    if (hasMediaName(missing.path)) refuseFrame(missing.path, missing.reason);
  }
  const std::vector<fs::path> files = framesIn(contents);
  if (files.empty()) throw Error("The folder holds no frames.");
  checkFrameCount(std::ssize(files));
  for (std::size_t index = request.first; index < files.size(); ++index) {
    StoredFrame frame;
    try {
      readFileFrames(files[index], {}, [&](const StoredFrame& page) {
        if (!frame.pixels.empty()) throw Error("It is a clip itself.");
        frame = page;
        return true;
      });
    } catch (const Error& cause) {
      refuseFrame(files[index], cause.what());
    }
    if (!sink(frame)) return;
  }
}

}  // namespace

void readFrames(const fs::path& path, const FrameRequest& request, const FrameSink& sink) {
  std::error_code ignored;
  (fs::is_directory(path, ignored) ? readFolderFrames : readFileFrames)(path, request, sink);
}

void refuseTruncated() { throw Error("The file is truncated: it ends before its last pixel."); }

void refuseDamaged(std::string_view detail) {
  throw Error(fmt::format("The file is damaged or truncated{}{}.", detail.empty() ? "" : ": ", detail));
}

void refuseUnsupported(std::string_view kind) {
  throw Error(fmt::format("It is {}, which is not supported. Export it as PNG or as a plain TIFF.", kind));
}

void checkBandCount(std::int64_t bands) {
  if (bands < 1) refuseDamaged("it has no bands");
  if (bands > CV_CN_MAX) throw Error(fmt::format("It has {} bands, and the limit is {}.", bands, CV_CN_MAX));
}

void checkFrameSize(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) refuseDamaged("it has no pixels");
  if (width > kLongestSide || height > kLongestSide || width * height > kMostPixels) {
    throw Error(fmt::format("It is too large: {}×{} pixels, and the limit is {} megapixels and {} a side.", width,
                            height, kMostPixels / 1'000'000, kLongestSide));
  }
}

void checkFrameCount(std::int64_t frames) {
  if (frames > kMostFrames) throw Error(fmt::format("It is too long: the limit is {} frames.", kMostFrames));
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
