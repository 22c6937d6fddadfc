#include "core/features/auto/cell_kernel.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/auto/cell_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> sumOfQuarters(D d, const std::uint16_t* upper, const std::uint16_t* lower, std::size_t bins) {
  return hn::Add(hn::Add(hn::LoadU(d, upper), hn::LoadU(d, upper + bins)),
                 hn::Add(hn::LoadU(d, lower), hn::LoadU(d, lower + bins)));
}

template <class D>
HWY_INLINE void storeRoots(D d, const std::uint16_t* upper, const std::uint16_t* lower, std::size_t bins, float scale,
                           float* roots) {
  const auto counts = sumOfQuarters(hn::Rebind<std::uint16_t, D>(), upper, lower, bins);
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

/// The bins of one cell that are not empty. The list is padded with `kRingBins`, whose count stays 0.
struct UsedBins {
  std::array<std::uint16_t, kRingBins + 1> counts{};
  std::array<std::uint16_t, kRingBins + 8> bins{};
  std::size_t size = 0;
};

constexpr auto kPlacesOfBits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> places{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) places[byte][count++] = bit;
    }
  }
  return places;
}();

/// Highway's `CompressStore` would do, but takes several times as long in version 1.0.
HWY_INLINE void findUsedBins(const std::uint16_t* upper, const std::uint16_t* lower, UsedBins& used) {
  const hn::CappedTag<std::uint16_t, 32> d;
  const hn::CappedTag<std::uint16_t, 8> eight;
  std::array<std::uint8_t, kRingBins + 8> masks;
  const std::size_t bytesEach = (hn::Lanes(d) + 7) / 8;
  for (std::size_t bin = 0, byte = 0; bin < kRingBins; bin += hn::Lanes(d), byte += bytesEach) {
    const auto counts = sumOfQuarters(d, upper + bin, lower + bin, kRingBins);
    hn::StoreU(counts, d, &used.counts[bin]);
    hn::StoreMaskBits(d, hn::Ne(counts, hn::Zero(d)), &masks[byte]);
  }
  std::size_t size = 0;
  auto first = hn::Zero(eight);
#pragma GCC unroll 8
  for (std::size_t byte = 0; byte < kRingBins / hn::Lanes(eight); ++byte) {
    hn::StoreU(hn::Add(first, hn::LoadU(eight, kPlacesOfBits[masks[byte]].data())), eight, &used.bins[size]);
    size += hwy::PopCount(masks[byte]);
    first = hn::Add(first, hn::Set(eight, hn::Lanes(eight)));
  }
  std::fill_n(&used.bins[size], 4, kRingBins);
  used.size = size;
}

/// Adds up the used bins' rows of `axes`, each times the root of its count, in `kVectors` vectors from `columns` on.
template <int kVectors, class D>
HWY_INLINE void sumUsedRows(D d, const UsedBins& used, const float* rootOf, const float* axes, std::size_t width,
                            std::array<std::size_t, kVectors> columns, float* sums) {
  // Four sums of each, so that no multiply-add waits for the last.
  hn::Vec<D> own[4 * kVectors];
#pragma GCC unroll 16
  for (int k = 0; k < 4 * kVectors; ++k) own[k] = hn::Zero(d);
  for (std::size_t at = 0; at < used.size; at += 4) {
#pragma GCC unroll 16
    for (int k = 0; k < 4 * kVectors; ++k) {
      const std::size_t bin = used.bins[at + k / kVectors];
      own[k] = hn::MulAdd(hn::Set(d, rootOf[used.counts[bin]]),
                          hn::LoadU(d, axes + columns[k % kVectors] + bin % kRingBins * width), own[k]);
    }
  }
#pragma GCC unroll 4
  for (int k = 0; k < kVectors; ++k) {
    hn::StoreU(hn::Add(hn::Add(own[k], own[k + kVectors]), hn::Add(own[k + 2 * kVectors], own[k + 3 * kVectors])), d,
               sums + columns[k]);
  }
}

/// The last vector of a row overlaps the one before.
template <class D>
HWY_INLINE void projectUsedBins(D d, const UsedBins& used, const float* rootOf, const float* axes, std::size_t width,
                                float* sums) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t last = width - lanes;
  if (last == 0) return sumUsedRows<1>(d, used, rootOf, axes, width, {0}, sums);
  if (last == lanes) return sumUsedRows<2>(d, used, rootOf, axes, 2 * lanes, {0, lanes}, sums);
  for (std::size_t column = 0; column < width; column += 3 * lanes) {
    sumUsedRows<3>(d, used, rootOf, axes, width,
                   {std::min(column, last), std::min(column + lanes, last), std::min(column + 2 * lanes, last)}, sums);
  }
}

void projectCellHistogramsOn(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells,
                             const float* rootOf, const float* axes, std::size_t width, float* components,
                             std::ptrdiff_t stride) {
  const hn::CappedTag<float, 16> d;
  UsedBins used;
  for (; cells > 0; --cells, upper += kRingBins, lower += kRingBins, components += stride) {
    findUsedBins(upper, lower, used);
    if (width >= hn::Lanes(d)) {
      projectUsedBins(d, used, rootOf, axes, width, components);
    } else {
      projectUsedBins(hn::CappedTag<float, 1>(), used, rootOf, axes, width, components);
    }
  }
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

void combineRowsOn(const float* matrix, std::ptrdiff_t stride, int size, const float* weights, float* combined) {
  const hn::CappedTag<float, kSquarePadding> d;
  for (int column = 0; column < size; column += int(hn::Lanes(d))) {
    hn::Vec<decltype(d)> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (int row = 0; row < size; row += 4) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k)
        sums[k] = hn::MulAdd(hn::Set(d, weights[row + k]), hn::LoadU(d, matrix + (row + k) * stride + column), sums[k]);
    }
    hn::StoreU(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])), d, combined + column);
  }
}

void subtractOuterOn(float* matrix, std::ptrdiff_t stride, int size, const float* down, const float* across,
                     bool mirrored) {
  const hn::CappedTag<float, kSquarePadding> d;
  for (int column = 0; column < size; column += int(hn::Lanes(d))) {
    const auto right = hn::LoadU(d, across + column);
    const auto mirror = mirrored ? hn::LoadU(d, down + column) : hn::Zero(d);
    float* entries = matrix + column;
#pragma GCC unroll 4
    for (int row = 0; row < size; ++row, entries += stride) {
      const auto less = hn::NegMulAdd(hn::Set(d, down[row]), right, hn::LoadU(d, entries));
      hn::StoreU(hn::NegMulAdd(hn::Set(d, across[row]), mirror, less), d, entries);
    }
  }
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(rootCellHistogramsOn);
HWY_EXPORT(projectCellHistogramsOn);
HWY_EXPORT(multiplySmallOn);
HWY_EXPORT(combineRowsOn);
HWY_EXPORT(subtractOuterOn);

void combineRows(const float* matrix, std::ptrdiff_t stride, int size, const float* weights, float* combined) {
  HWY_DYNAMIC_DISPATCH(combineRowsOn)(matrix, stride, size, weights, combined);
}

void subtractOuter(float* matrix, std::ptrdiff_t stride, int size, const float* down, const float* across,
                   bool mirrored) {
  HWY_DYNAMIC_DISPATCH(subtractOuterOn)(matrix, stride, size, down, across, mirrored);
}

void projectCellHistograms(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells,
                           const float* rootOf, const float* axes, std::size_t width, float* components,
                           std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(projectCellHistogramsOn)(upper, lower, cells, rootOf, axes, width, components, stride);
}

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
