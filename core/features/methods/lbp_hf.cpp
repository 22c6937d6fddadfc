#include <cmath>

#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

/// Magnitudes are kept as counts, in this many steps to a centre.
constexpr std::uint64_t kFourierSteps = 1 << 20;

/// |Σ h(k) e^(−2πi uk/P)|, from the autocorrelation of h: whole numbers that a rotation leaves exactly as they are.
double fourierMagnitude(std::span<const std::uint64_t> rotations, int frequency) {
  const int points = int(rotations.size());
  double power = 0;
  for (int lag = 0; lag < points; ++lag) {
    std::uint64_t correlation = 0;
    for (int k = 0; k < points; ++k) correlation += rotations[k] * rotations[(k + lag) % points];
    power += double(correlation) * direction(frequency * lag, points).x;
  }
  return std::sqrt(std::max(power, 0.0));
}

/// For 1 … P − 1 ones, the magnitudes of frequencies 0 … P/2; then the bins of no ones, all ones and the rest.
CodeCounts fourierFeatures(const CodeCounts& uniform, int points) {
  const std::span counts(uniform.counts);
  CodeCounts features{.total = uniform.total * kFourierSteps};
  for (int ones = 1; ones < points; ++ones) {
    for (int frequency = 0; frequency <= points / 2; ++frequency) {
      const double magnitude = fourierMagnitude(counts.subspan(1 + (ones - 1) * points, points), frequency);
      features.counts.push_back(std::llround(magnitude * kFourierSteps));
    }
  }
  for (const std::uint64_t count : {counts.front(), counts[counts.size() - 2], counts.back()}) {
    features.counts.push_back(count * kFourierSteps);
  }
  return features;
}

HistogramPass fourierPass(const Ring& ring) {
  const int points = int(ring.size());
  return transformed(mappedCodePass({ring}, Mapping::U2), (points - 1) * (points / 2 + 1) + 3,
                     [points](const CodeCounts& uniform) { return fourierFeatures(uniform, points); });
}

}  // namespace

Method lbpHfMethod() {
  return pooledMethod({.name = "lbp-hf",
                       .title = "LBP-HF",
                       .summary = "Fourier magnitudes of the histogram of uniform patterns (Ahonen et al.).",
                       .family = Method::Family::RotationInvariant,
                       .parameters = circleParameters()},
                      passPerCircle(fourierPass));
}

}  // namespace lbpw
