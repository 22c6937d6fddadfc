#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <vector>

namespace lbpw {

/// How many pixels of each class (rows) were given each class (columns). Those of several images add.
class PixelConfusion {
 public:
  PixelConfusion() = default;
  explicit PixelConfusion(int classCount) : counts_(classCount, std::vector<double>(classCount)) {}

  void add(int truth, int found, double pixels) { counts_[truth][found] += pixels; }
  /// Counts the pixels that have a class in both.
  void add(const cv::Mat& truth, const cv::Mat& found);
  PixelConfusion& operator+=(const PixelConfusion& other);

  const std::vector<std::vector<double>>& counts() const { return counts_; }
  double pixels() const;
  double pixelsOf(int label) const;
  double accuracy() const;
  /// Intersection over union; none for a class without true pixels.
  std::optional<double> iou(int label) const;
  /// Over the classes that have true pixels.
  double meanIou() const;

 private:
  std::vector<std::vector<double>> counts_;
};

}  // namespace lbpw
