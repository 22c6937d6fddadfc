#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace lbpw {

constexpr int kRingBins = 256;
/// A field has so many components, or one more where the last two belong together.
constexpr int kFieldComponents = 16;
/// The counts of two quarters of this side still sum within a byte.
constexpr int kLongestQuarter = 11;

/// `roots[i]` = √(`scale` · (upper[i] + upper[i + bins] + lower[i] + lower[i + bins])) for `cells` × `bins` places:
/// each cell's square-rooted histogram from those of its four quarters. `bins` is a multiple of 8.
void rootCellHistograms(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots);

/// What a field's histograms are projected on, laid out so that each bin reads one cache line.
struct alignas(64) FieldAxes {
  std::array<std::array<float, kFieldComponents>, kRingBins> leading{};
  std::array<float, kRingBins> extra{};
  bool hasExtra = false;
};

/// The same histograms, of `kRingBins` bins, times `axes`, into rows `stride` apart. Most bins of a cell are empty, and
/// are skipped. `rootOf` has the scaled root of every count.
void projectCellHistograms(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells, const float* rootOf,
                           const FieldAxes& axes, float* components, std::ptrdiff_t stride);

/// Floats that lie `down` apart from row to row, and `across` from column to column.
struct Strided {
  const float* first = nullptr;
  std::ptrdiff_t down = 0;
  std::ptrdiff_t across = 1;
};

/// `left` (`rows` × `inner`) times `right` (`inner` × `columns`, adjacent), into rows `stride` apart. Cells' matrices
/// are so small that BLAS takes as long to pack them as this takes to multiply them.
void multiplySmall(Strided left, Strided right, int rows, int inner, int columns, float* product,
                   std::ptrdiff_t stride);

// The two steps of a Householder reflection, on the top left `size` × `size` of a matrix. It and the vectors must reach
// to the next multiple of this, and the vectors that are read must be 0 there.
constexpr int kSquarePadding = 16;

/// `combined` = `weights` · `matrix`.
void combineRows(const float* matrix, std::ptrdiff_t stride, int size, const float* weights, float* combined);
/// `matrix` −= `down`ᵀ · `across`, and if `mirrored` also the transpose of that.
void subtractOuter(float* matrix, std::ptrdiff_t stride, int size, const float* down, const float* across,
                   bool mirrored);

}  // namespace lbpw
