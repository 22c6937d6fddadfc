#pragma once

#include <string>
#include <vector>

#include "core/features/method.hpp"

namespace lbpw::testing {

/// 8-bit noise over `levels` grey levels, `gap` apart. Few levels make many ties.
cv::Mat tiedNoise(cv::Size size, int levels, int gap, std::uint64_t seed);
/// The same picture at CV_8U, CV_16U or CV_32F, with the scale that goes with it.
Picture atDepth(const std::vector<cv::Mat>& bytes, int depth);

/// Images of two classes in turn.
TrainingSet trainingOn(const std::vector<cv::Mat>& images, std::uint64_t seed = 1);
/// The method as typed, fitted on `training` or else on a little noise, if it learns at all.
DescriptorPtr descriptorNamed(const std::string& spec, const TrainingSet& training);
DescriptorPtr descriptorNamed(const std::string& spec);

/// Every feature, zeros included.
std::vector<float> denseFeatures(const Descriptor& descriptor, const Media& media);
/// `denseFeatures` of an image under the method as typed.
std::vector<float> featuresNamed(const std::string& spec, const cv::Mat& image);
/// `size` features, all zero but for a 1 at each of `places`.
std::vector<float> onesAt(std::size_t size, const std::vector<std::size_t>& places);

}  // namespace lbpw::testing
