#pragma once

#include <cstdint>
#include <functional>
#include <opencv2/core.hpp>
#include <string_view>

#include "core/codecs/sample_source.hpp"
#include "core/codecs/stored_frame.hpp"

namespace lbpw {

struct FrameRequest {
  int first = 0;
  bool lumaWillDo = false;      ///< Most video stores its grey, which costs a fraction of its colour.
  bool earlierReading = false;  ///< See Preprocessing.
  bool sections = false;        ///< An array of three axes that could be bands is the sections of a volume.
};

/// Returns whether it wants the next frame.
using FrameSink = std::function<bool(const StoredFrame&)>;

/// The frames of a file or an array, cut to the sample's region and bands. Each is 8-bit, 16-bit or float and has no
/// palette or alpha. Its mask is all that counts, and the pixels outside it are filled from those inside.
/// Returns where they lie; where no header says so, only as far as they were read. Throws the cause, without the path.
Geometry readSource(const SampleSource& source, const std::vector<int>& bands, FrameRequest request,
                    const FrameSink& sink);

/// The same for the whole of a file or an array, from its header if it has one. Throws the cause, without the path.
Geometry readGeometry(const SampleSource& source);

/// Every frame with the values that its file holds. Throws the cause, without the path.
void readStoredFrames(const std::filesystem::path& file, bool earlierReading, const FrameSink& sink);

/// One image with the values that its file holds, such as a label image. Throws the cause, without the path.
StoredFrame readStoredImage(const std::filesystem::path& file, bool earlierReading = false);

/// Runs `decode`. Whatever fails in it becomes an Error that gives the cause, or OutOfMemory if that is the cause.
void withDecodingErrors(const std::function<void()>& decode);

/// A file whose frames are wanted.
struct Reading : FrameRequest {
  const std::filesystem::path& file;
  const FrameSink& sink;

  /// Gives the sink those of `count` frames that it wants.
  void supply(std::size_t count, const std::function<StoredFrame(std::size_t)>& frameAt) const;
};

/// Decodes an image, a clip or a folder of frames, going by its content and not its name.
/// Throws the cause, without the path, if it cannot be decoded whole.
void readFrames(const Reading& reading);

/// The files of a folder of frames or sections, in order, and one of them, whose errors name it.
std::vector<fs::path> framesOfFolder(const fs::path& folder);
StoredFrame readFolderFrame(const fs::path& file, bool earlierReading);

using Reader = void(const Reading& reading);
Reader readPng, readJpeg, readJpeg2000, readTiff, readWebp, readRadiance, readStill, readDicom, readNumpy, readMatlab,
    readNifti, readVideo;

/// How much of a file's start tells its kind.
constexpr std::size_t kSignatureBytes = 512;
/// By the file's signature, or null. Some video has none.
Reader* readerOf(const std::filesystem::path& file);
/// The same, but it refuses the kinds that only pass for one of ours, and takes all else for video.
Reader* supportedReaderOf(const std::filesystem::path& file);
/// What to call a kind of image that has this extension (".heic") and is not decoded; empty for any other extension.
std::string_view unsupportedKindOf(std::string_view extension);

/// A PNG that lies within another file.
StoredFrame decodePng(std::string_view bytes);
/// The components of a JPEG 2000 codestream or file, as DICOM holds them too.
StoredFrame decodeJpeg2000(std::string bytes);

// What the readers share.
[[noreturn]] void refuseTruncated();
[[noreturn]] void refuseDamaged(std::string_view detail = {});
/// `kind` is for instance "camera raw".
[[noreturn]] void refuseUnsupported(std::string_view kind);
void checkFrameSize(std::int64_t width, std::int64_t height);
void checkFrameCount(std::int64_t frames);
void checkBandCount(std::int64_t bands);
/// `name` is for instance "its mask". An empty mask fits.
void checkMaskSize(const cv::Mat& mask, cv::Size picture, std::string_view name);
/// For what is read whole.
void checkVolumeSize(double bytes);
/// The orientation in a block of EXIF data; 1 if there is none.
int exifOrientation(std::string_view exif);

}  // namespace lbpw
