#include "ui/figures/draw/pictures.hpp"

#include <opencv2/imgproc.hpp>

namespace lbpw::figures {

cv::Size keptSize(cv::Size size) {
  const double factor = std::min(1.0, double(kLongestPicture) / std::max(size.width, size.height));
  return {std::max(1, cvRound(factor * size.width)), std::max(1, cvRound(factor * size.height))};
}

QImage imageOf(const cv::Mat& pixels) {
  cv::Mat kept;
  cv::resize(pixels, kept, keptSize(pixels.size()), 0, 0, cv::INTER_AREA);
  const auto format = pixels.channels() == 3 ? QImage::Format_BGR888 : QImage::Format_Grayscale8;
  return QImage(kept.data, kept.cols, kept.rows, qsizetype(kept.step), format).convertToFormat(QImage::Format_RGB32);
}

QRectF within(const QRectF& box, const QRectF& extent) {
  return QTransform(box.width(), 0, 0, box.height(), box.left(), box.top()).mapRect(extent);
}

void drawPixels(Canvas& canvas, const QRectF& box, const QImage& image, cv::Size size) {
  canvas.image(box, image);
  canvas.addCells(box, size.width, size.height, [](int x, int y) {
    return Part{.kind = Part::Kind::Pixel, .pixel = {x, y}, .tip = QString("Pixel (%1, %2)").arg(x).arg(y)};
  });
}

void frameOnPicture(Canvas& canvas, const QRectF& box, const QColor& colour, double width) {
  canvas.outline(box, withAlpha(Qt::black, 0.6), width + 1.2);
  canvas.outline(box, colour, width);
}

}  // namespace lbpw::figures
