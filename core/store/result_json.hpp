#pragma once

#include "core/analysis/accuracy_study.hpp"
#include "core/analysis/audit.hpp"
#include "core/evaluation/result.hpp"

// Results as a project keeps them. Reading checks every index.
namespace lbpw {

/// Only the trials are stored; what follows from them is worked out on reading.
void to_json(nlohmann::json& json, const ExperimentResult& result);
void from_json(const nlohmann::json& json, ExperimentResult& result);
void to_json(nlohmann::json& json, const InformationStudy& study);
void from_json(const nlohmann::json& json, InformationStudy& study);
void to_json(nlohmann::json& json, const AccuracyStudy& study);
void from_json(const nlohmann::json& json, AccuracyStudy& study);
/// Of the audit's dataset, only the classes and the suspects are kept.
void to_json(nlohmann::json& json, const LabelAudit& audit);
void from_json(const nlohmann::json& json, LabelAudit& audit);

}  // namespace lbpw
