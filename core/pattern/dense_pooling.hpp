#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <vector>

namespace lbpw {

/// A code for every pixel.
struct CodePlane {
  cv::Mat codes;  ///< CV_8UC1, each under `bins`.
  int bins = 0;
};

/// The histograms of several code maps in every cell of 4×4 pixels, side by side. Counts add, so a window's histogram
/// is the sum of its cells', and a linear score of it is the mean of their scores: no window is ever counted afresh.
class CellHistograms {
 public:
  static constexpr int kCell = 4;
  /// In cells. A window's counts then fit into 16 bits.
  static constexpr int kWidestWindow = 63;

  CellHistograms() = default;
  /// The planes have one size, whose sides are multiples of `kCell`.
  explicit CellHistograms(std::span<const CodePlane> planes);

  cv::Size grid() const { return grid_; }
  int bins() const { return counts_.cols; }

  /// For each of `windows` (odd sides, in cells), the bins' shares around each of `cells`: CV_32F, a row for each cell.
  /// A window is cut off at the grid's edge.
  std::vector<cv::Mat> around(std::span<const cv::Point> cells, std::span<const int> windows) const;

  /// Each bin's share of every cell, as a CV_32F plane.
  std::vector<cv::Mat> shares() const;

  /// For each row of `weights` (CV_32F, a column for each bin), the plane of its products with the cells' shares.
  std::vector<cv::Mat> project(const cv::Mat& weights) const;

 private:
  cv::Size grid_;
  cv::Mat counts_;  ///< CV_8U: a row for each cell and a column for each bin.
};

}  // namespace lbpw
