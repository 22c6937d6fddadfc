#pragma once

#include <array>

#include "core/pattern/bits_kernel.hpp"

namespace lbpw {

/// A probe whose pixels are distances in memory from the centre.
struct Tap {
  std::array<std::ptrdiff_t, 4> offsets;
  std::array<float, 4> weights;
};

/// The kernels work in whole vectors: they read and write up to this many elements past the last centre.
constexpr int kRingKernelSlack = 128;

/// A rectangle of centres with its surroundings in memory. Floats blend 8-bit pixels exactly; deeper ones need doubles.
template <class T>
struct CentreRows {
  const T* first = nullptr;
  std::ptrdiff_t stride = 0;
  int width = 0;
  int height = 0;
};

/// Writes the code of each centre, row after row; tap k gives bit k. The rule is Above, Below or Apart.
void ringCodes(const CentreRows<float>& rows, std::span<const Tap> taps, BitRule test, float threshold,
               std::uint32_t* codes);
void ringCodes(const CentreRows<double>& rows, std::span<const Tap> taps, BitRule test, double threshold,
               std::uint32_t* codes);

/// Writes the sum of |d| over the taps for each centre, row after row.
void ringMagnitudes(const CentreRows<float>& rows, std::span<const Tap> taps, double* sums);
void ringMagnitudes(const CentreRows<double>& rows, std::span<const Tap> taps, double* sums);

}  // namespace lbpw
