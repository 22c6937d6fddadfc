#pragma once

#include <span>
#include <vector>

#include "core/pattern/bits_kernel.hpp"
#include "core/pattern/ring.hpp"

namespace lbpw {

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
