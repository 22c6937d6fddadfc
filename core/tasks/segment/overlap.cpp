#include "core/tasks/segment/overlap.hpp"

#include <algorithm>
#include <numeric>

namespace lbpw {

void PixelConfusion::add(const cv::Mat& truth, const cv::Mat& found) {
  for (int y = 0; y < truth.rows; ++y) {
    const std::uint8_t* rows = truth.ptr(y);
    const std::uint8_t* columns = found.ptr(y);
    for (int x = 0; x < truth.cols; ++x) {
      if (std::max(rows[x], columns[x]) < counts_.size()) ++counts_[rows[x]][columns[x]];
    }
  }
}

PixelConfusion& PixelConfusion::operator+=(const PixelConfusion& other) {
  for (std::size_t row = 0; row < counts_.size(); ++row) {
    std::ranges::transform(counts_[row], other.counts_[row], counts_[row].begin(), std::plus());
  }
  return *this;
}

double PixelConfusion::pixelsOf(int label) const { return std::reduce(counts_[label].begin(), counts_[label].end()); }

double PixelConfusion::pixels() const {
  double total = 0;
  for (int label = 0; label < int(counts_.size()); ++label) total += pixelsOf(label);
  return total;
}

double PixelConfusion::accuracy() const {
  double right = 0;
  for (std::size_t label = 0; label < counts_.size(); ++label) right += counts_[label][label];
  return right / std::max(pixels(), 1.0);
}

std::optional<double> PixelConfusion::iou(int label) const {
  if (pixelsOf(label) == 0) return std::nullopt;
  double either = pixelsOf(label) - counts_[label][label];
  for (const std::vector<double>& row : counts_) either += row[label];
  return counts_[label][label] / either;
}

double PixelConfusion::meanIou() const {
  double sum = 0;
  int present = 0;
  for (int label = 0; label < int(counts_.size()); ++label) {
    sum += iou(label).value_or(0);
    present += int(pixelsOf(label) > 0);
  }
  return sum / std::max(present, 1);
}

}  // namespace lbpw
