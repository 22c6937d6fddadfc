#pragma once

#include <QImage>
#include <opencv2/core.hpp>

#include "ui/figures/draw/canvas.hpp"

namespace lbpw::figures {

/// Larger pictures are shrunk, so that they still redraw at once.
constexpr int kLongestPicture = 1536;

/// The size at which an image of `size` is kept.
cv::Size keptSize(cv::Size size);
/// A copy of a CV_8UC1 or BGR CV_8UC3 image.
QImage imageOf(const cv::Mat& pixels);
inline double aspectOf(const QImage& image) { return double(image.width()) / image.height(); }
/// `extent`, which is in the unit square, as a part of `box`.
QRectF within(const QRectF& box, const QRectF& extent);
/// Draws the image and makes a part of each pixel of its original, which is of `size`.
void drawPixels(Canvas& canvas, const QRectF& box, const QImage& image, cv::Size size);
/// A frame that shows on any picture.
void frameOnPicture(Canvas& canvas, const QRectF& box, const QColor& colour, double width);

}  // namespace lbpw::figures
