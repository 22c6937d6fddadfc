#pragma once

#include <array>
#include <string>

#include "core/learners/boosted_trees.hpp"
#include "core/pattern/dense_pooling.hpp"

// The steps from features to probabilities, which training, validation and prediction share.
namespace lbpw {

/// The sides, in cells of 4 pixels, of the windows over which code histograms are pooled.
inline constexpr std::array kTextureWindows{5, 9, 17};

/// Which steps a segmenter takes. Validation chooses it.
struct SegmentPlan {
  bool texture = true;   ///< Linear discriminants on pooled code histograms are used.
  int treeStages = 0;    ///< 1: trees on those and on filters; 2: more trees, which see the first ones' map too.
  int window = 5;        ///< Without trees: the one window that decides, from `kTextureWindows`.
  double smoothing = 6;  ///< σ in pixels of the blur of the probabilities.
  bool operator==(const SegmentPlan&) const = default;

  bool isValid() const;
  /// The windows that need a discriminant.
  std::vector<int> windows() const;
  /// How many pixels away a pixel can change the result.
  int reach() const;
  /// For instance "texture in windows of 20 pixels, smoothed with σ = 6".
  std::string text() const;
};

/// σ in pixels of the Gaussian that stands for a window.
double windowSigma(int window);

/// The classes' probabilities on the histograms' grid, for each of `windows` in turn. `discriminants` holds those of
/// the windows one below the other.
FeatureMaps textureProbabilities(const CellHistograms& cells, const cv::Mat& discriminants,
                                 std::span<const int> windows);

/// What the first stage of trees sees, on the filters' grid.
FeatureMaps treeFeatures(FeatureMaps filters, const FeatureMaps& textureProbabilities);

/// Blurs probabilities on any grid over a picture of this size, by σ in pixels.
FeatureMaps smoothedBy(const FeatureMaps& probabilities, double smoothing, cv::Size picture);

/// What the next stage of trees sees of one's probabilities: each, and its mean at three distances.
FeatureMaps contextOf(const FeatureMaps& probabilities);
constexpr int kContextPlanes = 4;

/// The probabilities after the last of `stages`.
FeatureMaps throughTrees(std::span<const BoostedTrees> stages, FeatureMaps features);

}  // namespace lbpw
