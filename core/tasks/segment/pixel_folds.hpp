#pragma once

#include <array>

#include "core/learners/networks.hpp"
#include "core/tasks/segment/labelled_patches.hpp"

namespace lbpw {

/// Two folds of labelled pixels, like the squares of a chessboard. A square goes through all sections, since what lies
/// above a pixel is much the same thing. The squares are as wide as leaves every class in both folds.
class PixelFolds {
 public:
  PixelFolds() = default;
  PixelFolds(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels);

  /// CV_8UC1 on the patch's grid of `cell` pixels: not 0 in the second fold.
  cv::Mat secondOn(const LabelledPatch& patch, int cell) const;

  /// Networks from each fold alone. The examples start with a row for each of the pixels; of their columns, as many are
  /// used as `settings` has spreads.
  std::array<Networks, 2> fitEach(const Examples& examples, const NetworkSettings& settings, const Job& job) const;
  /// The Brier score of those networks, each on the other fold.
  double heldOutError(const Examples& examples, const NetworkSettings& settings, const Job& job) const;

 private:
  int foldAt(cv::Point place) const { return (place.x / side_ + place.y / side_) % 2; }

  int side_ = 0;
  int classCount_ = 0;
  std::array<std::vector<int>, 2> rows_;
};

}  // namespace lbpw
