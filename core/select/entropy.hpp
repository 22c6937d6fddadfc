#pragma once

#include <cmath>
#include <cstdint>

#include "core/base/error.hpp"

namespace lbpw {

/// One outcome's term of an entropy, in bits.
inline double entropyTerm(double probability) { return probability > 0 ? -probability * std::log2(probability) : 0; }

/// Each sample has this mass, whatever its size. Whole numbers add up the same in any order, and so at any thread
/// count.
constexpr double kSampleMass = 0x1p36;

/// Throws where the mass of so many samples would overflow.
inline void requireMassFits(std::uint64_t samples) {
  if (samples >= 1U << 27) throw Error("A structure is learned from at most 134 million samples, and these are more.");
}

inline std::uint64_t massOf(std::uint64_t count, double massPerCount) {
  return std::uint64_t(std::int64_t(double(std::int64_t(count)) * massPerCount));
}

/// Scores closer than this are equal: it covers rounding, and nothing that data could show.
constexpr double kScoreTolerance = 1e-10;

}  // namespace lbpw
