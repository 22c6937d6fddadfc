#include "core/store/result_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/model/settings_json.hpp"

namespace lbpw {

// Static, not in an unnamed namespace, so that argument-dependent lookup finds them.

static void to_json(nlohmann::json& json, const Interval& interval) { json = {interval.low, interval.high}; }

static void from_json(const nlohmann::json& json, Interval& interval) { interval = {json.at(0), json.at(1)}; }

static void to_json(nlohmann::json& json, const TrialResult& trial) {
  static_assert(sizeof(Outcome) == 3 * sizeof(std::int32_t), "Outcomes are stored as they lie in memory.");
  json = {{"outcomes", packArray(trial.outcomes)},
          {"training_samples", trial.trainingSamples},
          {"accuracy", trial.accuracy},
          {"train_seconds", trial.trainSeconds},
          {"test_seconds", trial.testSeconds},
          {"insight", trial.learned}};
}

static void from_json(const nlohmann::json& json, TrialResult& trial) {
  trial = {.trainingSamples = json.at("training_samples"),
           .accuracy = json.at("accuracy"),
           .trainSeconds = json.at("train_seconds"),
           .testSeconds = json.at("test_seconds"),
           .learned = json.at("insight").get<LearnedSummary>()};
  for (const auto& [sample, predicted, rank] : unpackArray<std::array<std::int32_t, 3>>(json.at("outcomes"))) {
    trial.outcomes.push_back({sample, predicted, rank});
  }
  requireConsistent(trial.accuracy >= 0 && trial.accuracy <= 1 && trial.trainingSamples > 0 && !trial.outcomes.empty());
}

static void to_json(nlohmann::json& json, const MethodResult& method) {
  json = {{"name", method.name}, {"title", method.title}, {"trials", method.trials}};
}

static void from_json(const nlohmann::json& json, MethodResult& method) {
  method = {.name = json.at("name"), .title = json.at("title"), .trials = json.at("trials")};
  requireConsistent(!method.trials.empty());
}

static void to_json(nlohmann::json& json, const SweepCurve& curve) {
  json = {{"title", curve.title}, {"accuracies", curve.accuracies}, {"intervals", curve.intervals}};
}

static void from_json(const nlohmann::json& json, SweepCurve& curve) {
  curve = {json.at("title"), json.at("accuracies"), json.at("intervals")};
}

static void to_json(nlohmann::json& json, const SweepResult& result) {
  json = {{"sweep", result.sweep}, {"curves", result.curves}};
}

static void from_json(const nlohmann::json& json, SweepResult& result) {
  result = {json.at("sweep").get<Sweep>(), json.at("curves")};
  for (const SweepCurve& curve : result.curves) {
    requireConsistent(curve.accuracies.size() == result.sweep.values.size() &&
                      curve.intervals.size() == result.sweep.values.size());
  }
}

static void to_json(nlohmann::json& json, const StudyTrial& trial) {
  json = {
      {"neighbours", trial.neighbours}, {"true", trial.trueInformation}, {"mcmi", trial.mcmi}, {"mmcmi", trial.mmcmi}};
}

static void from_json(const nlohmann::json& json, StudyTrial& trial) {
  trial = {json.at("neighbours"), json.at("true"), json.at("mcmi"), json.at("mmcmi")};
}

static void to_json(nlohmann::json& json, const StudyFit& fit) {
  json = {{"interval", fit.interval}, {"mean_gap", fit.meanGap}, {"share_below", fit.shareBelow}};
  putOptional(json, "correlation", fit.correlation);
}

static void from_json(const nlohmann::json& json, StudyFit& fit) {
  fit = {getOptional<double>(json, "correlation"), json.at("interval").get<Interval>(), json.at("mean_gap"),
         json.at("share_below")};
}

/// The paired tests rely on every method having been tested on the same number of samples in the same trials.
static void requireOutcomesInRange(const ExperimentResult& result) {
  const int samples = int(result.dataset.samples.size());
  const int classes = int(result.dataset.classes.size());
  for (const MethodResult& method : result.methods) {
    const std::vector<TrialResult>& first = result.methods.front().trials;
    requireConsistent(method.trials.size() == first.size());
    for (std::size_t trial = 0; trial < first.size(); ++trial) {
      requireConsistent(method.trials[trial].outcomes.size() == first[trial].outcomes.size());
      for (const auto& [sample, predicted, rank] : method.trials[trial].outcomes) {
        requireConsistent(sample >= 0 && sample < samples && predicted >= 0 && predicted < classes);
        requireConsistent(rank >= 1 && rank <= classes);
      }
    }
  }
}

void to_json(nlohmann::json& json, const ExperimentResult& result) {
  json = {{"experiment", result.experiment},
          {"protocol", result.protocol},
          {"dataset", result.dataset},
          {"methods", result.methods},
          {"sweeps", result.sweeps}};
}

void from_json(const nlohmann::json& json, ExperimentResult& result) {
  result = {.experiment = json.at("experiment").get<Experiment>(),
            .protocol = json.at("protocol").get<Protocol>(),
            .dataset = json.at("dataset").get<Dataset>(),
            .methods = json.at("methods"),
            .sweeps = json.at("sweeps")};
  requireOutcomesInRange(result);
  summarise(result);
}

void to_json(nlohmann::json& json, const InformationStudy& study) {
  json = {{"space", study.settings.space},
          {"bits", study.settings.bits},
          {"trials_asked", study.settings.trials},
          {"seed", study.settings.seed},
          {"trials", study.trials},
          {"positive_interaction_share", study.positiveInteractionShare},
          {"mcmi", study.mcmi},
          {"mmcmi", study.mmcmi},
          {"skipped", study.skipped}};
}

void from_json(const nlohmann::json& json, InformationStudy& study) {
  study = {
      .settings = {json.at("space").get<PatternSpace>(), json.at("bits"), json.at("trials_asked"), json.at("seed")},
      .trials = json.at("trials"),
      .positiveInteractionShare = json.at("positive_interaction_share"),
      .mcmi = json.at("mcmi").get<StudyFit>(),
      .mmcmi = json.at("mmcmi").get<StudyFit>(),
      .skipped = json.at("skipped")};
  for (const StudyTrial& trial : study.trials) {
    for (const Neighbour& offset : trial.neighbours) study.settings.space.neighbourhood.indexOf(offset);
  }
}

}  // namespace lbpw
