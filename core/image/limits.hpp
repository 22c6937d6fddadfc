#pragma once

#include <cstdint>

namespace lbpw {

// docs/your-data.md states these.
constexpr int kLeastSide = 3;
constexpr std::int64_t kMostPixels = std::int64_t{1} << 28;  ///< In an image or a frame.
constexpr int kLongestSide = 1 << 20;
constexpr int kMostFrames = 1'000'000;
constexpr std::int64_t kMostVolumeBytes = std::int64_t{1} << 31;  ///< A MATLAB array is read whole.
constexpr int kDeepestNesting = 32;
constexpr std::uintmax_t kMostListBytes = std::uintmax_t{1} << 28;  ///< In a manifest, label map or Outex list.

}  // namespace lbpw
