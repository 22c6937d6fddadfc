#pragma once

#include <span>

#include "core/dataset/labels/pixel_labels.hpp"

namespace lbpw {

/// A line drawn with a round brush, or a filled polygon. Coordinates are pixels, whose centres lie at halves.
struct Stroke {
  int label = 0;     ///< `kUnlabelled` erases.
  double width = 0;  ///< Of the brush; 0 for a polygon.
  std::vector<cv::Point2d> points;
  int frame = 0;  ///< In a volume or a time-lapse series.
  bool operator==(const Stroke&) const = default;
};

std::vector<Stroke> strokesOnFrame(const std::vector<Stroke>& strokes, int frame);

/// The pixels that a stroke can touch.
cv::Rect boundsOf(const Stroke& stroke);

/// Draws onto `labels`, whose first pixel is the picture's `origin`.
void drawStroke(const Stroke& stroke, cv::Mat& labels, cv::Point origin = {});

/// The labels that strokes leave in `area`, later ones over earlier ones.
cv::Mat labelsOfStrokes(std::span<const Stroke> strokes, cv::Rect area);

void to_json(nlohmann::json& json, const Stroke& stroke);
void from_json(const nlohmann::json& json, Stroke& stroke);

}  // namespace lbpw
