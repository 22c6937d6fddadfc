#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/dataset/dataset.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

nlohmann::json sourceToJson(const DataSource& data);
DataSource sourceFromJson(const nlohmann::json& json);
nlohmann::json preprocessingToJson(const Preprocessing& preprocessing);
Preprocessing preprocessingFromJson(const nlohmann::json& json);
nlohmann::json whiteLevelToJson(const WhiteLevel& white);
WhiteLevel whiteLevelFromJson(const nlohmann::json& json);
void to_json(nlohmann::json& json, const SkippedFile& file);
void from_json(const nlohmann::json& json, SkippedFile& file);
void to_json(nlohmann::json& json, const Dataset& dataset);
void from_json(const nlohmann::json& json, Dataset& dataset);

}  // namespace lbpw
