#pragma once

#include <cstddef>
#include <cstdint>

namespace lbpw {

/// `roots[i]` = √(`scale` · (upper[i] + upper[i + bins] + lower[i] + lower[i + bins])) for `cells` × `bins` places:
/// each cell's square-rooted histogram from those of its four quarters. `bins` is a multiple of 8.
void rootCellHistograms(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots);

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

}  // namespace lbpw
