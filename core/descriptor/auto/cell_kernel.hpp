#pragma once

#include <cstddef>
#include <cstdint>

namespace lbpw {

/// `roots[i]` = √(`scale` · (upper[i] + upper[i + bins] + lower[i] + lower[i + bins])) for `cells` × `bins` places:
/// each cell's square-rooted histogram from those of its four quarters. `bins` is a multiple of 8.
void rootCellHistograms(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots);

}  // namespace lbpw
