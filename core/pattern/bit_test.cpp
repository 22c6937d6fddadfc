#include "core/pattern/bit_test.hpp"

#include <algorithm>

#include "core/base/lists.hpp"

namespace lbpw {

BitTests testsOn(const Ring& ring, BitRule rule, double threshold) {
  return mapped(ring, [&](const Probe& probe) { return BitTest{probe, rule, threshold}; });
}

Neighbourhood reachOf(std::span<const BitTest> tests) {
  Neighbourhood reach{0, 0};
  for (const BitTest& test : tests) {
    const Neighbourhood own = marginOf({{test.probe}});
    reach.radius = std::max(reach.radius, own.radius + test.plane.scale - 1);
    reach.timeRadius = std::max(reach.timeRadius, own.timeRadius);
    reach.colour = reach.colour || test.plane.channel != Channel::Grey;
  }
  return reach;
}

}  // namespace lbpw
