#pragma once

#include <numeric>

#include "core/base/job.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/features/dense/column.hpp"
#include "core/learners/examples.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A part of a training picture that holds labels, with the surroundings that their features depend on.
struct LabelledPatch {
  Picture picture;
  cv::Mat labels;    ///< No other patch has the same ones.
  cv::Point origin;  ///< Of its first pixel, in the training picture.
  /// The picture is this section of it. Patches that share one follow each other, and only `forEachPatch` may use it.
  std::shared_ptr<Column> column;
  int section = 0;
};

struct LabelledPixel {
  int patch = 0;
  cv::Point place;
  int label = 0;
};

/// What a segmenter learns from.
struct LabelledPatches {
  std::vector<LabelledPatch> patches;
  std::vector<LabelledPixel> pixels;    ///< Drawn from the labels, in random order.
  std::vector<LabelledPixel> anywhere;  ///< Drawn from all pixels that count. Their labels mean nothing.
  std::vector<std::int64_t> areas;      ///< The labelled pixels of each class in the patches.
  int bandCount = 0;
  bool sparse = false;  ///< Most pixels have no label: these are strokes, not masks.
  bool inVolumes = false;
  double sectionDistance = 0;  ///< The median of the volumes' `sectionDistanceOf`.

  int classCount() const { return int(areas.size()); }
  double area() const { return std::accumulate(areas.begin(), areas.end(), 0.0); }
  /// Less what only repeats the labelled section below it.
  double independentArea() const;
};

/// Cuts out the labelled parts, and draws pixels from them. Rare classes are drawn more densely, and a pixel may be
/// drawn several times. Of more than eight million labelled pixels, parts are taken at random. Throws unless two
/// classes have labels.
LabelledPatches gatherPatches(const TrainingSet& training, const Job& job);

/// Visits the patches, a few at a time; those of one column in turn.
void forEachPatch(const LabelledPatches& labelled, const Job& job, const std::function<void(int patch)>& visit);

/// A row for each of `pixels`. `rowsOf` gives those of some places in one patch.
Examples gatherExamples(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels,
                        const std::function<cv::Mat(const LabelledPatch&, std::vector<cv::Point>)>& rowsOf,
                        const Job& job);
/// The same from each patch's maps, on any grid.
Examples examplesAt(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels,
                    const std::function<FeatureMaps(const LabelledPatch&)>& mapsOf, const Job& job);

}  // namespace lbpw
