#pragma once

#include <cstddef>
#include <cstdint>

namespace lbpw {

/// This many queries are compared with a reference at once, one to a lane, so that each sum runs in the same order on
/// every instruction set and in every batch.
constexpr std::size_t kQueryLanes = 32;

/// What two features a and b have in common; it is 0 where either is.
enum class Overlap {
  Product,   ///< a·b, for Σ (a − b)² = Σ a² + Σ b² − 2 Σ a·b.
  Harmonic,  ///< a·b / (a + b), for χ² = Σ (a − b)² / (a + b) = Σ a + Σ b − 4 Σ a·b / (a + b).
};

/// Adds to `sums[lane]` the overlap of `values[k]` with `queries[(bins[k] - firstBin) * kQueryLanes + lane]`, for all
/// k. No value may be 0.
void addOverlaps(Overlap overlap, const float* queries, std::uint32_t firstBin, const std::uint32_t* bins,
                 const float* values, std::size_t count, double* sums);

}  // namespace lbpw
