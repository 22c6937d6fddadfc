#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

/// From bit 0: the earlier frame's centre, the circles of the earlier, the present and the later frame, and the later
/// frame's centre.
std::vector<HistogramPass> helixPasses(const Arguments& arguments) {
  const int interval = arguments.integer("rt");
  const std::vector<cv::Point2d> points =
      ellipsePoints(arguments.integer("p"), arguments.real("r"), -arguments.real("r"));
  Ring helix;
  for (const Ring& part :
       {ringOf({{0, 0, -interval}}), ringThrough(points, RingPlane::XY, -interval), ringThrough(points),
        ringThrough(points, RingPlane::XY, interval), ringOf({{0, 0, interval}})}) {
    helix.insert(helix.end(), part.begin(), part.end());
  }
  return {mappedCodePass({helix}, Mapping::Plain)};
}

}  // namespace

Method vlbpMethod() {
  return pooledMethod(
      {.name = "vlbp",
       .title = "VLBP",
       .summary = "One pattern over circles in three frames of a clip (Zhao and Pietikäinen).",
       .forImages = false,
       .forClips = true,
       .parameters = {Parameter::integer("p", "Points", 4, 2, 7, "Points in each frame; a code has 3p + 2 bits."),
                      Parameter::real("r", "Radius", 1, 0.5, 16, "In pixels."),
                      Parameter::integer("rt", "Frame interval", 1, 1, 8, "From the present frame to the other two.")}},
      helixPasses);
}

}  // namespace lbpw
