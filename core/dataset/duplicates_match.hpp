#pragma once

#include <Eigen/Core>
#include <complex>

#include "core/image/sketch.hpp"

// Whether two sketches show the same picture.
namespace lbpw {

/// The magnitudes of a sketch's spectrum along rings, as a Fourier series in the angle. A shift or a change of
/// brightness hardly alters them, a turn alters only their phases, and a mirror conjugates them.
struct RingSpectrum {
  static constexpr int kRings = 8;
  static constexpr int kHarmonics = 12;
  using Invariants = Eigen::Matrix<float, kRings * 8, 1>;

  explicit RingSpectrum(const Sketch& sketch);
  RingSpectrum() = default;

  Eigen::Matrix<std::complex<float>, kRings, kHarmonics> harmonics;  ///< From the first on; of norm 1.
  Invariants invariants;                                             ///< Near each other for duplicates.
};

/// Whether `b` is `a` saved again, resized, brightened, mirrored, turned or slightly shifted, or a moment later.
bool areDuplicates(const Sketch& a, const RingSpectrum& ringsOfA, const Sketch& b, const RingSpectrum& ringsOfB);

/// For samples that are named like consecutive frames, of which more may have moved: much more `amongFrames`, where
/// many of their like have proved to be frames.
bool areConsecutiveFrames(const Sketch& a, const Sketch& b, bool amongFrames);

}  // namespace lbpw
