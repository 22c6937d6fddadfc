#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <vector>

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

}  // namespace lbpw
