#include "core/base/lists.hpp"
#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

/// `points` in the plane XY, and in XT and YT with their y stretched by `timeScale` to become time.
HistogramPass orthogonalPlanePass(std::vector<cv::Point2d> points, double timeScale, Mapping mapping) {
  const Ring inSpace = ringThrough(points);
  for (cv::Point2d& point : points) point.y *= timeScale;
  return mappedCodePass({inSpace, ringThrough(points, RingPlane::XT), ringThrough(points, RingPlane::YT)}, mapping);
}

std::vector<HistogramPass> lbpTopPasses(const Arguments& arguments) {
  const Mapping mapping = parseMapping(arguments.text("mapping"));
  const int timeRadius = arguments.integer("rt");
  if (samplesTheSquare(arguments)) {
    const auto square = mapped(squareRing(), [](const Neighbour& offset) { return cv::Point2d(offset.dx, offset.dy); });
    return {orthogonalPlanePass(square, timeRadius, mapping)};
  }
  return mapped(circlesOf(arguments), [&](const Circle& one) {
    return orthogonalPlanePass(ellipsePoints(one.points, one.radius, -one.radius), timeRadius / one.radius, mapping);
  });
}

}  // namespace

Method lbpTopMethod() {
  std::vector<Parameter> parameters = squareOrCircleParameters();
  parameters.insert(parameters.end(),
                    {Parameter::integer("rt", "Radius in time", 1, 1, 8, "In frames."), mappingParameter()});
  return pooledMethod(
      {.name = "lbp-top",
       .title = "LBP-TOP",
       .summary = "A histogram of patterns in each of a clip's planes XY, XT and YT (Zhao and Pietikäinen).",
       .forImages = false,
       .forClips = true,
       .parameters = parameters},
      lbpTopPasses);
}

}  // namespace lbpw
