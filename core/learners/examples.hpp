#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <vector>

namespace lbpw {

/// What a learner is fitted to.
struct Examples {
  cv::Mat rows;  ///< CV_32F: the features of each example.
  std::vector<int> labels;

  void add(const Examples& more) {
    if (more.labels.empty()) return;
    rows.push_back(more.rows);
    labels.insert(labels.end(), more.labels.begin(), more.labels.end());
  }
};

/// Copies each row of `rows` to its place in `target`.
inline void scatterRows(const cv::Mat& rows, std::span<const int> places, const cv::Mat& target) {
  for (int row = 0; row < rows.rows; ++row) rows.row(row).copyTo(target.row(places[row]));
}

}  // namespace lbpw
