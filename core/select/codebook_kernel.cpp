#include "core/select/codebook_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/select/codebook_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

HWY_EXPORT(leastOfSums);

std::int32_t leastSum(const std::int32_t* a, const std::int32_t* b, const std::int32_t* c, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(leastOfSums)(a, b, c, count);
}

}  // namespace lbpw
#endif
