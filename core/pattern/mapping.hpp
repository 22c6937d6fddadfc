#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lbpw {

/// How the codes of a ring of P points share bins. A code is uniform if its ones form a single arc.
enum class Mapping {
  Plain,  ///< 2^P bins.
  /// P(P − 1) + 3 bins in scikit-image's order: no ones; for each length of arc, its P positions; all ones; the rest.
  U2,
  Ri,    ///< One bin for all rotations of a code, in the order of the least of them.
  Riu2,  ///< P + 2 bins: the number of ones of a uniform code, then the rest.
};

/// "plain", "u2", "ri" and "riu2".
std::vector<std::string> mappingNames();
Mapping parseMapping(std::string_view name);

constexpr int kMostRingPoints = 32;

/// Turns codes into bins.
class CodeMapping {
 public:
  /// Throws where the bins would be too many: past 24 points for `Plain` and `Ri`.
  CodeMapping(Mapping mapping, int points);

  std::uint32_t bins() const { return bins_; }
  /// Replaces each code with its bin.
  void apply(std::span<std::uint32_t> codes) const;

 private:
  Mapping mapping_;
  int points_;
  std::uint32_t bins_ = 0;
  std::vector<std::uint32_t> leastCodes_;  ///< For `Ri`: of each bin.
  std::vector<std::uint16_t> table_;       ///< The bin of every code, where looking up is the quickest way.
};

constexpr std::uint32_t allOnes(int points) { return ~0U >> (32 - points); }
bool isUniform(std::uint32_t code, int points);

/// The least code under an ellipse's four symmetries: identity, half turn and both axis reflections. P is even.
std::uint32_t leastReflection(std::uint32_t code, int points);

// The rest are vector kernels. The first two replace each code.
void toLeastRotations(std::span<std::uint32_t> codes, int points);
void toRiu2Bins(std::span<std::uint32_t> codes, int points);

constexpr std::size_t kLeastSumStep = 16;

/// The least a[i] + b[i] + c[i], by which a codebook finds a word. `count` is a multiple of kLeastSumStep.
std::int32_t leastSum(const std::int32_t* a, const std::int32_t* b, const std::int32_t* c, std::size_t count);

}  // namespace lbpw
