#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

// Labels of pixels are CV_8UC1 images of indices into a legend's classes.
namespace lbpw {

constexpr std::uint8_t kUnlabelled = 255;
constexpr int kMostPixelClasses = 64;

struct PixelClass {
  std::string name;
  int value = 0;             ///< In a mask of values, or its index in a palette.
  std::uint32_t colour = 0;  ///< 0xRRGGBB: in a mask of colours or a palette, and on screen.
  bool operator==(const PixelClass&) const = default;
};

/// How a mask tells its classes apart.
enum class MaskCoding { Values, Colours, Palette };

/// The classes, and how the user's masks show them. Maps are written in the same way.
struct ClassLegend {
  std::vector<PixelClass> classes;
  MaskCoding coding = MaskCoding::Values;
  bool operator==(const ClassLegend&) const = default;

  int size() const { return int(classes.size()); }
  std::vector<std::string> names() const;
};

/// The classes of an inspector's pixels.
constexpr int kGoodPixel = 0;
constexpr int kDefectPixel = 1;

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

/// Unlabelled outside `mask`, which may be empty.
cv::Mat labelsWithin(const cv::Mat& labels, const cv::Mat& mask);

/// How many pixels each class has.
std::vector<std::int64_t> classAreas(const cv::Mat& labels, int classCount);

void to_json(nlohmann::json& json, const ClassLegend& legend);
void from_json(const nlohmann::json& json, ClassLegend& legend);

}  // namespace lbpw
