#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "core/image/picture.hpp"

namespace lbpw {

/// How a frame was taken, judged by the pixels that count.
struct FrameLook {
  cv::Size size;
  double brightness = 0;  ///< The mean level.
  double saturated = 0;   ///< The share of pixels at white.
  double shadowed = 0;    ///< The share that has less than a third of the light of the brighter ones.
  double detail = 0;      ///< The median contrast at the finest scale, in doublings. Exposure does not change it.
};

FrameLook lookOf(const Picture& part, cv::Size frame, double detail);

/// What a frame must be like for its verdict to mean anything. By default, any frame will do.
class FrameLimits {
 public:
  FrameLimits() = default;
  /// Well outside the range of the good images, and further the fewer they are.
  explicit FrameLimits(std::span<const FrameLook> good);
  /// For a stored inspector that knows only the least detail of its good images.
  static FrameLimits ofDetail(double leastGood);

  bool checksExposure() const { return brightest_ < kUnlimited; }
  /// The least width and height of the good images, and the greatest. All 0 if they are unknown.
  const std::array<int, 4>& goodSizes() const { return goodSizes_; }
  /// A sentence that says why the frame is invalid; empty if it is not.
  std::string faultOf(const FrameLook& look) const;

  nlohmann::json save() const;
  static FrameLimits restore(const nlohmann::json& saved);

 private:
  static constexpr double kUnlimited = 1e30;

  std::array<int, 4> goodSizes_{};
  cv::Size2d smallest_;
  cv::Size2d largest_{kUnlimited, kUnlimited};
  double darkest_ = 0;
  double brightest_ = kUnlimited;
  double mostSaturated_ = 1;
  double mostShadowed_ = 1;
  double leastDetail_ = -kUnlimited;
};

}  // namespace lbpw
