#pragma once

#include <filesystem>

#include "core/dataset/labels/pixel_labels.hpp"

namespace lbpw {

/// In a dataset's folder: rows of a mask's value or colour, and its class's name.
inline constexpr const char* kClassNamesFile = "classes.csv";

bool namesClasses(const std::filesystem::path& file);
void nameClasses(const std::filesystem::path& file, ClassLegend& legend);
void writeClassNames(const std::filesystem::path& file, const ClassLegend& legend);

/// Where in `folder` the map of each image goes: under the image's stem, or where two share one, after its folder's
/// name and then with a number. Label images are PNG, and TIFF for an image that is georeferenced; scores are always
/// TIFF.
std::vector<std::filesystem::path> mapFiles(const std::vector<std::filesystem::path>& images,
                                            const std::filesystem::path& folder, bool scores);

enum class MadeBy { Model, User };

/// Writes labels in the legend's values, palette or colours. A TIFF takes over the georeferencing of `image`.
void writeLabelImage(const std::filesystem::path& file, const cv::Mat& labels, const ClassLegend& legend,
                     const std::filesystem::path& image = {}, MadeBy maker = MadeBy::Model);
void writeScoreImage(const std::filesystem::path& file, const cv::Mat& scores, const std::filesystem::path& image);

/// Each class's share of the labelled area.
std::vector<double> areaShares(const std::vector<std::int64_t>& areas);

}  // namespace lbpw
