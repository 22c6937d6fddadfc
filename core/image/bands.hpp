#pragma once

#include <functional>
#include <string_view>

#include "core/image/picture.hpp"

namespace lbpw {

/// Applies `filter` to all channels at once, or one at a time where there are more than OpenCV's filters take.
cv::Mat filterBands(const cv::Mat& pixels, const std::function<cv::Mat(const cv::Mat&)>& filter);

/// Reads a list such as "4,3,2" or "1-6,9". Nothing, or "all", gives an empty list.
std::vector<int> parseBands(std::string_view text);

/// The bands with these numbers, which count from 1 as in the file: red is band 1 of a colour image. All of them if
/// `numbers` is empty. Three bands come back last band first, as colour is held.
cv::Mat chooseBands(const cv::Mat& pixels, bool colour, const std::vector<int>& numbers);

/// One frame in grey: BT.601 for colour, and otherwise the bands' mean. The bands are there only if they differ.
Picture greyPicture(const cv::Mat& pixels, bool colour = true);

}  // namespace lbpw
