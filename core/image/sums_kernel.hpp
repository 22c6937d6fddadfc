#pragma once

#include <opencv2/core/mat.hpp>

// Passes over every pixel that are made for each sample, and for which OpenCV 4.6 has no vector code.
// A frame is CV_8UC1, CV_16UC1 or CV_32FC1.
namespace lbpw {

/// The sums of 2×2 blocks, as `depth`: CV_16U where the sums of whole numbers fit, or else CV_32F.
cv::Mat blockSums(const cv::Mat& frame, int depth);

struct PixelSums {
  double values = 0;
  double squares = 0;
};

PixelSums pixelSums(const cv::Mat& frame);

/// The sum of |a − b|.
double differenceSum(const cv::Mat& a, const cv::Mat& b);

/// The octave of each gradient (a − b, c − d): ⌊log₂(1 + `gain` · its length)⌋, at most `most`, into the CV_8UC1
/// `octaves` of the same size.
void gradientOctaves(const cv::Mat& a, const cv::Mat& b, const cv::Mat& c, const cv::Mat& d, float gain, int most,
                     cv::Mat& octaves);

}  // namespace lbpw
