#pragma once

#include "core/features/learned_summary.hpp"
#include "core/features/parameters.hpp"
#include "core/image/picture.hpp"
#include "core/pattern/tile.hpp"
#include "core/select/rbm.hpp"

namespace lbpw {

/// The parameters `p`, `a`, `b` and `n`.
std::vector<Parameter> ellipseParameters();
Parameter encodingParameter();

/// Throws, with the reason, for a sampling that cannot work.
void validate(const EllipseSampling& sampling);
std::vector<Ring> ellipseRings(const EllipseSampling& sampling);

/// RBM-LBP's handcrafted steps (Liang et al., Algorithm 1): from a pixel's N patterns to the RBM's visible units.
/// In the cascade of patterns, bit n × P + p is point p of ellipse n.
class EllipseEncoder {
 public:
  explicit EllipseEncoder(const EllipseSampling& sampling);

  const std::vector<Ring>& rings() const { return rings_; }
  /// The within-block encoding.
  std::uint32_t encoded(std::uint32_t pattern) const { return encodings_[pattern]; }

  VisibleState visibleAt(const Picture& picture, cv::Point centre) const;
  /// Of each centre, row after row.
  std::vector<VisibleState> visibleIn(Tile& tile) const;

 private:
  template <class Cascade>
  std::vector<VisibleState> shiftedCascades(Tile& tile) const;

  int points_;
  std::vector<Ring> rings_;
  std::vector<BitTests> tests_;
  std::vector<std::uint32_t> encodings_;
};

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
