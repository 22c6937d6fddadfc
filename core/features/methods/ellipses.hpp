#pragma once

#include "core/features/methods/rbm_trace.hpp"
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

}  // namespace lbpw
