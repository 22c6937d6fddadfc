#include <algorithm>

#include "app/lbpw/output/result_output.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/result.hpp"
#include "core/evaluation/significance.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/task.hpp"

namespace lbpw::cli {
namespace {

Json sharesOrNulls(const std::vector<std::optional<double>>& shares) {
  Json list = Json::array();
  for (const std::optional<double>& share : shares) list.push_back(valueOrNull(share));
  return list;
}

void addClassifying(const MethodResult& method, const Dataset& dataset, int rank, Json& json) {
  json.update({{"interval", json.at("accuracy_interval")},
               {"trial_accuracies", method.trialValues},
               {"balanced_accuracy", method.balancedAccuracy},
               {"confusion", method.confusion},
               {"recall", sharesOrNulls(method.recall)},
               {"precision", sharesOrNulls(method.precision)},
               {"f1", sharesOrNulls(method.f1)},
               {"macro_f1", method.macroF1},
               {"kappa", method.kappa}});
  for (int label = 0; label < int(dataset.classes.size()); ++label) {
    const DetectionCurve curve = classCurve(dataset, method, label);
    json["auroc"].push_back(curve.points.empty() ? Json() : Json(curve.areaUnderRoc));
    json["average_precision"].push_back(curve.points.empty() ? Json() : Json(curve.averagePrecision));
  }
  for (const TrialResult& trial : method.trials) {
    if (trial.learned.bank) json["trial_banks"].push_back(Json(trial.learned).at("bank"));
  }
  if (rank > 1) {
    const std::size_t count = std::min(std::size_t(rank), method.rankAccuracies.size());
    json["rank_accuracies"] = std::vector(method.rankAccuracies.begin(), method.rankAccuracies.begin() + count);
  }
}

void addSegmenting(const MethodResult& method, const Dataset& dataset, Json& json) {
  json.update({{"iou", sharesOrNulls(method.iou)}, {"confusion", method.confusion}});
  for (const TrialResult& trial : method.trials) {
    json["plans"].push_back(trial.model->at("plan"));
    for (const Outcome& one : trial.outcomes) {
      json["images"].push_back({{"path", dataset.samples[one.sample].path.string()},
                                {"accuracy", valueOrNull(accuracyOf(one.pixels))},
                                {"mean_iou", valueOrNull(meanIouOf(one.pixels))}});
    }
  }
}

void addInspecting(const MethodResult& method, const Dataset& dataset, Json& json) {
  for (const char* key : {"threshold", "good_scores"}) json[key] = method.trials.front().model->at(key);
  for (const auto& [kind, scores, flagged] : scoresByKind(dataset, method))
    json["kinds"].push_back({{"kind", kind}, {"images", scores.size()}, {"flagged", flagged}});
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& one : trial.outcomes) {
      const Sample& sample = dataset.samples[one.sample];
      json["images"].push_back(
          {{"path", sample.path.string()}, {"kind", dataset.classes[sample.label]}, {"score", one.scores.front()}});
    }
  }
}

void addRegressing(const MethodResult& method, Json& json) {
  json.update({{"interval", json.at("mae_interval")}, {"trial_maes", method.trialValues}});
  for (const TrialResult& trial : method.trials) {
    if (trial.learned.bank) json["trial_banks"].push_back(Json(trial.learned).at("bank"));
  }
}

Json methodResultJson(const MethodResult& method, const Dataset& dataset, int rank, bool withTimes) {
  Json json = {{"name", method.name}, {"method", method.name}, {"sd", valueOrNull(method.deviation)}};
  for (const auto& [metric, value, interval] : method.measurements) {
    json[metric->name] = valueOrNull(value);
    if (metric->uncertainty != TaskMetric::Uncertainty::None)
      json[metric->name + "_interval"] = interval ? Json{interval->low, interval->high} : Json();
  }
  for (const TrialResult& trial : method.trials) {
    Json chosen;
    for (const auto& [key, value] : trial.tuned) chosen[key] = settingToJson(value);
    if (!chosen.is_null()) json["tuned"].push_back(chosen);
  }
  if (dataset.task == TaskKind::Classify) addClassifying(method, dataset, rank, json);
  if (dataset.task == TaskKind::Regress) addRegressing(method, json);
  if (dataset.task == TaskKind::Segment) addSegmenting(method, dataset, json);
  if (dataset.task == TaskKind::Inspect) addInspecting(method, dataset, json);
  if (withTimes && dataset.task == TaskKind::Inspect)
    json["seconds_per_image"] = method.testSeconds * double(method.trials.size()) / double(json["images"].size());
  if (withTimes && !method.outside)
    json.update({{"train_seconds", method.trainSeconds}, {"test_seconds", method.testSeconds}});
  return json;
}

Json intervalOrNull(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

/// Of crossed sweeps, each list has a row for each value of the first.
Json sweepResultJson(const SweepResult& result) {
  Json json = result.sweep;
  json["metric"] = taskOf(result.task).metrics.front().name;
  if (result.across) json["across"] = *result.across;
  for (const SweepCurve& curve : result.curves) {
    Json own{{"method", curve.title}};
    for (std::size_t point = 0; point < curve.points.size(); ++point) {
      const auto listOf = [&](const char* key) -> Json& {
        return result.across ? own[key][point / result.across->values.size()] : own[key];
      };
      listOf("scores").push_back(valueOrNull(curve.points[point].score));
      listOf("intervals").push_back(intervalOrNull(curve.points[point].interval));
    }
    own["accuracies"] = result.task == TaskKind::Classify ? Json(own["scores"]) : Json::array();
    json["curves"].push_back(std::move(own));
  }
  return json;
}

}  // namespace

Json resultJson(const ExperimentResult& result, bool withTimes) {
  Json json = {{"classes", result.dataset.classes}, {"samples", result.dataset.samples.size()},
               {"settings", result.experiment},     {"comparisons", Json::array()},
               {"sweeps", Json::array()},           {"published", Json::array()}};
  json["task"] = nameOf(result.dataset.task);
  json["majority_baseline"] = result.dataset.task == TaskKind::Inspect ? Json() : Json(result.majorityBaseline);
  if (result.dataset.task == TaskKind::Regress) {
    json.update({{"classes", Json::array()},
                 {"majority_baseline", nullptr},
                 {"target", result.dataset.classes.front()},
                 {"baseline_mae", baselineError(result)}});
  }
  json["units"] = testedUnits(result);
  if (result.reference && *result.reference < int(result.methods.size()))
    json["reference"] = result.methods[*result.reference].name;
  json["settings"].erase("data");
  json["settings"]["protocol"] = result.protocol;
  for (const MethodResult& method : result.methods) {
    json["methods"].push_back(methodResultJson(method, result.dataset, result.protocol.rank, withTimes));
  }
  for (const Comparison& pair : result.comparisons) {
    json["comparisons"].push_back({{"first", result.methods[pair.first].name},
                                   {"second", result.methods[pair.second].name},
                                   {"difference", pair.difference},
                                   {"interval", intervalOrNull(pair.interval)},
                                   {"test", pair.test},
                                   {"p_value", pair.pValue},
                                   {"adjusted_p_value", pair.adjustedPValue},
                                   {"within_noise", pair.withinNoise},
                                   {"verdict", pair.verdict}});
  }
  for (const SweepResult& sweep : result.sweeps) json["sweeps"].push_back(sweepResultJson(sweep));
  for (const auto& [method, title, accuracy] : publishedFigures(result)) {
    json["published"].push_back({{"method", method}, {"title", title}, {"accuracy", accuracy}});
  }
  return json;
}

}  // namespace lbpw::cli
