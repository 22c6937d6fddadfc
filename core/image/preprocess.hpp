#pragma once

#include <cstdint>
#include <optional>

#include "core/image/picture.hpp"

namespace lbpw {

/// What is done to every frame before any descriptor sees it, in this order.
struct Preprocessing {
  std::optional<int> shortestSide;  ///< Resize, keeping the aspect.
  std::optional<cv::Size> size;     ///< Resize to exactly this; excludes `shortestSide`.
  bool tanTriggs = false;           ///< Illumination normalisation; it drops the colour.
  bool operator==(const Preprocessing&) const = default;
};

void validate(const Preprocessing& preprocessing);
Picture preprocess(const Picture& picture, const Preprocessing& preprocessing);

/// Harm done to test samples, before preprocessing, to measure robustness.
struct Perturbation {
  enum class Kind {
    Rotation,  ///< `amount` degrees, cropped so that no pixel is invented.
    Noise,     ///< Gaussian, `amount` levels of the 0–255 scale.
    Blur,      ///< Gaussian, σ of `amount` pixels.
    Gamma,     ///< Levels raised to the power `amount`.
  };
  Kind kind = Kind::Rotation;
  double amount = 0;
};

Picture perturb(const Picture& picture, const Perturbation& perturbation, std::uint64_t seed);

}  // namespace lbpw
