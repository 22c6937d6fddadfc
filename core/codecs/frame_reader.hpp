#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <opencv2/core.hpp>
#include <string_view>

#include "core/codecs/file_kind.hpp"
#include "core/codecs/stored_frame.hpp"

namespace lbpw {

struct FrameRequest {
  int first = 0;
  bool lumaWillDo = false;  ///< Most video stores its grey, which costs a fraction of its colour.
};

/// Returns whether it wants the next frame.
using FrameSink = std::function<bool(const StoredFrame&)>;

/// Decodes an image or a clip, going by its content and not its name.
/// Throws the cause, without the path, if it cannot be decoded whole.
void readFrames(const std::filesystem::path& path, const FrameRequest& request, const FrameSink& sink);

// One reader for each kind of file.
bool isAnimatedPng(std::string_view bytes);
StoredFrame readPng(std::string_view bytes);
StoredFrame readJpeg(std::string_view bytes);
StoredFrame readStill(std::string_view bytes, FileKind kind);
StoredFrame readRadiance(const std::filesystem::path& file);
void readWebp(const std::filesystem::path& file, int first, const FrameSink& sink);
void readDicom(const std::filesystem::path& file, int first, const FrameSink& sink);
void readNumpy(const std::filesystem::path& file, int first, const FrameSink& sink);
void readTiff(const std::filesystem::path& file, int first, const FrameSink& sink);
void readMatlab(const std::filesystem::path& file, int first, const FrameSink& sink);
void readVideo(const std::filesystem::path& file, std::string_view start, const FrameRequest& request,
               const FrameSink& sink);

// What the readers share.
[[noreturn]] void refuseTruncated();
[[noreturn]] void refuseDamaged(std::string_view detail = {});
/// `kind` is for instance "camera raw".
[[noreturn]] void refuseUnsupported(std::string_view kind);
void checkFrameSize(std::int64_t width, std::int64_t height);
void checkFrameCount(std::int64_t frames);
void checkBandCount(std::int64_t bands);
/// The orientation in a block of EXIF data; 1 if there is none.
int exifOrientation(std::string_view exif);

}  // namespace lbpw
