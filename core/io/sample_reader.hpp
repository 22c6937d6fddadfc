#pragma once

#include <cstdint>
#include <filesystem>

#include "core/base/job.hpp"
#include "core/image/grey.hpp"
#include "core/image/media.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

/// What one pass over a sample finds out. Nothing here depends on preprocessing.
struct SampleFacts {
  Shape shape{0, 0, 0};
  PixelCoding coding = PixelCoding::Fractions;
  int depth = CV_8U;
  std::uint64_t hash = 0;
  double darkest = 0;  ///< The range of the grey pixels, if they are deeper than 8 bits.
  double brightest = 0;
  bool hasColour = false;
  bool hadNonFinite = false;

  /// Takes in the next frame.
  void add(const cv::Mat& grey);
};

struct DecodedSample {
  SampleFacts facts;
  Shape shape;            ///< After preprocessing.
  Picture picture;        ///< Preprocessed but without its scale; no frames if it is streamed.
  bool streamed = false;  ///< The clip is too long to hold.
};

/// Decodes a whole sample, holding a clip only while it fits into `clipBytes`. Throws the cause, without the path.
DecodedSample decodeSample(const std::filesystem::path& path, const Preprocessing& preprocessing, bool keepColour,
                           std::size_t clipBytes, const Job& job);

/// Turns one frame as decoded into that frame as descriptors see it.
using FrameStep = std::function<Picture(Picture frame, int index)>;

/// Decodes a clip anew on each visit, a few frames at a time. `shape` is that of the frames after `step`.
Media streamClip(const std::filesystem::path& path, const SampleFacts& facts, Shape shape, FrameStep step,
                 const Job& job);

std::size_t pixelBytes(const Picture& picture);

/// Runs `decode`, turning what OpenCV and the allocator throw into an Error that gives the cause.
void withDecodingErrors(const std::function<void()>& decode);

}  // namespace lbpw
