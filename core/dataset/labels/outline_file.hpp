#pragma once

#include <filesystem>

#include "core/dataset/labels/strokes.hpp"

namespace lbpw {

/// The shapes that an annotation file draws on one image.
struct ImageOutlines {
  std::string image;                                   ///< Its file's name as the annotation gives it.
  cv::Size size;                                       ///< Empty if the file does not say.
  std::vector<std::pair<std::string, Stroke>> shapes;  ///< Each with its class's name; later ones lie on top.
};

/// Reads LabelMe's JSON (polygons, rectangles, circles, lines and points) or COCO's (polygons and run lengths).
/// Nothing for JSON of another kind. Errors name the file.
std::vector<ImageOutlines> readOutlineFile(const std::filesystem::path& file);

}  // namespace lbpw
