#include "core/descriptor/auto/cell_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/descriptor/auto/cell_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void rootCellHistogramsOn(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                          float scale, float* roots) {
  const hn::CappedTag<float, 8> d;
  const hn::Rebind<std::int32_t, decltype(d)> d32;
  const hn::Rebind<std::uint16_t, decltype(d)> d16;
  for (std::size_t i = 0; i < cells * bins; i += hn::Lanes(d)) {
    const auto counts = hn::Add(hn::Add(hn::LoadU(d16, upper + i), hn::LoadU(d16, upper + i + bins)),
                                hn::Add(hn::LoadU(d16, lower + i), hn::LoadU(d16, lower + i + bins)));
    hn::StoreU(hn::Sqrt(hn::Mul(hn::ConvertTo(d, hn::PromoteTo(d32, counts)), hn::Set(d, scale))), d, roots + i);
  }
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(rootCellHistogramsOn);

void rootCellHistograms(const std::uint16_t* upper, const std::uint16_t* lower, std::size_t cells, std::size_t bins,
                        float scale, float* roots) {
  HWY_DYNAMIC_DISPATCH(rootCellHistogramsOn)(upper, lower, cells, bins, scale, roots);
}

}  // namespace lbpw
#endif
