#include "core/dataset/labels/strokes.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

constexpr double kWidestBrush = 4096;

std::vector<cv::Point> pixelsUnder(const Stroke& stroke, cv::Point origin) {
  const auto pixel = [](double place) { return cvFloor(std::clamp<double>(place, -kLongestSide, 2 * kLongestSide)); };
  return mapped(stroke.points, [&](cv::Point2d point) { return cv::Point(pixel(point.x), pixel(point.y)) - origin; });
}

}  // namespace

std::vector<Stroke> strokesOnFrame(const std::vector<Stroke>& strokes, int frame) {
  return filtered(strokes, [&](const Stroke& stroke) { return stroke.frame == frame; });
}

cv::Rect boundsOf(const Stroke& stroke) {
  const int reach = cvCeil(stroke.width / 2) + 1;
  return cv::boundingRect(pixelsUnder(stroke, {})) - cv::Point(reach, reach) + cv::Size(2 * reach, 2 * reach);
}

void drawStroke(const Stroke& stroke, cv::Mat& labels, cv::Point origin) {
  std::vector<cv::Point> pixels = pixelsUnder(stroke, origin);
  if (pixels.empty()) return;
  if (stroke.width <= 0) {
    cv::fillPoly(labels, std::vector<std::vector<cv::Point>>{pixels}, stroke.label);
    return;
  }
  pixels.push_back(pixels.back());  // A click leaves a dot.
  cv::polylines(labels, pixels, false, stroke.label, std::clamp(cvRound(stroke.width) - 1, 1, int(kWidestBrush)));
}

cv::Mat labelsOfStrokes(std::span<const Stroke> strokes, cv::Rect area) {
  cv::Mat labels(area.size(), CV_8U, cv::Scalar(kUnlabelled));
  for (const Stroke& stroke : strokes) drawStroke(stroke, labels, area.tl());
  return labels;
}

void to_json(nlohmann::json& json, const Stroke& stroke) {
  json = {{"label", stroke.label}, {"width", stroke.width}, {"points", nlohmann::json::array()}};
  for (const cv::Point2d& point : stroke.points) json["points"].push_back({point.x, point.y});
  if (stroke.frame > 0) json["frame"] = stroke.frame;
}

void from_json(const nlohmann::json& json, Stroke& stroke) {
  stroke = {json.at("label"), json.at("width"), {}, json.value("frame", 0)};
  requireConsistent(stroke.frame >= 0);
  requireConsistent(stroke.label >= 0 && stroke.label <= kUnlabelled);
  requireConsistent(stroke.width >= 0 && stroke.width <= kWidestBrush);
  for (const nlohmann::json& point : json.at("points")) {
    stroke.points.emplace_back(point.at(0).get<double>(), point.at(1).get<double>());
    requireConsistent(std::isfinite(stroke.points.back().x + stroke.points.back().y));
  }
}

}  // namespace lbpw
