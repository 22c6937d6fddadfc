#pragma once

#include "core/base/interval.hpp"
#include "core/dataset/pixel_dataset.hpp"
#include "core/tasks/segment/overlap.hpp"
#include "core/tasks/segment/segmenter.hpp"

namespace lbpw {

struct SegmentedImage {
  std::string name;
  PixelConfusion confusion;
};

/// How one setting did on images that it had not learned from.
struct SegmentResult {
  CodeSettings codes;
  std::vector<SegmentPlan> plans;  ///< One for each fold.
  std::vector<SegmentedImage> images;
  PixelConfusion confusion;  ///< Of all their pixels.
  /// From drawing the images again with replacement, since pixels are not independent. None under three images.
  std::optional<Interval> accuracyInterval;
  std::optional<Interval> meanIouInterval;
  double trainingSeconds = 0;
  double testingSeconds = 0;
};

/// Those of `tests` that have labelled pixels.
std::vector<SegmentedImage> testSegmenter(const Segmenter& model, const LabelledPictures& tests, const Job& job = {});
/// With the confusion and the intervals of its images, of which it has at least one.
SegmentResult summarised(SegmentResult result, std::uint64_t seed);

/// Tests on the dataset's own test images, or else by cross-validation over its images in at most `folds` folds.
SegmentResult evaluateSegmenter(const PixelCorpus& data, const SegmentSettings& settings, int folds = 5,
                                const Job& job = {});

/// The middle 95% of `measure` over draws, with replacement, of `count` units. It gets how often each was drawn.
Interval resampledInterval(std::size_t count, const std::function<std::optional<double>(std::span<const int>)>& measure,
                           std::uint64_t seed);

}  // namespace lbpw
