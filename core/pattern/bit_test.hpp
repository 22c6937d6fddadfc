#pragma once

#include <array>
#include <opencv2/core.hpp>

#include "core/pattern/bits_kernel.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// A pixel's place relative to the centre: x right, y down, t forward.
struct Offset {
  int dx = 0;
  int dy = 0;
  int dt = 0;
};

/// A point between pixels, as a bilinear blend. The weights are multiples of 2⁻¹⁶ that sum to exactly 1, and mirroring
/// or turning the point by 90° only permutes them. So blends are exact, and ties fall the same way in every direction.
struct Probe {
  static constexpr float kWeightStep = 0x1p-16F;
  std::array<Offset, 4> pixels;  ///< One diagonal of the cell, from its corner nearest the centre, then the other.
  std::array<float, 4> weights{1, 0, 0, 0};

  bool isOnPixel() const { return weights[0] == 1; }
};

/// The probes of one code; the k-th is bit k.
using Ring = std::vector<Probe>;

/// The plane of a clip in which a ring lies.
enum class RingPlane { XY, XT, YT };

/// The unit vector at `part / parts` of a full turn. Directions that mirror each other do so to the last bit.
cv::Point2d direction(int part, int parts);
/// Point p is (a cos 2πp/P, b sin 2πp/P), turned towards the unit vector `axis`.
std::vector<cv::Point2d> ellipsePoints(int points, double a, double b, cv::Point2d axis = {1, 0});

/// `dt` moves the ring along time.
Ring ringThrough(const std::vector<cv::Point2d>& points, RingPlane plane = RingPlane::XY, int dt = 0);
Ring ringOf(const Structure& structure);
/// Point p is (R cos 2πp/P, −R sin 2πp/P): anticlockwise from the right, as in Ojala et al. and scikit-image.
Ring circle(int points, double radius);

/// How far from a centre the probes read.
Neighbourhood marginOf(const std::vector<Ring>& rings);

/// One channel of a picture at one smoothing. Scale 2 is filtered by [1 2 1] / 4 along both axes; scale 4 again, with
/// its taps two pixels apart.
struct Plane {
  Channel channel = Channel::Grey;
  int scale = 1;

  bool operator==(const Plane&) const = default;
};

/// One bit of a code: a point of a plane, compared with the centre of that plane. The default is LBP's d ≥ 0.
struct BitTest {
  Probe probe;
  BitRule rule = BitRule::NotBelow;
  double threshold = 0;  ///< On the 0–255 scale.
  Plane plane;
};

/// What the engine runs; the k-th test is bit k of a code of at most 32 bits.
using BitTests = std::vector<BitTest>;

/// The same test at each point of a ring.
BitTests testsOn(const Ring& ring, BitRule rule = BitRule::NotBelow, double threshold = 0);

/// How far from a centre the tests read, their smoothing included, and whether they read colour.
Neighbourhood reachOf(std::span<const BitTest> tests);

}  // namespace lbpw
