#pragma once

#include <cstdint>
#include <vector>

#include "core/features/learned_summary.hpp"
#include "core/features/parameters.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

/// The sampling that the arguments of `rbm-lbp` describe.
EllipseSampling ellipseSamplingOf(const Arguments& arguments);
/// Each ellipse's points as offsets from the centre, x right and y down.
std::vector<std::vector<cv::Point2d>> samplingPoints(const EllipseSampling& sampling);
/// How far a centre must be from every edge.
int samplingMargin(const EllipseSampling& sampling);

/// One pixel followed through the steps of RBM-LBP (Liang et al., Fig. 1).
struct PixelTrace {
  cv::Point pixel;
  double centre = 0;                         ///< On the 0–255 scale, like `samples`.
  std::vector<std::vector<double>> samples;  ///< Per ellipse and point.
  std::vector<std::uint32_t> patterns;       ///< Per ellipse; bit p is point p.
  std::vector<std::uint32_t> encoded;        ///< After the within-block encoding.
  int shift = 0;                             ///< Blocks moved by the block-wise circular shift.
  std::vector<std::uint32_t> shifted;        ///< The RBM's visible units.
  std::vector<double> hiddenProbabilities;
  std::uint32_t mostProbableState = 0;
};

/// A `pixel` too near an edge moves to the nearest centre.
PixelTrace tracePixel(const Picture& picture, cv::Point pixel, const RbmSummary& rbm);

}  // namespace lbpw
