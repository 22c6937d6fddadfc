#include "core/analysis/size_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/lists.hpp"

namespace lbpw {

double SizeDistribution::byNumber(double share) const {
  const double place = share * double(diameters.size() - 1);
  return std::lerp(diameters.at(std::size_t(place)), diameters.at(std::size_t(std::ceil(place))),
                   place - std::floor(place));
}

double SizeDistribution::byArea(double share) const {
  const auto sizeOf = [&](double diameter) { return diameter * diameter * (solid ? diameter : 1); };
  double left = share * totalOf(mapped(diameters, sizeOf));
  for (const double diameter : diameters) {
    left -= sizeOf(diameter);
    if (left <= 0) return diameter;
  }
  return byNumber(1);
}

std::vector<SizeDistribution> sizeDistributions(std::span<const Prediction> predictions) {
  const auto calibrated = std::ranges::find_if(predictions, &PixelSize::known, &Prediction::pixelSize);
  std::map<std::tuple<int, std::string, bool>, SizeDistribution> found;
  for (const Prediction& one : predictions) {
    const std::string& unit = (one.pixelSize.known() ? *calibrated : one).pixelSize.unit;
    const double factor = metresIn(one.pixelSize.unit).value_or(1) / metresIn(unit).value_or(1);
    for (const MeasuredObject& object : one.objects) {
      SizeDistribution& sizes =
          found
              .try_emplace({object.label, unit, object.isSolid()},
                           SizeDistribution{.label = object.label, .unit = unit, .solid = object.isSolid()})
              .first->second;
      if (object.touchesBorder)
        ++sizes.atBorder;
      else
        sizes.diameters.push_back(factor * object.equivalentDiameter);
    }
  }
  std::vector<SizeDistribution> all;
  all.reserve(found.size());
  for (auto& [key, sizes] : found) std::ranges::sort(all.emplace_back(std::move(sizes)).diameters);
  return all;
}

}  // namespace lbpw
