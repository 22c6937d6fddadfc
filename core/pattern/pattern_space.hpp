#pragma once

#include "core/image/media.hpp"
#include "core/pattern/bit_test.hpp"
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

constexpr int kMostPerPatch = 8;

/// Everything about a descriptor on the pixel grid except which neighbours it uses.
struct PatternSpace {
  Neighbourhood neighbourhood;
  Layout layout;
  Coding coding = Coding::Binary;
  double threshold = 5;  ///< On the 0–255 scale.
  bool shared = false;   ///< One structure for all patches, not one each.
  int perPatch = 1;      ///< Complementary structures that describe the same centres.
  /// Of each candidate of the wide pool, on the 0–255 scale; see `calibrated`. A square pool has none.
  std::vector<float> thresholds;

  bool operator==(const PatternSpace&) const = default;

  /// Structure number patch × perPatch + k is the k-th of its patch.
  int structureCount() const { return (shared ? 1 : int(layout.patches().size())) * perPatch; }
  int patchOf(int structure) const { return structure / perPatch; }
  /// For instance "all patches" or "row 1, column 2, structure 3".
  std::string nameOf(int structure) const;
  /// A ternary structure gives two codes.
  int halves() const { return coding == Coding::Ternary ? 2 : 1; }
  int codesPerCentre() const { return perPatch * halves(); }
  /// Histogram number patch × codesPerCentre + k × halves + half counts one code of one patch.
  int histogramCount() const { return int(layout.patches().size()) * codesPerCentre(); }
  std::vector<int> histogramsOf(int structure) const;
  PatternSpace withOneStructure() const;
  /// For clips, the wide pool also reaches into the frames before and after.
  PatternSpace suitedTo(MediaKind kind) const;

  /// What the engine runs for one half of a structure's code.
  BitTests testsOf(const Structure& structure, int half = 0) const;
  /// Those of all candidates, for each half.
  std::vector<BitTests> candidateTests() const;

  /// 24, or 16 for ternary codes, and no more than there are candidates.
  int mostBits() const;
  Shape leastShape() const { return lbpw::leastShape(layout, neighbourhood.radius, neighbourhood.timeRadius); }
};

/// Throws unless a code of `bits` bits can be made in `space`.
void validateBits(const PatternSpace& space, int bits);
/// Throws unless `space` can describe samples of this kind.
void validate(const PatternSpace& space, MediaKind kind);

}  // namespace lbpw
