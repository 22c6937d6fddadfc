#include "core/tasks/inspect/frame_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/number_text.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

// In doublings beyond the good images.
constexpr double kSizeLeeway = 0.6;
constexpr double kExposureLeeway = 1.2;
constexpr double kDetailLeeway = 1;

struct Doublings {
  double low;
  double high;
};

/// The range of a measure in doublings. A few images show only part of it, so it grows by a share of itself.
Doublings widenedRange(std::span<const FrameLook> good, double leeway, double (*measure)(const FrameLook&)) {
  const auto [least, most] = std::ranges::minmax(good, {}, measure);
  const double margin = leeway + (measure(most) - measure(least)) * 4 / double(good.size());
  return {measure(least) - margin, measure(most) + margin};
}

}  // namespace

FrameLook lookOf(const Picture& part, cv::Size frame, double detail) {
  constexpr double kWhite = 249.5;
  const cv::Mat& grey = part.frames.front();
  const auto shareOf = [&](const cv::Mat& pixels) { return cv::mean(pixels, part.mask)[0] / 255; };
  const double mean = cv::mean(grey, part.mask)[0];
  const double brighter = cv::mean(grey, intersectMasks(grey >= mean, part.mask))[0];
  return {frame, std::max(0.0, (mean - part.black) / part.step), shareOf(grey > part.black + kWhite * part.step),
          shareOf(grey < std::lerp(part.black, brighter, 1.0 / 3)), detail};
}

FrameLimits::FrameLimits(std::span<const FrameLook> good) {
  const Doublings width = widenedRange(good, kSizeLeeway, [](const auto& one) { return std::log2(one.size.width); });
  const Doublings height = widenedRange(good, kSizeLeeway, [](const auto& one) { return std::log2(one.size.height); });
  const auto [narrowest, widest] = std::ranges::minmax(good, {}, [](const auto& one) { return one.size.width; });
  const auto [lowest, highest] = std::ranges::minmax(good, {}, [](const auto& one) { return one.size.height; });
  goodSizes_ = {narrowest.size.width, lowest.size.height, widest.size.width, highest.size.height};
  smallest_ = {std::exp2(width.low), std::exp2(height.low)};
  largest_ = {std::exp2(width.high), std::exp2(height.high)};
  const Doublings light =
      widenedRange(good, kExposureLeeway, [](const auto& one) { return std::log2(one.brightness + 1); });
  darkest_ = std::exp2(light.low) - 1;
  brightest_ = std::exp2(light.high) - 1;
  mostSaturated_ = std::lerp(std::ranges::max(good, {}, &FrameLook::saturated).saturated, 1.0, 0.35);
  mostShadowed_ = std::lerp(std::ranges::max(good, {}, &FrameLook::shadowed).shadowed, 1.0, 0.3);
  leastDetail_ = widenedRange(good, kDetailLeeway, [](const auto& one) { return one.detail; }).low;
}

FrameLimits FrameLimits::ofDetail(double leastGood) {
  FrameLimits limits;
  limits.leastDetail_ = leastGood - kDetailLeeway;
  return limits;
}

std::string FrameLimits::faultOf(const FrameLook& look) const {
  const auto [width, height] = look.size;
  if (width < smallest_.width || height < smallest_.height || width > largest_.width || height > largest_.height) {
    return fmt::format("Its size is {}×{} pixels, and the limits are {:.0f}×{:.0f} and {:.0f}×{:.0f}.", width, height,
                       std::ceil(smallest_.width), std::ceil(smallest_.height), std::floor(largest_.width),
                       std::floor(largest_.height));
  }
  if (look.saturated > mostSaturated_) {
    return fmt::format("It is saturated: {} of it is white, and the limit is {}.", percentText(look.saturated),
                       percentText(mostSaturated_));
  }
  if (const bool dark = look.brightness < darkest_; dark || look.brightness > brightest_) {
    return fmt::format("It is too {}: its mean level is {:.1f} of 255, and the limit is {:.1f}.",
                       dark ? "dark" : "bright", look.brightness, dark ? darkest_ : brightest_);
  }
  if (look.shadowed > mostShadowed_) {
    return fmt::format("It is partly covered or unlit: {} of it is dark, and the limit is {}.",
                       percentText(look.shadowed), percentText(mostShadowed_));
  }
  if (look.detail >= leastDetail_) return {};
  return fmt::format("It is blurred or blank: its fine detail is {} of the limit.",
                     percentText(std::exp2(look.detail - leastDetail_)));
}

nlohmann::json FrameLimits::save() const {
  return {{"width", {smallest_.width, largest_.width}},
          {"height", {smallest_.height, largest_.height}},
          {"good_sizes", goodSizes_},
          {"brightness", {darkest_, brightest_}},
          {"saturated", mostSaturated_},
          {"shadowed", mostShadowed_},
          {"detail", leastDetail_}};
}

FrameLimits FrameLimits::restore(const nlohmann::json& saved) {
  FrameLimits limits;
  limits.smallest_ = {saved.at("width").at(0), saved.at("height").at(0)};
  limits.largest_ = {saved.at("width").at(1), saved.at("height").at(1)};
  limits.goodSizes_ = saved.value("good_sizes", limits.goodSizes_);
  limits.darkest_ = saved.at("brightness").at(0);
  limits.brightest_ = saved.at("brightness").at(1);
  limits.mostSaturated_ = saved.at("saturated");
  limits.mostShadowed_ = saved.at("shadowed");
  limits.leastDetail_ = saved.at("detail");
  return limits;
}

}  // namespace lbpw
