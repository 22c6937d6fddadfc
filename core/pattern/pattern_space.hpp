#pragma once

#include "core/image/media.hpp"
#include "core/pattern/layout.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// When a neighbour's bit is 1, with d = neighbour − centre and t the threshold.
enum class Coding {
  Binary,     ///< d ≥ 0.
  Ternary,    ///< Two codes: the upper has d ≥ t, the lower d ≤ −t.
  Magnitude,  ///< |d| ≥ t.
};

std::vector<std::string> codingNames();
std::string nameOf(Coding coding);
Coding parseCoding(std::string_view name);

/// Everything about a descriptor on the pixel grid except which neighbours it uses.
struct PatternSpace {
  Neighbourhood neighbourhood;
  Layout layout;
  Coding coding = Coding::Binary;
  double threshold = 5;  ///< On the 0–255 scale.
  bool shared = false;   ///< One structure for all patches, not one each.
  bool operator==(const PatternSpace&) const = default;

  int structureCount() const { return shared ? 1 : int(layout.patches().size()); }
  int codesPerCentre() const { return coding == Coding::Ternary ? 2 : 1; }
  /// Histogram number patch × codesPerCentre + half counts one code of one patch.
  int histogramCount() const { return int(layout.patches().size()) * codesPerCentre(); }
  std::vector<int> histogramsOf(int structure) const;
  /// 24, or 16 for ternary codes, and no more than there are candidates.
  int mostBits() const;
  Shape leastShape() const { return lbpw::leastShape(layout, neighbourhood.radius, neighbourhood.timeRadius); }
};

/// Throws unless a code of `bits` bits can be made in `space`.
void validateBits(const PatternSpace& space, int bits);
/// Throws unless `space` can describe samples of this kind.
void validate(const PatternSpace& space, MediaKind kind);

}  // namespace lbpw
