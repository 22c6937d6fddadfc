#pragma once

#include "core/base/json_arrays.hpp"
#include "core/descriptor/auto/layers.hpp"
#include "core/descriptor/learned_summary_json.hpp"

namespace lbpw {

inline void to_json(nlohmann::json& json, const Layer& layer) { json = {int(layer.channel), layer.shrink}; }

inline void from_json(const nlohmann::json& json, Layer& layer) {
  const auto [channel, shrink] = json.get<std::array<int, 2>>();
  requireConsistent(channel >= 0 && channel < 3 && shrink > 0 && 16 % shrink == 0);
  layer = {Channel(channel), shrink};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerScale, mean, deviation, contrast)

}  // namespace lbpw
