#include "core/tasks/segment/segment_steps.hpp"

#include <algorithm>

#include "core/features/dense/edge_smoothing.hpp"

namespace lbpw {

double typicalEdge(const SegmentTraining& training, const Job& job) {
  constexpr float kLeast = 1e-4F;  // Of a drawing, whose regions are flat.
  constexpr float kGreatest = 1e15F;
  const LabelledPatches& labelled = training.labelled;
  const auto edges = [&](const LabelledPatch& patch) { return training.cache.regions(patch.picture).edges; };
  const cv::Mat_<float> rows = examplesAt(labelled, labelled.anywhere, edges, job).rows;
  std::vector<float> strengths(rows.begin(), rows.end());
  const auto middle = strengths.begin() + std::ssize(strengths) / 2;
  std::ranges::nth_element(strengths, middle);
  return std::clamp(*middle, kLeast, kGreatest);
}

FeatureMaps smoothedRegions(const FeatureMaps& probabilities, const RegionFeatures& features, double typicalEdge) {
  return smoothedWithinEdges(probabilities, features.edges, 3 * typicalEdge, 4);
}

FeatureMaps contextOf(const FeatureMaps& probabilities) {
  const cv::Size grid = probabilities.front().size();
  const FeatureMaps halved = resampled(probabilities, grid / 2);
  FeatureMaps context = probabilities;
  append(context, blurred(probabilities, 1.5));
  append(context, resampled(blurred(halved, 2), grid));
  append(context, resampled(blurred(halved, 5), grid));
  return context;
}

}  // namespace lbpw
