#pragma once

#include <optional>

#include "core/image/picture.hpp"

namespace lbpw {

/// What is done to every frame before any descriptor sees it. The bands are chosen first and Tan–Triggs comes last.
struct Preprocessing {
  std::optional<int> shortestSide;  ///< Resize, keeping the aspect.
  std::optional<cv::Size> size;     ///< Resize to exactly this; excludes `shortestSide`.
  bool tanTriggs = false;           ///< Illumination normalisation; it drops the bands.
  std::vector<int> bands;           ///< Those to use, counted from 1; empty for all.
  /// Where black and white lie in samples deeper than 8 bits. Without it the training samples tell.
  std::optional<PixelRange> range;
  /// Files are read as they were for the models of formats 1 to 3, where that differs; see docs/file-kinds.md.
  bool earlierReading = false;
  bool operator==(const Preprocessing&) const = default;

  /// Without resizing and Tan–Triggs.
  Preprocessing readingOnly() const { return {.bands = bands, .range = range, .earlierReading = earlierReading}; }
};

/// Averages areas along an axis that shrinks, and interpolates along one that grows.
cv::Mat resizedPixels(cv::Mat pixels, cv::Size size);

void validate(const Preprocessing& preprocessing);
/// Resizing and Tan–Triggs. A resized pixel counts if most of what it covers does.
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

/// Throws if the amount is out of range.
void validate(const Perturbation& perturbation);
Picture perturb(const Picture& picture, const Perturbation& perturbation, std::uint64_t seed);

}  // namespace lbpw
