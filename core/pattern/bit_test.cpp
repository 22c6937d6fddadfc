#include "core/pattern/bit_test.hpp"

#include <cmath>
#include <numbers>

#include "core/base/lists.hpp"

namespace lbpw {
namespace {

/// Folded into the first quadrant in integers, where rounding cannot upset the symmetry.
double cosineOfTurn(int part, int parts) {
  part = std::abs(part) % parts;
  part = std::min(part, parts - part);
  if (4 * part == parts) return 0;
  const bool negative = 4 * part > parts;
  const double halfTurns = double(negative ? parts - 2 * part : 2 * part) / parts;
  return std::cos(std::numbers::pi * halfTurns) * (negative ? -1 : 1);
}

/// The two pixels on either side of a coordinate.
struct Straddle {
  int inner = 0;
  int outer = 0;
  double outerShare = 0;
};

double roundedToWeight(double value) { return std::round(value / Probe::kWeightStep) * Probe::kWeightStep; }

Straddle straddle(double coordinate) {
  const double rounded = roundedToWeight(coordinate);
  const int inner = int(rounded);
  const double share = std::abs(rounded - inner);
  return {inner, share == 0 ? inner : inner + (rounded < 0 ? -1 : 1), share};
}

Probe probeAt(cv::Point2d point, RingPlane plane, int dt) {
  const auto place = [&](int u, int v) {
    if (plane == RingPlane::XY) return Offset{u, v, dt};
    return plane == RingPlane::XT ? Offset{u, 0, v + dt} : Offset{0, u, v + dt};
  };
  const Straddle u = straddle(point.x);
  const Straddle v = straddle(point.y);
  const double far = roundedToWeight(u.outerShare * v.outerShare);
  return {
      {place(u.inner, v.inner), place(u.outer, v.outer), place(u.outer, v.inner), place(u.inner, v.outer)},
      {float(1 - u.outerShare - v.outerShare + far), float(far), float(u.outerShare - far), float(v.outerShare - far)}};
}

}  // namespace

cv::Point2d direction(int part, int parts) {
  return {cosineOfTurn(part, parts), cosineOfTurn(parts - 4 * part, 4 * parts)};
}

std::vector<cv::Point2d> ellipsePoints(int points, double a, double b, cv::Point2d axis) {
  return mapped(indicesBelow(points), [&](int p) {
    const cv::Point2d unit = direction(p, points);
    const double along = a * unit.x;
    const double across = b * unit.y;
    return cv::Point2d(along * axis.x - across * axis.y, along * axis.y + across * axis.x);
  });
}

Ring ringThrough(const std::vector<cv::Point2d>& points, RingPlane plane, int dt) {
  return mapped(points, [&](cv::Point2d point) { return probeAt(point, plane, dt); });
}

Ring ringOf(const Structure& structure) {
  return mapped(structure, [](const Neighbour& at) { return probeAt(cv::Point(at.dx, at.dy), RingPlane::XY, at.dt); });
}

Ring circle(int points, double radius) { return ringThrough(ellipsePoints(points, radius, -radius)); }

Neighbourhood marginOf(const std::vector<Ring>& rings) {
  Neighbourhood margin{0, 0};
  for (const Ring& ring : rings) {
    for (const Probe& probe : ring) {
      for (const Offset& pixel : probe.pixels) {
        margin.radius = std::max({margin.radius, std::abs(pixel.dx), std::abs(pixel.dy)});
        margin.timeRadius = std::max(margin.timeRadius, std::abs(pixel.dt));
      }
    }
  }
  return margin;
}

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
