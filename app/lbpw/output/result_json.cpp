#include <algorithm>

#include "app/lbpw/output/result_output.hpp"
#include "core/evaluation/class_curves.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/significance.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw::cli {
namespace {

Json sharesOrNulls(const std::vector<std::optional<double>>& shares) {
  Json list = Json::array();
  for (const std::optional<double>& share : shares) list.push_back(share ? Json(*share) : Json());
  return list;
}

Json methodResultJson(const MethodResult& method, const Dataset& dataset, int rank, bool withTimes) {
  Json json = {{"name", method.name},
               {"accuracy", method.accuracy},
               {"interval", {method.interval.low, method.interval.high}},
               {"balanced_accuracy", method.balancedAccuracy},
               {"confusion", method.confusion},
               {"recall", sharesOrNulls(method.recall)},
               {"precision", sharesOrNulls(method.precision)},
               {"f1", sharesOrNulls(method.f1)},
               {"macro_f1", method.macroF1},
               {"kappa", method.kappa},
               {"sd", method.deviation ? Json(*method.deviation) : Json()}};
  for (int label = 0; label < int(dataset.classes.size()); ++label) {
    const DetectionCurve curve = classCurve(dataset, method, label);
    json["auroc"].push_back(curve.points.empty() ? Json() : Json(curve.areaUnderRoc));
    json["average_precision"].push_back(curve.points.empty() ? Json() : Json(curve.averagePrecision));
  }
  for (const TrialResult& trial : method.trials) {
    json["trial_accuracies"].push_back(trial.accuracy);
    if (trial.learned.bank) json["trial_banks"].push_back(Json(trial.learned).at("bank"));
  }
  if (rank > 1) {
    const std::size_t count = std::min(std::size_t(rank), method.rankAccuracies.size());
    json["rank_accuracies"] = std::vector(method.rankAccuracies.begin(), method.rankAccuracies.begin() + count);
  }
  if (withTimes && !method.outside)
    json.update({{"train_seconds", method.trainSeconds}, {"test_seconds", method.testSeconds}});
  return json;
}

Json sweepResultJson(const SweepResult& result) {
  Json json = result.sweep;
  for (const SweepCurve& curve : result.curves) {
    Json intervals = Json::array();
    for (const Interval& interval : curve.intervals) intervals.push_back({interval.low, interval.high});
    json["curves"].push_back({{"method", curve.title}, {"accuracies", curve.accuracies}, {"intervals", intervals}});
  }
  return json;
}

}  // namespace

Json resultJson(const ExperimentResult& result, bool withTimes) {
  Json json = {{"classes", result.dataset.classes}, {"samples", result.dataset.samples.size()},
               {"settings", result.experiment},     {"comparisons", Json::array()},
               {"sweeps", Json::array()},           {"published", Json::array()}};
  json["majority_baseline"] = result.majorityBaseline;
  json["units"] = testedUnits(result);
  json["settings"].erase("data");
  json["settings"]["protocol"] = result.protocol;
  for (const MethodResult& method : result.methods) {
    json["methods"].push_back(methodResultJson(method, result.dataset, result.protocol.rank, withTimes));
  }
  for (const Comparison& pair : result.comparisons) {
    json["comparisons"].push_back({{"first", result.methods[pair.first].name},
                                   {"second", result.methods[pair.second].name},
                                   {"difference", pair.difference},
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
