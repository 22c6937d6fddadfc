#pragma once

#include <opencv2/core.hpp>
#include <span>

#include "core/base/job.hpp"

// Work on images of objects' numbers, in which 0 is the background.
namespace lbpw {

template <class Visit>
void forEachNonZero(const cv::Mat1i& numbers, const Job& job, const Visit& visit) {
  for (int y = 0; y < numbers.rows; ++y) {
    job.throwIfCancelled();
    const int* row = numbers[y];
    for (int x = 0; x < numbers.cols; ++x) {
      if (row[x] != 0) visit(cv::Point(x, y), row[x]);
    }
  }
}

inline int numberAt(const cv::Mat1i& numbers, cv::Point place) {
  return place.x >= 0 && place.y >= 0 && place.x < numbers.cols && place.y < numbers.rows ? numbers(place) : 0;
}

/// The way to a pixel's neighbour.
struct NeighbourStep {
  cv::Point offset;
  float nearness = 1;  ///< In proportion to the inverse of its length.
};

/// A watershed on the `distance` to the background, for the pixels of `numbers` that are not 0. Two parts stay apart if
/// the neck between them is narrower than the lesser one, and by more than `margin`, which the steps of a smooth
/// outline do not reach. The first half of `steps` lead onwards in the order of reading. Returns a bound on the
/// numbers.
int splitAtNecks(const cv::Mat1f& distance, std::span<const NeighbourStep> steps, float margin, cv::Mat1i& numbers,
                 const Job& job);

}  // namespace lbpw
