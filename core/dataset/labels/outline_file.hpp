#pragma once

#include <set>

#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/labels/mask_file.hpp"
#include "core/dataset/labels/strokes.hpp"

namespace lbpw {

/// The shapes that an annotation file draws on one image.
struct ImageOutlines {
  std::string image;                                   ///< Its file's name as the annotation gives it.
  cv::Size size;                                       ///< Empty if the file does not say.
  std::vector<std::pair<std::string, Stroke>> shapes;  ///< Each with its class's name; later ones lie on top.
  /// COCO's corners lie between pixels, and a polygon has those whose centres are inside. LabelMe's outlines are drawn
  /// through pixels, which belong to the shape.
  bool betweenPixels = false;
};

/// Reads LabelMe's JSON (polygons, rectangles, circles, lines, points and masks) or COCO's (polygons and run lengths).
/// Nothing for JSON of another kind. Errors name the file.
std::vector<ImageOutlines> readOutlineFile(const std::filesystem::path& file);

std::set<std::string> classesIn(const ImageOutlines& outlines, LabelKind kind);

/// Indices into `classes`, at the size that the file states or else at `size`.
cv::Mat labelsOfOutlines(const ImageOutlines& outlines, LabelKind kind, const std::vector<std::string>& classes,
                         cv::Size size);

}  // namespace lbpw
