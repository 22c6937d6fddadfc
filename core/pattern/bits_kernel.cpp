#include "core/pattern/bits_kernel.hpp"

#include <opencv2/core/hal/interface.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pattern/bits_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The lanes whose bit is 1, or 0 under NotBelow: integer vectors have no ≥, which is also why their `limit` is t − 1.
template <BitRule kRule, class V>
HWY_INLINE auto decisiveLanes(V neighbour, V centre, V limit) {
  if constexpr (kRule == BitRule::NotBelow) {
    return hn::Lt(neighbour, centre);
  } else if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    const V difference = kRule == BitRule::Below ? hn::Sub(centre, neighbour) : hn::Sub(neighbour, centre);
    return hn::Ge(kRule == BitRule::Apart ? hn::Abs(difference) : difference, limit);
  } else {
    const V up = hn::SaturatedSub(neighbour, centre);
    const V down = hn::SaturatedSub(centre, neighbour);
    return hn::Gt(kRule == BitRule::Above ? up : (kRule == BitRule::Below ? down : hn::Or(up, down)), limit);
  }
}

template <class T>
T limitFor(double threshold) {
  constexpr double kRounding = 1e-6;
  return std::is_integral_v<T>
             ? T(std::clamp<double>(std::ceil(threshold - kRounding) - 1, 0, std::numeric_limits<T>::max()))
             : T(threshold);
}

/// Codes are built in lanes as wide as the pixels'.
template <class T>
using CodeLane = std::conditional_t<sizeof(T) == 1, std::uint8_t, hwy::MakeSigned<T>>;

/// Codes, or masks, as bytes.
template <class Byte = std::int8_t, class D>
HWY_INLINE auto narrowed(D /*d*/, hn::Vec<D> lanes) {
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    return lanes;
  } else {
    return hn::DemoteTo(hn::Rebind<Byte, D>(), lanes);
  }
}

template <BitRule kRule, class T>
void compareUnder(const T* centres, std::size_t count, std::span<const std::ptrdiff_t> offsets, T limit,
                  std::uint8_t* codes) {
  const hn::ScalableTag<T> d;
  using Code = CodeLane<T>;
  const hn::Rebind<Code, decltype(d)> dc;
  // Unused bits compare the centre with itself, so that the loop has a fixed length, and are masked afterwards.
  std::ptrdiff_t at[8] = {};
  std::copy(offsets.begin(), offsets.end(), at);
  const auto used = hn::Set(dc, Code((1 << offsets.size()) - 1));
  const auto limits = hn::Set(d, limit);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto centre = hn::LoadU(d, centres + i);
    auto code = hn::Zero(dc);
#pragma GCC unroll 8
    for (int k = 7; k >= 0; --k) {
      const auto lanes = decisiveLanes<kRule>(hn::LoadU(d, centres + i + at[k]), centre, limits);
      code = hn::Sub(hn::Add(code, code), hn::BitCast(dc, hn::VecFromMask(d, lanes)));
    }
    code = kRule == BitRule::NotBelow ? hn::AndNot(code, used) : hn::And(code, used);
    hn::StoreU(narrowed<std::uint8_t>(dc, code), hn::Rebind<std::uint8_t, decltype(d)>(), codes + i);
  }
}

template <class T>
void compareAs(const void* pixels, std::size_t count, std::span<const std::ptrdiff_t> offsets, BitRule rule,
               double threshold, std::uint8_t* codes) {
  using enum BitRule;
  constexpr std::array kComparers{compareUnder<NotBelow, T>, compareUnder<Above, T>, compareUnder<Below, T>,
                                  compareUnder<Apart, T>};
  kComparers[int(rule)](static_cast<const T*>(pixels), count, offsets, limitFor<T>(threshold), codes);
}

void compareNeighboursOn(const void* centres, int depth, std::size_t count, std::span<const std::ptrdiff_t> offsets,
                         BitRule rule, double threshold, std::uint8_t* codes) {
  const auto compare =
      depth == CV_8U ? compareAs<std::uint8_t> : (depth == CV_16U ? compareAs<std::uint16_t> : compareAs<float>);
  compare(centres, count, offsets, rule, threshold, codes);
}

/// By how much `a` exceeds `b`; whole numbers stop at 0, which no threshold reaches.
template <class V>
HWY_INLINE V excess(V a, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Sub(a, b);
  } else {
    return hn::SaturatedSub(a, b);
  }
}

/// The greatest over a ring's pairs, or for clutter the least, of what its rule compares with the threshold.
template <BitRule kRule, class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> ringMeasure(D d, const T* centres, std::ptrdiff_t across, std::ptrdiff_t down) {
  const auto centre = hn::LoadU(d, centres);
  const std::ptrdiff_t axes[] = {across, down, down + across, down - across};
  // Rules that subtract the centre do so once, after the least or greatest point is found.
  constexpr bool kSeeksLeast = kRule == BitRule::Darker || kRule == BitRule::Ridge || kRule == BitRule::Clutter;
  auto found = centre;
#pragma GCC unroll 4
  for (int axis = 0; axis < 4; ++axis) {
    const auto a = hn::LoadU(d, centres + axes[axis]);
    const auto b = hn::LoadU(d, centres - axes[axis]);
    const auto high = hn::Max(a, b);
    const auto low = hn::Min(a, b);
    auto own = kRule == BitRule::Lighter || kRule == BitRule::Ridge ? high : low;
    if constexpr (kRule == BitRule::Edge) own = hn::Sub(high, low);
    if constexpr (kRule == BitRule::Clutter) own = hn::Max(excess(high, centre), excess(centre, low));
    found = axis == 0 ? own : (kSeeksLeast ? hn::Min(found, own) : hn::Max(found, own));
  }
  if constexpr (kRule == BitRule::Edge || kRule == BitRule::Clutter) return found;
  return kSeeksLeast ? excess(centre, found) : excess(found, centre);
}

/// Sets `bit` in the codes from `first` to `end` where the test holds.
template <BitRule kRule, class T>
void addBit(const PixelTest& test, std::size_t first, std::size_t end, int bit, std::uint8_t* codes) {
  const hn::ScalableTag<T> d;
  const hn::Rebind<CodeLane<T>, decltype(d)> dc;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  const T* centres = static_cast<const T*>(test.centres);
  const std::ptrdiff_t offset = test.offset;
  const std::ptrdiff_t down = offset * test.rowStride;
  const auto limit = hn::Set(d, limitFor<T>(test.threshold));
  const auto value = hn::Set(d8, std::uint8_t(1 << bit));
  for (std::size_t i = first; i < end; i += hn::Lanes(d)) {
    auto measured = hn::LoadU(d, centres + i + offset);
    if constexpr (kRule > BitRule::Level) measured = ringMeasure<kRule>(d, centres + i, offset, down);
    const auto lanes =
        decisiveLanes < kRule < BitRule::Level
            ? kRule
            : BitRule::Above > (measured, kRule < BitRule::Level ? hn::LoadU(d, centres + i) : hn::Zero(d), limit);
    const auto decisive = hn::BitCast(d8, narrowed(dc, hn::BitCast(dc, hn::VecFromMask(d, lanes))));
    const auto added = kRule == BitRule::NotBelow ? hn::AndNot(decisive, value) : hn::And(decisive, value);
    hn::StoreU(hn::Or(hn::LoadU(d8, codes + i), added), d8, codes + i);
  }
}

template <class T>
void compareMixedAs(std::span<const PixelTest> tests, std::size_t count, std::uint8_t* codes) {
  using enum BitRule;
  constexpr std::array kAdders{addBit<NotBelow, T>, addBit<Above, T>,  addBit<Below, T>,   addBit<Apart, T>,
                               addBit<Level, T>,    addBit<Edge, T>,   addBit<Lighter, T>, addBit<Darker, T>,
                               addBit<Ridge, T>,    addBit<Valley, T>, addBit<Clutter, T>};
  // A stretch and its surroundings stay in the first-level cache while all tests pass over it.
  constexpr std::size_t kStretch = 4096 / sizeof(T);
  for (std::size_t first = 0; first < count; first += kStretch) {
    const std::size_t end = std::min(count, first + kStretch);
    std::memset(codes + first, 0, end - first);
    for (std::size_t k = 0; k < tests.size(); ++k) kAdders[int(tests[k].rule)](tests[k], first, end, int(k), codes);
  }
}

void compareMixedOn(std::span<const PixelTest> tests, int depth, std::size_t count, std::uint8_t* codes) {
  const auto compare = depth == CV_8U ? compareMixedAs<std::uint8_t>
                                      : (depth == CV_16U ? compareMixedAs<std::uint16_t> : compareMixedAs<float>);
  compare(tests, count, codes);
}

template <class D>
HWY_INLINE hn::Vec<D> meanOf(D d, hn::Vec<D> a, hn::Vec<D> b) {
  if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
    return hn::Mul(hn::Add(a, b), hn::Set(d, 0.5F));
  } else {
    return hn::AverageRound(a, b);
  }
}

template <class T>
void smoothAs(const void* pixels, std::size_t count, std::size_t distance, void* smooth) {
  const hn::ScalableTag<T> d;
  const auto* in = static_cast<const T*>(pixels);
  for (std::size_t i = distance; i + distance < count; i += hn::Lanes(d)) {
    const auto sides = meanOf(d, hn::LoadU(d, in + i - distance), hn::LoadU(d, in + i + distance));
    hn::StoreU(meanOf(d, sides, hn::LoadU(d, in + i)), d, static_cast<T*>(smooth) + i);
  }
}

void smoothAlongOn(const void* pixels, int depth, std::size_t count, std::size_t distance, void* smooth) {
  const auto run =
      depth == CV_8U ? smoothAs<std::uint8_t> : (depth == CV_16U ? smoothAs<std::uint16_t> : smoothAs<float>);
  run(pixels, count, distance, smooth);
}

/// Adds `a` and `b` to `sum` bit by bit, and returns the carries.
template <class V>
HWY_INLINE V addCarrying(V& sum, V a, V b) {
  const V either = hn::Xor(a, b);
  const V carries = hn::Or(hn::And(a, b), hn::And(either, sum));
  sum = hn::Xor(either, sum);
  return carries;
}

/// The bits set in both `a` and `b`, over at most 31 whole vectors. Carry-save adders fold four vectors into one before
/// the costlier population count.
template <class D>
HWY_INLINE std::uint64_t commonOnes(D d, const std::uint8_t* a, const std::uint8_t* b, std::size_t bytes) {
  const std::size_t lanes = hn::Lanes(d);
  const auto common = [&](std::size_t at) HWY_ATTR { return hn::And(hn::Load(d, a + at), hn::Load(d, b + at)); };
  auto ones = hn::Zero(d);
  auto twos = ones;
  auto total = ones;
  std::size_t at = 0;
  for (; at + 4 * lanes <= bytes; at += 4 * lanes) {
    const auto low = addCarrying(ones, common(at), common(at + lanes));
    const auto high = addCarrying(ones, common(at + 2 * lanes), common(at + 3 * lanes));
    total = hn::Add(total, hn::PopulationCount(addCarrying(twos, low, high)));
  }
  total = hn::Add(hn::Add(total, total), hn::PopulationCount(twos));
  total = hn::Add(hn::Add(total, total), hn::PopulationCount(ones));
  for (; at < bytes; at += lanes) total = hn::Add(total, hn::PopulationCount(common(at)));
  const auto sums = hn::SumsOf8(total);
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums));
}

void countBitPairsOn(const std::uint8_t* planes, std::size_t stride, std::size_t count, int bits, std::uint64_t* both) {
  const hn::CappedTag<std::uint8_t, 64> d;
  const std::size_t lanes = hn::Lanes(d);
  constexpr std::size_t kMostBits = 416;
  // A byte sums at most 31 population counts; 1 KiB a bit keeps 24 bits in the first-level cache.
  constexpr std::size_t kRowBytes = 1024;
  const std::size_t blockVectors = std::min<std::size_t>(31, kRowBytes / lanes);
  HWY_ALIGN std::uint8_t packed[kMostBits][kRowBytes];

  for (std::size_t first = 0; first < count; first += blockVectors * lanes * 8) {
    const std::size_t bytes = std::min(blockVectors, (count - first + lanes * 8 - 1) / (lanes * 8)) * lanes;
    // Counting does not care which centre lands where, so eight vectors of codes become eight of one bit each by
    // transposing the 8×8 bits in every lane.
    for (int plane = 0; plane * 8 < bits; ++plane) {
      for (std::size_t at = 0; at < bytes; at += lanes) {
        decltype(hn::Zero(d)) rows[8];
#pragma GCC unroll 8
        for (std::size_t k = 0; k < 8; ++k) {
          const std::size_t centre = first + at * 8 + k * lanes;
          rows[k] = centre < count ? hn::LoadU(d, planes + plane * stride + centre) : hn::Zero(d);
        }
        const auto swapBlocks = [&](auto width, std::uint8_t mask) HWY_ATTR {
          constexpr int kWidth = decltype(width)::value;
#pragma GCC unroll 8
          for (int k = 0; k < 8; ++k) {
            if ((k & kWidth) != 0) continue;
            const auto moved = hn::And(hn::Xor(hn::ShiftRight<kWidth>(rows[k]), rows[k | kWidth]), hn::Set(d, mask));
            rows[k | kWidth] = hn::Xor(rows[k | kWidth], moved);
            rows[k] = hn::Xor(rows[k], hn::ShiftLeft<kWidth>(moved));
          }
        };
        swapBlocks(std::integral_constant<int, 4>{}, 0x0f);
        swapBlocks(std::integral_constant<int, 2>{}, 0x33);
        swapBlocks(std::integral_constant<int, 1>{}, 0x55);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) hn::Store(rows[k], d, packed[plane * 8 + k] + at);
      }
    }
    for (int j = 0; j < bits; ++j) {
      for (int i = 0; i <= j; ++i) both[pairIndex(i, j)] += commonOnes(d, packed[i], packed[j], bytes);
    }
  }
}

void tallyBitsByCodeOn(const std::uint32_t* codes, const std::uint32_t* words, std::size_t count, std::uint32_t weight,
                       std::uint32_t* table) {
  const hn::CappedTag<std::uint32_t, 32> d;
  HWY_ALIGN std::uint32_t bit[32];
  for (int k = 0; k < 32; ++k) bit[k] = 1U << k;
  const auto weights = hn::Set(d, weight);
  for (std::size_t i = 0; i < count; ++i) {
    const auto word = hn::Set(d, words[i]);
    std::uint32_t* row = table + std::size_t{codes[i]} * 32;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 32; k += hn::Lanes(d)) {
      const auto added = hn::IfThenElseZero(hn::TestBit(word, hn::Load(d, bit + k)), weights);
      hn::StoreU(hn::Add(hn::LoadU(d, row + k), added), d, row + k);
    }
  }
}

void moveBitOn(const std::uint32_t* words, std::size_t count, int from, int to, std::uint32_t* codes) {
  const hn::ScalableTag<std::uint32_t> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto set = hn::TestBit(hn::LoadU(d, words + i), hn::Set(d, 1U << from));
    hn::StoreU(hn::Or(hn::LoadU(d, codes + i), hn::IfThenElseZero(set, hn::Set(d, 1U << to))), d, codes + i);
  }
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(compareNeighboursOn);
HWY_EXPORT(compareMixedOn);
HWY_EXPORT(smoothAlongOn);
HWY_EXPORT(countBitPairsOn);
HWY_EXPORT(tallyBitsByCodeOn);
HWY_EXPORT(moveBitOn);

void compareNeighbours(const void* centres, int depth, std::size_t count, std::span<const std::ptrdiff_t> offsets,
                       BitRule rule, double threshold, std::uint8_t* codes) {
  HWY_DYNAMIC_DISPATCH(compareNeighboursOn)(centres, depth, count, offsets, rule, threshold, codes);
}

void compareMixed(std::span<const PixelTest> tests, int depth, std::size_t count, std::uint8_t* codes) {
  HWY_DYNAMIC_DISPATCH(compareMixedOn)(tests, depth, count, codes);
}

void smoothAlong(const void* pixels, int depth, std::size_t count, std::size_t distance, void* smooth) {
  HWY_DYNAMIC_DISPATCH(smoothAlongOn)(pixels, depth, count, distance, smooth);
}

void countBitPairs(const std::uint8_t* planes, std::size_t stride, std::size_t count, int bits, std::uint64_t* both) {
  HWY_DYNAMIC_DISPATCH(countBitPairsOn)(planes, stride, count, bits, both);
}

void tallyBitsByCode(const std::uint32_t* codes, const std::uint32_t* words, std::size_t count, std::uint32_t weight,
                     std::uint32_t* table) {
  HWY_DYNAMIC_DISPATCH(tallyBitsByCodeOn)(codes, words, count, weight, table);
}

void moveBit(const std::uint32_t* words, std::size_t count, int from, int to, std::uint32_t* codes) {
  HWY_DYNAMIC_DISPATCH(moveBitOn)(words, count, from, to, codes);
}

}  // namespace lbpw
#endif
