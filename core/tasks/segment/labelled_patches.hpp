#pragma once

#include "core/base/job.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/learners/examples.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A part of a training picture that holds labels, with the surroundings that their features depend on.
struct LabelledPatch {
  int image = 0;
  cv::Point origin;  ///< In that image.
  cv::Rect core;     ///< In the patch. No other patch has these pixels in its core.
  Picture picture;
  cv::Mat labels;  ///< Only in the core.
  std::vector<std::int64_t> areas;
};

/// A labelled pixel that stands for `weight` of its class.
struct LabelledPixel {
  int patch = 0;
  cv::Point place;
  int label = 0;
  double weight = 1;
  int fold = 0;        ///< 0 or 1: what is learned from one is validated on the other.
  bool scored = true;  ///< It lies far enough from the other fold to count in validation.
};

/// What a segmenter learns from.
struct LabelledPatches {
  std::vector<LabelledPatch> patches;
  std::vector<LabelledPixel> pixels;  ///< In random order.
  std::vector<std::int64_t> areas;    ///< The labelled pixels of each class in the patches.
  int bandCount = 0;
  bool sparse = false;  ///< Most pixels have no label: these are strokes, not masks.
};

/// Cuts out the labelled parts, draws pixels from them, and deals those into two folds: by image, group or cluster
/// of duplicates where a class is in several, else by place, across the widest gap between its strokes. Rare classes
/// are drawn more densely. Of more than eight million labelled pixels, parts are taken at random. Throws unless two
/// classes have labels.
LabelledPatches gatherPatches(const TrainingSet& training, const Job& job);

/// In place of a fold to leave out: learn from every labelled pixel.
constexpr int kNoFold = 2;

/// `rows` belong to the first of `pixels`.
Examples examplesOutside(int fold, std::span<const LabelledPixel> pixels, const cv::Mat& rows);

}  // namespace lbpw
