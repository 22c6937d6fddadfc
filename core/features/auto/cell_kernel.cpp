#include "core/features/auto/cell_kernel.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/auto/cell_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE void storeRoots(D d, const std::uint16_t* upper, const std::uint16_t* lower, std::size_t bins, float scale,
                           float* roots) {
  const hn::Rebind<std::uint16_t, D> d16;
  const auto counts = hn::Add(hn::Add(hn::LoadU(d16, upper), hn::LoadU(d16, upper + bins)),
                              hn::Add(hn::LoadU(d16, lower), hn::LoadU(d16, lower + bins)));
  const auto floats = hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), counts));
  hn::StoreU(hn::Sqrt(hn::Mul(floats, hn::Set(d, scale))), d, roots);
}

void rootCellHistogramsOn(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                          float scale, float* roots) {
  const hn::ScalableTag<float> whole;
  const hn::CappedTag<float, 8> rest;
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= cells * bins; i += hn::Lanes(whole))
    storeRoots(whole, upper + i, lower + i, bins, scale, roots + i);
  for (; i < cells * bins; i += hn::Lanes(rest)) storeRoots(rest, upper + i, lower + i, bins, scale, roots + i);
}

template <int kRows, int kVectors, class D>
HWY_INLINE void multiplyTile(D d, Strided left, Strided right, int inner, float* product, std::ptrdiff_t stride) {
  const std::size_t lanes = hn::Lanes(d);
  hn::Vec<D> sums[kRows * kVectors];
#pragma GCC unroll 16
  for (int k = 0; k < kRows * kVectors; ++k) sums[k] = hn::Zero(d);
  for (int step = 0; step < inner; ++step, left.first += left.across, right.first += right.down) {
#pragma GCC unroll 16
    for (int k = 0; k < kRows * kVectors; ++k) {
      sums[k] = hn::MulAdd(hn::Set(d, left.first[k / kVectors * left.down]),
                           hn::LoadU(d, right.first + k % kVectors * lanes), sums[k]);
    }
  }
#pragma GCC unroll 16
  for (int k = 0; k < kRows * kVectors; ++k)
    hn::StoreU(sums[k], d, product + k / kVectors * stride + k % kVectors * lanes);
}

/// The last tile of a row or column overlaps the one before.
template <int kRows, class D>
void multiplyInTiles(D d, Strided left, Strided right, int rows, int inner, int columns, float* product,
                     std::ptrdiff_t stride) {
  const int lanes = int(hn::Lanes(d));
  for (int firstRow = 0; firstRow < rows; firstRow += kRows) {
    const int top = std::min(firstRow, rows - kRows);
    const Strided band{left.first + top * left.down, left.down, left.across};
    for (int done = 0; done < columns;) {
      // Only AVX-512 has the registers for two vectors.
      const bool two = lanes == 16 && columns >= 2 * lanes && columns - done > lanes;
      const int column = std::min(done, columns - (two ? 2 : 1) * lanes);
      if (two) {
        multiplyTile<kRows, 2>(d, band, {right.first + column, right.down}, inner, product + top * stride + column,
                               stride);
      } else {
        multiplyTile<kRows, 1>(d, band, {right.first + column, right.down}, inner, product + top * stride + column,
                               stride);
      }
      done = column + (two ? 2 : 1) * lanes;
    }
  }
}

void multiplySmallOn(Strided left, Strided right, int rows, int inner, int columns, float* product,
                     std::ptrdiff_t stride) {
  const hn::CappedTag<float, 16> d;
  if (columns < int(hn::Lanes(d)))
    return multiplyInTiles<1>(hn::CappedTag<float, 1>(), left, right, rows, inner, columns, product, stride);
  if (rows < 4) return multiplyInTiles<1>(d, left, right, rows, inner, columns, product, stride);
  if (rows < 8) return multiplyInTiles<4>(d, left, right, rows, inner, columns, product, stride);
  multiplyInTiles<8>(d, left, right, rows, inner, columns, product, stride);
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(rootCellHistogramsOn);
HWY_EXPORT(multiplySmallOn);

void multiplySmall(Strided left, Strided right, int rows, int inner, int columns, float* product,
                   std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(multiplySmallOn)(left, right, rows, inner, columns, product, stride);
}

void rootCellHistograms(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots) {
  HWY_DYNAMIC_DISPATCH(rootCellHistogramsOn)(upper, lower, cells, bins, scale, roots);
}

}  // namespace lbpw
#endif
