#pragma once

#include <filesystem>
#include <optional>

#include "core/dataset/labels/pixel_labels.hpp"

namespace lbpw {

/// In a dataset's folder: rows of a mask's value or colour, and its class's name.
inline constexpr const char* kClassNamesFile = "classes.csv";
/// The class of what no shape covers, unless the shapes are scribbles.
inline constexpr const char* kBackgroundClass = "background";
/// LabelMe's name for what is to stay unlabelled.
inline constexpr const char* kIgnoredClass = "__ignore__";

struct ClassName {
  std::string name;
  std::optional<int> value;
  std::optional<std::uint32_t> colour;
};

/// Whether the file is called as ours is, or as the tables of Roboflow, CVAT, CamVid and LabelMe are.
bool namesClasses(const std::filesystem::path& file);

/// The columns may come in any order, and a colour as #rrggbb or as three numbers. Errors name the file and the line.
std::vector<ClassName> readClassNames(const std::filesystem::path& file);
void writeClassNames(const std::filesystem::path& file, const ClassLegend& legend);

/// A class's value as text, or its colour as #rrggbb.
std::string keyInMask(const PixelClass& one, MaskCoding coding);

}  // namespace lbpw
