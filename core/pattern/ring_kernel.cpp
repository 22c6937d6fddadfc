#include "core/pattern/ring_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pattern/ring_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each product is exact, so fusing changes nothing; adding by diagonals keeps even a rounded sum symmetric.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> blend(D d, const T* centre, const Tap& tap) {
  const auto near = hn::Mul(hn::LoadU(d, centre + tap.offsets[0]), hn::Set(d, T(tap.weights[0])));
  const auto side = hn::Mul(hn::LoadU(d, centre + tap.offsets[2]), hn::Set(d, T(tap.weights[2])));
  return hn::Add(hn::MulAdd(hn::LoadU(d, centre + tap.offsets[1]), hn::Set(d, T(tap.weights[1])), near),
                 hn::MulAdd(hn::LoadU(d, centre + tap.offsets[3]), hn::Set(d, T(tap.weights[3])), side));
}

/// Shifts `code` up and puts the outcome of the test in bit 0.
template <BitRule kTest, class D, class Code>
HWY_INLINE Code withBit(D d, Code code, hn::Vec<D> sample, hn::Vec<D> centre, hn::Vec<D> threshold) {
  auto difference = kTest == BitRule::Below ? hn::Sub(centre, sample) : hn::Sub(sample, centre);
  if constexpr (kTest == BitRule::Apart) difference = hn::Abs(difference);
  const auto minusBit = hn::BitCast(hn::RebindToUnsigned<D>(), hn::VecFromMask(d, hn::Ge(difference, threshold)));
  return hn::Sub(hn::Add(code, code), minusBit);
}

template <class D, class Code>
HWY_INLINE void storeCodes(D /*d*/, Code code, std::uint32_t* out) {
  const hn::Rebind<std::uint32_t, D> words;
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(std::uint32_t)) {
    hn::StoreU(code, words, out);
  } else {
    hn::StoreU(hn::TruncateTo(words, code), words, out);
  }
}

template <BitRule kTest, class T>
void codesByTest(const CentreRows<T>& rows, std::span<const Tap> taps, T threshold, std::uint32_t* codes) {
  const hn::ScalableTag<T> d;
  const int lanes = int(hn::Lanes(d));
  const auto limit = hn::Set(d, threshold);
  for (int y = 0; y < rows.height; ++y, codes += rows.width) {
    // Two vectors at a time share the loads of a tap's offsets and weights.
    for (int x = 0; x < rows.width; x += 2 * lanes) {
      const T* left = rows.first + y * rows.stride + x;
      const T* right = left + lanes;
      const auto leftCentre = hn::LoadU(d, left);
      const auto rightCentre = hn::LoadU(d, right);
      auto leftCode = hn::Zero(hn::RebindToUnsigned<decltype(d)>());
      auto rightCode = leftCode;
      for (std::size_t bit = taps.size(); bit-- > 0;) {
        const Tap& tap = taps[bit];
        if (tap.weights[0] == 1) {
          leftCode = withBit<kTest>(d, leftCode, hn::LoadU(d, left + tap.offsets[0]), leftCentre, limit);
          rightCode = withBit<kTest>(d, rightCode, hn::LoadU(d, right + tap.offsets[0]), rightCentre, limit);
        } else {
          leftCode = withBit<kTest>(d, leftCode, blend(d, left, tap), leftCentre, limit);
          rightCode = withBit<kTest>(d, rightCode, blend(d, right, tap), rightCentre, limit);
        }
      }
      storeCodes(d, leftCode, codes + x);
      storeCodes(d, rightCode, codes + x + lanes);
    }
  }
}

template <class T>
void codesOfRows(const CentreRows<T>& rows, std::span<const Tap> taps, BitRule test, T threshold,
                 std::uint32_t* codes) {
  if (test == BitRule::Above) codesByTest<BitRule::Above>(rows, taps, threshold, codes);
  if (test == BitRule::Below) codesByTest<BitRule::Below>(rows, taps, threshold, codes);
  if (test == BitRule::Apart) codesByTest<BitRule::Apart>(rows, taps, threshold, codes);
}

template <class T>
void magnitudesOfRows(const CentreRows<T>& rows, std::span<const Tap> taps, double* sums) {
  const hn::ScalableTag<double> wide;
  const hn::Rebind<T, decltype(wide)> d;
  for (int y = 0; y < rows.height; ++y, sums += rows.width) {
    for (int x = 0; x < rows.width; x += int(hn::Lanes(d))) {
      const T* centre = rows.first + y * rows.stride + x;
      auto sum = hn::Zero(wide);
      for (const Tap& tap : taps) {
        const auto magnitude = hn::Abs(hn::Sub(blend(d, centre, tap), hn::LoadU(d, centre)));
        if constexpr (std::is_same_v<T, double>) {
          sum = hn::Add(sum, magnitude);
        } else {
          sum = hn::Add(sum, hn::PromoteTo(wide, magnitude));
        }
      }
      hn::StoreU(sum, wide, sums + x);
    }
  }
}

}  // namespace

constexpr auto& floatCodes = codesOfRows<float>;
constexpr auto& doubleCodes = codesOfRows<double>;
constexpr auto& floatMagnitudes = magnitudesOfRows<float>;
constexpr auto& doubleMagnitudes = magnitudesOfRows<double>;

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(floatCodes);
HWY_EXPORT(doubleCodes);
HWY_EXPORT(floatMagnitudes);
HWY_EXPORT(doubleMagnitudes);

void ringCodes(const CentreRows<float>& rows, std::span<const Tap> taps, BitRule test, float threshold,
               std::uint32_t* codes) {
  HWY_DYNAMIC_DISPATCH(floatCodes)(rows, taps, test, threshold, codes);
}

void ringCodes(const CentreRows<double>& rows, std::span<const Tap> taps, BitRule test, double threshold,
               std::uint32_t* codes) {
  HWY_DYNAMIC_DISPATCH(doubleCodes)(rows, taps, test, threshold, codes);
}

void ringMagnitudes(const CentreRows<float>& rows, std::span<const Tap> taps, double* sums) {
  HWY_DYNAMIC_DISPATCH(floatMagnitudes)(rows, taps, sums);
}

void ringMagnitudes(const CentreRows<double>& rows, std::span<const Tap> taps, double* sums) {
  HWY_DYNAMIC_DISPATCH(doubleMagnitudes)(rows, taps, sums);
}

}  // namespace lbpw
#endif
