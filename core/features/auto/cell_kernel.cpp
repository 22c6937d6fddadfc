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
HWY_INLINE hn::Vec<D> sumOfQuarters(D d, const std::uint8_t* upper, const std::uint8_t* lower, std::size_t bins) {
  const hn::Rebind<std::uint8_t, D> bytes;
  return hn::Add(hn::PromoteTo(d, hn::Add(hn::LoadU(bytes, upper), hn::LoadU(bytes, upper + bins))),
                 hn::PromoteTo(d, hn::Add(hn::LoadU(bytes, lower), hn::LoadU(bytes, lower + bins))));
}

template <class D>
HWY_INLINE void storeRoots(D d, const std::uint8_t* upper, const std::uint8_t* lower, std::size_t bins, float scale,
                           float* roots) {
  const auto counts = sumOfQuarters(hn::Rebind<std::uint16_t, D>(), upper, lower, bins);
  const auto floats = hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), counts));
  hn::StoreU(hn::Sqrt(hn::Mul(floats, hn::Set(d, scale))), d, roots);
}

void rootCellHistogramsOn(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells, std::size_t bins,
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
HWY_INLINE void findUsedBins(const std::uint8_t* upper, const std::uint8_t* lower, UsedBins& used) {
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

/// Adds up the used bins' rows of `axes`, each times the root of its count.
template <bool kExtra>
HWY_INLINE void sumUsedRows(const UsedBins& used, const float* rootOf, const FieldAxes& axes, float* sums) {
  const hn::CappedTag<float, kFieldComponents> d;
  constexpr int kLanes = int(hn::MaxLanes(decltype(d)()));
  constexpr int kVectors = kFieldComponents / kLanes;
  // Several sums of each, so that no multiply-add waits for the last.
  constexpr int kSums = kVectors > 2 ? 2 : 4;
  hn::Vec<decltype(d)> own[kSums][kVectors];
  const hn::CappedTag<float, 1> one;
  hn::Vec<decltype(one)> extra[2] = {hn::Zero(one), hn::Zero(one)};
#pragma GCC unroll 16
  for (int k = 0; k < kSums * kVectors; ++k) own[k / kVectors][k % kVectors] = hn::Zero(d);
  for (std::size_t at = 0; at < used.size; at += kSums) {
#pragma GCC unroll 4
    for (int k = 0; k < kSums; ++k) {
      const std::size_t bin = used.bins[at + k];
      const auto root = hn::Set(d, rootOf[used.counts[bin]]);
#pragma GCC unroll 4
      for (int vector = 0; vector < kVectors; ++vector)
        own[k][vector] = hn::MulAdd(root, hn::Load(d, &axes.leading[bin % kRingBins][vector * kLanes]), own[k][vector]);
      if constexpr (kExtra) {
        const auto axis = hn::LoadU(one, &axes.extra[bin % kRingBins]);
        extra[k % 2] = hn::MulAdd(hn::Set(one, hn::GetLane(root)), axis, extra[k % 2]);
      }
    }
  }
#pragma GCC unroll 4
  for (int vector = 0; vector < kVectors; ++vector) {
#pragma GCC unroll 4
    for (int k = 1; k < kSums; ++k) own[0][vector] = hn::Add(own[0][vector], own[k][vector]);
    hn::StoreU(own[0][vector], d, sums + vector * kLanes);
  }
  if constexpr (kExtra) sums[kFieldComponents] = hn::GetLane(hn::Add(extra[0], extra[1]));
}

void projectCellHistogramsOn(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells,
                             const float* rootOf, const FieldAxes& axes, float* components, std::ptrdiff_t stride) {
  UsedBins used;
  for (; cells > 0; --cells, upper += kRingBins, lower += kRingBins, components += stride) {
    findUsedBins(upper, lower, used);
    axes.hasExtra ? sumUsedRows<true>(used, rootOf, axes, components)
                  : sumUsedRows<false>(used, rootOf, axes, components);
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

void projectCellHistograms(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells, const float* rootOf,
                           const FieldAxes& axes, float* components, std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(projectCellHistogramsOn)(upper, lower, cells, rootOf, axes, components, stride);
}

void multiplySmall(Strided left, Strided right, int rows, int inner, int columns, float* product,
                   std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(multiplySmallOn)(left, right, rows, inner, columns, product, stride);
}

void rootCellHistograms(const std::uint8_t* upper, const std::uint8_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots) {
  HWY_DYNAMIC_DISPATCH(rootCellHistogramsOn)(upper, lower, cells, bins, scale, roots);
}

}  // namespace lbpw
#endif
