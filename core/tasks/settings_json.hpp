#pragma once

#include "core/dataset/dataset_json.hpp"
#include "core/tasks/experiment.hpp"

// The one spelling of settings in presets, projects and models. Enumerations are stored by name.
namespace lbpw {

/// "auto", "folds", "repeats", "leave-group-out", "given", "halves" or "repeated-folds".
std::string nameOf(Protocol::Kind kind);
Protocol::Kind parseProtocolKind(std::string_view name);

/// A swept or tuned value: a number if it is one, and else text.
nlohmann::json settingToJson(const std::string& value);

void to_json(nlohmann::json& json, const Protocol& value);
void from_json(const nlohmann::json& json, Protocol& value);
void to_json(nlohmann::json& json, const Sweep& value);
void from_json(const nlohmann::json& json, Sweep& value);
void to_json(nlohmann::json& json, const Experiment& experiment);
void from_json(const nlohmann::json& json, Experiment& experiment);

}  // namespace lbpw
