#pragma once

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/features/auto/layers.hpp"
#include "core/features/learned_summary_json.hpp"

namespace lbpw {

inline void to_json(nlohmann::json& json, const Layer& layer) {
  json = {int(layer.channel), layer.shrink, layer.firstBand, layer.bands};
}

inline void from_json(const nlohmann::json& json, Layer& layer) {
  auto numbers = json.get<std::vector<int>>();
  numbers.resize(4);
  requireConsistent(std::ranges::all_of(numbers, [](int number) { return number >= 0 && number <= CV_CN_MAX; }) &&
                    numbers[0] < 3 && numbers[1] > 0 && 16 % numbers[1] == 0);
  layer = {Channel(numbers[0]), numbers[1], numbers[2], numbers[3]};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerScale, mean, deviation, contrast)

}  // namespace lbpw
