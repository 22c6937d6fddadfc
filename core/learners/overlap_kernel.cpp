#include "core/learners/overlap_kernel.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/overlap_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <Overlap kOverlap>
void addOverlapsOf(const float* queries, std::uint32_t firstBin, const std::uint32_t* bins, const float* values,
                   std::size_t count, double* sums) {
  const hn::CappedTag<float, 8> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  constexpr std::size_t kVectors = kQueryLanes / kLanes;
  // Short stretches are summed as floats and then as doubles, since the distance is a small difference of sums.
  constexpr std::size_t kStretch = 128;
  for (std::size_t first = 0; first < count; first += kStretch) {
    decltype(hn::Zero(d)) partial[kVectors];
    for (auto& sum : partial) sum = hn::Zero(d);
    for (std::size_t k = first; k < std::min(count, first + kStretch); ++k) {
      const auto b = hn::Set(d, values[k]);
      const float* row = queries + std::size_t{bins[k] - firstBin} * kQueryLanes;
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        const auto a = hn::LoadU(d, row + v * kLanes);
        const auto product = hn::Mul(a, b);
        partial[v] = hn::Add(partial[v], kOverlap == Overlap::Product ? product : hn::Div(product, hn::Add(a, b)));
      }
    }
    float stretch[kQueryLanes];
    for (std::size_t v = 0; v < kVectors; ++v) hn::StoreU(partial[v], d, stretch + v * kLanes);
    for (std::size_t lane = 0; lane < kQueryLanes; ++lane) sums[lane] += stretch[lane];
  }
}

void addOverlapsOn(Overlap overlap, const float* queries, std::uint32_t firstBin, const std::uint32_t* bins,
                   const float* values, std::size_t count, double* sums) {
  const auto add = overlap == Overlap::Product ? addOverlapsOf<Overlap::Product> : addOverlapsOf<Overlap::Harmonic>;
  add(queries, firstBin, bins, values, count, sums);
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(addOverlapsOn);

void addOverlaps(Overlap overlap, const float* queries, std::uint32_t firstBin, const std::uint32_t* bins,
                 const float* values, std::size_t count, double* sums) {
  HWY_DYNAMIC_DISPATCH(addOverlapsOn)(overlap, queries, firstBin, bins, values, count, sums);
}

}  // namespace lbpw
#endif
