#pragma once

#include "core/features/methods/ellipses.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The whole `image` (CV_8UC1) with `pixel` marked, beside a close-up with the sampling ellipses. Parts: Pixel.
Figure ellipsesFigure(const cv::Mat& image, cv::Point pixel, const EllipseSampling& sampling);
/// One pixel through sampling, encoding, shifting and the RBM (Liang et al., Fig. 1).
Figure pixelTraceFigure(const PixelTrace& trace, const EllipseSampling& sampling);
/// Parts: Point.
Figure rbmTrainingFigure(const RbmSummary& rbm);
/// Each hidden unit's weights, laid out like the visible units in `pixelTraceFigure`. Parts: Point, whose `panel` is
/// the unit.
Figure rbmWeightsFigure(const RbmSummary& rbm);

}  // namespace lbpw::figures
