#pragma once

#include <utility>

#include "core/base/job.hpp"
#include "core/codecs/sample_source.hpp"
#include "core/image/media.hpp"
#include "core/image/preprocess.hpp"
#include "core/image/scale.hpp"
#include "core/image/sketch.hpp"

namespace lbpw {

/// What one pass over a sample finds out. Of the preprocessing, only the choice of bands changes it.
struct SampleFacts {
  Shape shape{0, 0, 0};
  SampleLevels levels;
  std::uint64_t hash = 0;
  int bands = 1;  ///< 1 unless they differ.
  bool masked = false;
  Geometry geometry;
};

struct ReadOptions {
  Preprocessing preprocessing;
  bool keepBands = false;
  std::size_t clipBytes = std::size_t{64} << 20;  ///< A longer clip is not held, but streamed.
  bool sketch = false;  ///< Make a sketch, before any preprocessing, for the search for duplicates.
};

struct SeededPerturbation {
  Perturbation perturbation;
  std::uint64_t seed = 0;
};

/// The one way in: a file, an array or a region of either, checked, measured and preprocessed. Training and prediction
/// both see samples only through this.
class PreparedSample {
 public:
  /// Reads the whole sample. Throws the cause, without the path.
  PreparedSample(SampleSource source, ReadOptions options, const Job& job);

  const SampleFacts& facts() const { return facts_; }
  const Shape& shape() const { return shape_; }                 ///< After preprocessing.
  const Geometry& geometry() const { return facts_.geometry; }  ///< Before preprocessing.
  /// Empty unless it was asked for, and after the first call.
  Sketch takeSketch() { return std::exchange(sketch_, {}); }
  /// The memory that its pixels take.
  std::size_t bytes() const;
  /// Frees them: `media` then reads the source again, and throws if that has changed.
  void release() { picture_ = {}; }

  /// The sample on the scale of the training samples, harmed by `harm` before it is preprocessed.
  Media media(const WhiteLevel& white, const Job& job, const std::optional<SeededPerturbation>& harm = {}) const;
  /// See `Media::scaleIsUncertain`.
  bool scaleIsUncertain(const WhiteLevel& white) const;

  /// Each frame in turn as an image: on that scale, with its own mask, and with its bands if they were asked for and
  /// differ in any frame. It holds no more than `media` does.
  void forEachFrame(const WhiteLevel& white, const Job& job, const std::function<void(const Picture&, int)>& visit,
                    const std::optional<SeededPerturbation>& harm = {}) const;
  /// Whether `media` is in memory and has all that `forEachFrame` gives.
  bool isHeldWhole() const { return !streamed_ && (shape_.frames == 1 || !options_.keepBands || facts_.bands == 1); }

 private:
  /// Reads on until the end, or until a frame shows that those before it were taken for the wrong depth.
  bool tryReading(const Job& job);
  Picture readAgain(const Preprocessing& preprocessing, const Job& job) const;
  Media mediaOnScale(const PixelScale& scale, const Job& job, const std::optional<SeededPerturbation>& harm) const;

  SampleSource source_;
  ReadOptions options_;
  SampleFacts facts_;
  Shape shape_;
  Picture picture_;  ///< Preprocessed, but without its scale. It has no frames if it is streamed or released.
  Sketch sketch_;
  bool streamed_ = false;
  cv::Mat clipMask_;  ///< What counts in every frame of a clip or in any section of a volume, before preprocessing.
};

}  // namespace lbpw
