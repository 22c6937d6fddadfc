#include "core/features/methods/rbm_trace.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/features/methods/ellipses.hpp"
#include "core/pattern/code_map.hpp"
#include "core/pattern/mapping.hpp"
#include "core/select/rbm.hpp"

namespace lbpw {
namespace {

cv::Point nearestCentre(const Shape& shape, cv::Point pixel, int margin) {
  if (std::min(shape.width, shape.height) <= 2 * margin) {
    throw Error("The ellipses need an image of at least {0}×{0} pixels.", 2 * margin + 1);
  }
  return {std::clamp(pixel.x, margin, shape.width - 1 - margin),
          std::clamp(pixel.y, margin, shape.height - 1 - margin)};
}

}  // namespace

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
