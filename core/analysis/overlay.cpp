#include "core/analysis/overlay.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace lbpw {
namespace {

constexpr double kOverviewPixels = 4e6;

cv::Mat nearestView(const cv::Mat& values, cv::Rect area, cv::Size size) {
  cv::Mat view;
  cv::resize(values(area), view, size, 0, 0, cv::INTER_NEAREST);
  return view;
}

/// Halving is quick, and leaves interpolation nothing to alias.
cv::Mat shrunkView(cv::Mat pixels, cv::Size size) {
  while (pixels.cols >= 2 * size.width && pixels.rows >= 2 * size.height) {
    cv::resize(pixels(cv::Rect({}, pixels.size() / 2 * 2)), pixels, pixels.size() / 2, 0, 0, cv::INTER_AREA);
  }
  cv::Mat view;
  cv::resize(pixels, view, size, 0, 0, cv::INTER_LINEAR);
  return view;
}

void blendLabels(cv::Mat& view, const cv::Mat& labels, const ClassLegend& legend, double opacity,
                 const cv::Mat& where) {
  cv::Mat blend;
  cv::addWeighted(view, 1 - opacity, colouredLabels(labels, legend), opacity, 0, blend);
  blend.copyTo(view, where);
}

}  // namespace

ViewedPicture::ViewedPicture(Picture picture) : picture_(std::move(picture)), overview_(shown()) {
  while (double(overview_.total()) > kOverviewPixels && std::min(overview_.rows, overview_.cols) > 1) {
    overview_ = shrunkView(overview_, overview_.size() / 2);
  }
  if (overview_.depth() != CV_8U) cv::minMaxLoc(overview_.reshape(1), &darkest_, &brightest_);
}

cv::Mat ViewedPicture::view(cv::Rect area, cv::Size size) const {
  const double scale = double(overview_.cols) / shown().cols;
  const cv::Rect inOverview =
      cv::Rect(cv::Point(cv::Point2d(area.tl()) * scale), cv::Point(cv::Point2d(area.br()) * scale)) &
      cv::Rect({}, overview_.size());
  const bool enough = inOverview.width >= size.width && !inOverview.empty();
  const double gain = brightest_ > darkest_ ? 255 / (brightest_ - darkest_) : 0;
  cv::Mat view;
  shrunkView(enough ? overview_(inOverview) : shown()(area), size).convertTo(view, CV_8U, gain, -darkest_ * gain);
  if (view.channels() == 1) cv::cvtColor(view, view, cv::COLOR_GRAY2BGR);
  if (!picture_.mask.empty()) view.setTo(cv::Scalar::all(40), ~nearestView(picture_.mask, area, size));
  return view;
}

void tintLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity) {
  if (labels.empty()) return;
  const cv::Mat shown = nearestView(labels, area, view.size());
  blendLabels(view, shown, legend, opacity, shown < legend.size());
}

void outlineLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity) {
  if (labels.empty()) return;
  const cv::Mat shown = nearestView(labels, area, view.size());
  cv::Mat steps;
  cv::morphologyEx(shown, steps, cv::MORPH_GRADIENT, {});
  blendLabels(view, shown, legend, opacity, (steps > 0) & (shown < legend.size()));
}

void tintStrokes(cv::Mat& view, cv::Rect area, const cv::Mat& stored, std::span<const Stroke> strokes,
                 const ClassLegend& legend, double opacity) {
  if (stored.empty() && strokes.empty()) return;
  cv::Mat shown =
      stored.empty() ? cv::Mat(view.size(), CV_8U, cv::Scalar(kUnlabelled)) : nearestView(stored, area, view.size());
  const cv::Point2d scale(double(view.cols) / area.width, double(view.rows) / area.height);
  for (Stroke stroke : strokes) {
    stroke.width *= scale.x;
    for (cv::Point2d& point : stroke.points) point = {(point.x - area.x) * scale.x, (point.y - area.y) * scale.y};
    drawStroke(stroke, shown);
  }
  blendLabels(view, shown, legend, opacity, shown < legend.size());
  // A light rim sets a stroke off from the overlay of its own class.
  cv::Mat steps;
  cv::morphologyEx(shown, steps, cv::MORPH_GRADIENT, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  view.setTo(cv::Scalar::all(245), (steps > 0) & (shown == kUnlabelled));
}

void tintHeat(cv::Mat& view, cv::Rect area, const cv::Mat& values, double clear, double full, double opacity) {
  if (values.empty()) return;
  cv::Mat heat;
  nearestView(values, area, view.size()).convertTo(heat, CV_8U, 255 / (full - clear), -clear * 255 / (full - clear));
  const int most = cvRound(256 * opacity);
  for (int y = 0; y < view.rows; ++y) {
    auto* pixels = view.ptr<cv::Vec3b>(y);
    const std::uint8_t* levels = heat.ptr(y);
    for (int x = 0; x < view.cols; ++x) {
      const int alpha = std::min(2 * levels[x], 256) * most / 256;
      const cv::Vec3i colour(30, std::max(40, 2 * levels[x] - 270), 255);
      for (int band = 0; band < 3; ++band) pixels[x][band] += (colour[band] - pixels[x][band]) * alpha / 256;
    }
  }
}

}  // namespace lbpw
