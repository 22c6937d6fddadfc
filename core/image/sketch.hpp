#pragma once

#include <opencv2/core.hpp>

namespace lbpw {

/// A sample squeezed into a small, smooth square: enough to tell whether another is a copy of it.
struct Sketch {
  static constexpr int kSide = 64;
  cv::Mat levels;    ///< CV_8U, stretched over the whole range. Empty for a sample that is flat.
  double black = 0;  ///< The stored value of level 0.
  double step = 1;   ///< Stored units per level.
};

/// Of a grey image of any depth. Pixels outside a `mask` count for nothing.
Sketch sketchOf(const cv::Mat& grey, const cv::Mat& mask = {});
/// Of the change from a clip's first frame to its last, so that clips which only share their background differ.
Sketch sketchOfClip(const cv::Mat& first, const cv::Mat& last, const cv::Mat& mask = {});

}  // namespace lbpw
