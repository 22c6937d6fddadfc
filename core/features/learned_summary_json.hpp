#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/features/learned_summary.hpp"

namespace lbpw {

void to_json(nlohmann::json& json, const Neighbour& neighbour);
void from_json(const nlohmann::json& json, Neighbour& neighbour);
void to_json(nlohmann::json& json, const PatternSpace& space);
void from_json(const nlohmann::json& json, PatternSpace& space);
void to_json(nlohmann::json& json, const StructureSet& set);
void from_json(const nlohmann::json& json, StructureSet& set);
void to_json(nlohmann::json& json, const LearnedSummary& value);
void from_json(const nlohmann::json& json, LearnedSummary& value);

}  // namespace lbpw
