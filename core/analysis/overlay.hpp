#pragma once

#include "core/dataset/labels/strokes.hpp"
#include "core/image/picture.hpp"

// Parts of large pictures for the screen, with labels and scores over them. The time depends on the size shown, and
// not on the picture's. A view is CV_8UC3 (BGR); `area` is the part of the picture that it shows.
namespace lbpw {

class ViewedPicture {
 public:
  ViewedPicture() = default;
  explicit ViewedPicture(Picture picture);

  bool empty() const { return overview_.empty(); }
  const Picture& picture() const { return picture_; }
  cv::Size size() const { return empty() ? cv::Size() : picture_.frames.front().size(); }

  /// `size` is at most the area's. Deep pixels are stretched over their range, and those outside the mask are dark.
  cv::Mat view(cv::Rect area, cv::Size size) const;

 private:
  cv::Mat shown() const { return picture_.bands.channels() == 3 ? picture_.bands : picture_.frames.front(); }

  Picture picture_;
  cv::Mat overview_;
  double darkest_ = 0;
  double brightest_ = 255;
};

/// `labels` have the picture's size, and may be empty.
void tintLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity);
/// Draws the rim of every region in its class's colour.
void outlineLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity);
/// Draws strokes over the labels of a file.
void tintStrokes(cv::Mat& view, cv::Rect area, const cv::Mat& stored, std::span<const Stroke> strokes,
                 const ClassLegend& legend, double opacity);
/// Values from `clear` to `full` go from transparent through red to yellow.
void tintHeat(cv::Mat& view, cv::Rect area, const cv::Mat& values, double clear, double full, double opacity);

}  // namespace lbpw
