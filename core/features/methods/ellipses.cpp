#include "core/features/methods/ellipses.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/pattern/code_map.hpp"
#include "core/pattern/mapping.hpp"

namespace lbpw {
namespace {

using Encoding = EllipseSampling::Encoding;

constexpr int kMostEllipsePoints = 16;
constexpr int kMostEllipses = 32;
constexpr double kLongestSemiAxis = 64;

/// The block-wise circular shift (eq. 3): the least of the cascade's right rotations by whole blocks.
template <class Cascade>
Cascade leastBlockShift(Cascade cascade, int points, int blocks) {
  Cascade least = cascade;
  for (int shift = 1; shift < blocks; ++shift) {
    cascade = cascade >> points | (cascade & allOnes(points)) << (blocks - 1) * points;
    least = std::min(least, cascade);
  }
  return least;
}

cv::Point nearestCentre(const Shape& shape, cv::Point pixel, int margin) {
  if (std::min(shape.width, shape.height) <= 2 * margin) {
    throw Error("The ellipses need an image of at least {0}×{0} pixels.", 2 * margin + 1);
  }
  return {std::clamp(pixel.x, margin, shape.width - 1 - margin),
          std::clamp(pixel.y, margin, shape.height - 1 - margin)};
}

}  // namespace

std::vector<Parameter> ellipseParameters() {
  return {Parameter::integer("p", "Points", 8, 2, kMostEllipsePoints, "Points on each ellipse."),
          Parameter::real("a", "Semi-major axis", 5, 0.5, kLongestSemiAxis, "In pixels."),
          Parameter::real("b", "Semi-minor axis", 1, 0.5, kLongestSemiAxis, "In pixels; at most a."),
          Parameter::integer("n", "Ellipses", 8, 1, kMostEllipses, "Orientations of the ellipse.")};
}

Parameter encodingParameter() {
  Parameter encoding = Parameter::choice(
      "encoding", "Within-block encoding", {"ri", "rri", "origin"},
      "Each ellipse's pattern becomes the least of its rotations (ri) or of its reflections and half turn (rri), or "
      "stays as it is, with the ellipses spread over a full turn (origin).");
  encoding.fallback = "rri";
  return encoding;
}

EllipseSampling ellipseSamplingOf(const Arguments& arguments) {
  EllipseSampling sampling{arguments.integer("p"), arguments.real("a"), arguments.real("b"), arguments.integer("n")};
  if (arguments.values().contains("encoding")) {
    sampling.encoding = Encoding(indexOfName(encodingParameter().choices, arguments.text("encoding"), "encoding"));
  }
  return sampling;
}

void validate(const EllipseSampling& sampling) {
  if (sampling.points < 2 || sampling.points > kMostEllipsePoints || sampling.ellipses < 1 ||
      sampling.ellipses > kMostEllipses || !(sampling.b > 0 && sampling.a <= kLongestSemiAxis)) {
    throw Error("The number or size of the ellipses is out of range.");
  }
  if (sampling.b > sampling.a) {
    throw Error("The semi-minor axis b ({}) is longer than the semi-major axis a ({}).", sampling.b, sampling.a);
  }
  const bool usesHalfTurn =
      sampling.encoding == Encoding::Rri || (sampling.encoding == Encoding::Ri && sampling.ellipses > 1);
  if (usesHalfTurn && sampling.points % 2 != 0) {
    throw Error("p must be even: half a turn does not bring {} points back onto themselves.", sampling.points);
  }
}

std::vector<std::vector<cv::Point2d>> samplingPoints(const EllipseSampling& sampling) {
  const int stepsInTurn = sampling.ellipses * (sampling.encoding == Encoding::Origin ? 1 : 2);
  return mapped(indicesBelow(sampling.ellipses), [&](int n) {
    return ellipsePoints(sampling.points, sampling.a, sampling.b, direction(n, stepsInTurn));
  });
}

std::vector<Ring> ellipseRings(const EllipseSampling& sampling) {
  validate(sampling);
  return mapped(samplingPoints(sampling), [](const std::vector<cv::Point2d>& points) { return ringThrough(points); });
}

int samplingMargin(const EllipseSampling& sampling) { return marginOf(ellipseRings(sampling)).radius; }

EllipseEncoder::EllipseEncoder(const EllipseSampling& sampling)
    : points_(sampling.points), rings_(ellipseRings(sampling)), encodings_(1U << points_) {
  if (points_ * sampling.ellipses > kMostVisibleUnits) {
    throw Error("{} ellipses of {} points make {} visible units; p × n can be at most {}.", sampling.ellipses, points_,
                points_ * sampling.ellipses, kMostVisibleUnits);
  }
  for (const Ring& ring : rings_) tests_.push_back(testsOn(ring));
  std::iota(encodings_.begin(), encodings_.end(), 0);
  if (sampling.encoding == Encoding::Ri) toLeastRotations(encodings_, points_);
  if (sampling.encoding == Encoding::Rri) {
    for (std::uint32_t& code : encodings_) code = leastReflection(code, points_);
  }
}

VisibleState EllipseEncoder::visibleAt(const Picture& picture, cv::Point centre) const {
  VisibleState cascade = 0;
  for (std::size_t n = 0; n < rings_.size(); ++n) {
    cascade |= VisibleState{encoded(codeAt(picture, centre, tests_[n]))} << n * points_;
  }
  return leastBlockShift(cascade, points_, int(rings_.size()));
}

std::vector<VisibleState> EllipseEncoder::visibleIn(Tile& tile) const {
  return points_ * rings_.size() <= 64 ? shiftedCascades<std::uint64_t>(tile) : shiftedCascades<VisibleState>(tile);
}

template <class Cascade>
std::vector<VisibleState> EllipseEncoder::shiftedCascades(Tile& tile) const {
  std::vector<Cascade> cascades(tile.centres().area());
  for (std::size_t n = 0; n < rings_.size(); ++n) {
    const std::vector<std::uint32_t> patterns = tile.codes(tests_[n]);
    const std::size_t place = n * points_;
    for (std::size_t at = 0; at < cascades.size(); ++at) cascades[at] |= Cascade{encoded(patterns[at])} << place;
  }
  std::vector<VisibleState> visible(cascades.size());
  std::ranges::transform(cascades, visible.begin(),
                         [&](Cascade cascade) { return leastBlockShift(cascade, points_, int(rings_.size())); });
  return visible;
}

PixelTrace tracePixel(const Picture& picture, cv::Point pixel, const RbmSummary& rbm) {
  const EllipseEncoder encoder(rbm.sampling);
  const int points = rbm.sampling.points;
  PixelTrace trace{nearestCentre(picture.shape(), pixel, marginOf(encoder.rings()).radius)};
  const auto levelAt = [&](const Probe& probe) {
    return (sampleAt(picture.frames.front(), trace.pixel, probe) - picture.black) / picture.step;
  };
  trace.centre = levelAt({});

  const VisibleState visible = encoder.visibleAt(picture, trace.pixel);
  for (const Ring& ring : encoder.rings()) {
    std::ranges::transform(ring, std::back_inserter(trace.samples.emplace_back()), levelAt);
    trace.patterns.push_back(codeAt(picture, trace.pixel, testsOn(ring)));
    trace.encoded.push_back(encoder.encoded(trace.patterns.back()));
    trace.shifted.push_back(std::uint32_t(visible >> trace.shifted.size() * points) & allOnes(points));
  }
  for (std::vector<std::uint32_t> blocks = trace.encoded; blocks != trace.shifted; ++trace.shift) {
    std::rotate(blocks.begin(), blocks.begin() + 1, blocks.end());
  }

  const HiddenLayer layer(rbm.weights, rbm.hiddenBiases, points * rbm.sampling.ellipses);
  const HiddenLayer::Inputs inputs = layer.inputs(visible);
  trace.hiddenProbabilities = layer.probabilities(inputs);
  trace.mostProbableState = layer.mostProbableState(inputs);
  return trace;
}

}  // namespace lbpw
