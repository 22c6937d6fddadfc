#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "core/dataset/labels/legend.hpp"

// Labels of pixels are CV_8UC1 images of indices into a legend's classes.
namespace lbpw {

/// "good" and "defect", as `kGoodPixel` and `kDefectPixel`.
ClassLegend defectLegend();

/// A colour that is easy to tell from those of the indices before it, and never black.
std::uint32_t distinctColour(int index);

/// Classes of these names in a palette, from 1: index 0 stays free for unlabelled pixels.
ClassLegend legendOfNames(const std::vector<std::string>& names);

/// The labels as the legend's masks show them: CV_8UC1 or CV_16UC1 values or indices, or CV_8UC3 (BGR) colours.
/// Unlabelled pixels get the least value, or the darkest grey, that no class has.
cv::Mat maskOf(const cv::Mat& labels, const ClassLegend& legend);

/// CV_8UC3 (BGR): the labels in their classes' colours.
cv::Mat colouredLabels(const cv::Mat& labels, const ClassLegend& legend);

/// How many pixels each class has.
std::vector<std::int64_t> classAreas(const cv::Mat& labels, int classCount);

void to_json(nlohmann::json& json, const ClassLegend& legend);
void from_json(const nlohmann::json& json, ClassLegend& legend);

}  // namespace lbpw
