#include "core/pattern/mapping.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pattern/mapping_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// May leave stray bits above the code.
template <class V>
HWY_INLINE V turnedByOne(V code, int points) {
  return hn::Or(hn::Add(code, code), hn::ShiftRightSame(code, points - 1));
}

struct LeastRotation {
  template <class D>
  static HWY_INLINE hn::Vec<D> of(D d, hn::Vec<D> code, int points) {
    auto least = code;
    for (int turn = 1; turn < points; ++turn) {
      code = hn::And(turnedByOne(code, points), hn::Set(d, allOnes(points)));
      least = hn::Min(least, code);
    }
    return least;
  }
};

struct Riu2Bin {
  template <class D>
  static HWY_INLINE hn::Vec<D> of(D d, hn::Vec<D> code, int points) {
    const auto arcStarts = hn::AndNot(turnedByOne(code, points), code);
    const auto uniform = hn::Eq(hn::And(arcStarts, hn::Sub(arcStarts, hn::Set(d, 1))), hn::Zero(d));
    return hn::IfThenElse(uniform, hn::PopulationCount(code), hn::Set(d, std::uint32_t(points + 1)));
  }
};

template <class Rule>
void replaceEach(std::span<std::uint32_t> codes, int points) {
  const hn::ScalableTag<std::uint32_t> d;
  const hn::CappedTag<std::uint32_t, 1> one;
  std::size_t at = 0;
  for (; at + hn::Lanes(d) <= codes.size(); at += hn::Lanes(d)) {
    hn::StoreU(Rule::of(d, hn::LoadU(d, &codes[at]), points), d, &codes[at]);
  }
  for (; at < codes.size(); ++at) hn::StoreU(Rule::of(one, hn::LoadU(one, &codes[at]), points), one, &codes[at]);
}

}  // namespace

void leastRotations(std::span<std::uint32_t> codes, int points) { replaceEach<LeastRotation>(codes, points); }
void riu2Bins(std::span<std::uint32_t> codes, int points) { replaceEach<Riu2Bin>(codes, points); }

std::int32_t leastOfSums(const std::int32_t* a, const std::int32_t* b, const std::int32_t* c, std::size_t count) {
  const hn::CappedTag<std::int32_t, kLeastSumStep> d;
  auto least = hn::Set(d, hwy::LimitsMax<std::int32_t>());
  for (std::size_t at = 0; at < count; at += hn::Lanes(d)) {
    least = hn::Min(least, hn::Add(hn::Add(hn::LoadU(d, a + at), hn::LoadU(d, b + at)), hn::LoadU(d, c + at)));
  }
  return hn::GetLane(hn::MinOfLanes(d, least));
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(leastRotations);
HWY_EXPORT(riu2Bins);
HWY_EXPORT(leastOfSums);

void toLeastRotations(std::span<std::uint32_t> codes, int points) {
  HWY_DYNAMIC_DISPATCH(leastRotations)(codes, points);
}

void toRiu2Bins(std::span<std::uint32_t> codes, int points) { HWY_DYNAMIC_DISPATCH(riu2Bins)(codes, points); }

std::int32_t leastSum(const std::int32_t* a, const std::int32_t* b, const std::int32_t* c, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(leastOfSums)(a, b, c, count);
}

}  // namespace lbpw
#endif
