#pragma once

#include <cstddef>
#include <cstdint>

namespace lbpw {

constexpr std::size_t kLeastSumStep = 16;

/// The least a[i] + b[i] + c[i]. `count` is a multiple of kLeastSumStep.
std::int32_t leastSum(const std::int32_t* a, const std::int32_t* b, const std::int32_t* c, std::size_t count);

}  // namespace lbpw
