#include "core/tasks/prediction.hpp"

#include <algorithm>

namespace lbpw {

std::vector<Prediction> timePointsOf(std::span<const Prediction> predictions) {
  std::vector<Prediction> points;
  for (const Prediction& one : predictions) {
    if (one.areasOverTime.empty()) points.push_back({.path = one.path, .areas = one.areas, .geometry = one.geometry});
    for (int time = 0; const std::vector<std::int64_t>& areas : one.areasOverTime)
      points.push_back({.path = one.path, .frames = FrameSpan{time++}, .areas = areas, .geometry = one.geometry});
  }
  return points;
}

ObjectColumns objectColumnsOf(std::span<const Prediction> predictions) {
  const auto solids = std::ranges::count_if(predictions, &Geometry::isVolume, &Prediction::geometry);
  return {objectMeasures(solids == 0 || solids<std::ssize(predictions), solids> 0), solids > 0,
          std::ranges::any_of(predictions, [](const Prediction& one) { return one.geometry.times > 1; })};
}

}  // namespace lbpw
