#pragma once

#include "core/dataset/dataset.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

void to_json(nlohmann::json& json, const Spacing& spacing);
void from_json(const nlohmann::json& json, Spacing& spacing);
void to_json(nlohmann::json& json, const VoxelGrid& value);
void from_json(const nlohmann::json& json, VoxelGrid& value);
void to_json(nlohmann::json& json, const DataSource& value);
void from_json(const nlohmann::json& json, DataSource& value);
nlohmann::json preprocessingToJson(const Preprocessing& preprocessing);
Preprocessing preprocessingFromJson(const nlohmann::json& json);
nlohmann::json whiteLevelToJson(const WhiteLevel& white);
WhiteLevel whiteLevelFromJson(const nlohmann::json& json);
void to_json(nlohmann::json& json, const SkippedFile& value);
void from_json(const nlohmann::json& json, SkippedFile& value);
void to_json(nlohmann::json& json, const Dataset& dataset);
void from_json(const nlohmann::json& json, Dataset& dataset);

}  // namespace lbpw
