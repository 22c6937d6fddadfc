#include "core/store/result_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/base/lists.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/sweeps.hpp"

namespace lbpw {

// Static, not in an unnamed namespace, so that argument-dependent lookup finds them.

static void to_json(nlohmann::json& json, const Interval& interval) { json = {interval.low, interval.high}; }

static void from_json(const nlohmann::json& json, Interval& interval) { interval = {json.at(0), json.at(1)}; }

static void to_json(nlohmann::json& json, const TrialResult& trial) {
  std::vector<std::int32_t> outcomes;
  std::vector<float> scores;
  for (const Outcome& outcome : trial.outcomes) {
    outcomes.insert(outcomes.end(), {outcome.sample, outcome.predicted, outcome.rank});
    scores.insert(scores.end(), outcome.scores.begin(), outcome.scores.end());
  }
  json = {{"outcomes", packArray(outcomes)},           {"scores", packArray(scores)},
          {"training_samples", trial.trainingSamples}, {"train_seconds", trial.trainSeconds},
          {"test_seconds", trial.testSeconds},         {"insight", trial.learned}};
  if (!trial.tuned.empty()) json["tuned"] = trial.tuned;
  if (!trial.warnings.empty()) json["warnings"] = trial.warnings;
  if (!trial.model) return;
  json["model"] = *trial.model;
  for (const Outcome& outcome : trial.outcomes) json["pixels"].push_back(packArray(outcome.pixels));
}

static void from_json(const nlohmann::json& json, TrialResult& trial) {
  trial = {.trainingSamples = json.at("training_samples"),
           .trainSeconds = json.at("train_seconds"),
           .testSeconds = json.at("test_seconds"),
           .learned = json.at("insight").get<LearnedSummary>(),
           .warnings = json.value("warnings", std::vector<std::string>()),
           .tuned = json.value("tuned", ParameterValues())};
  for (const auto& [sample, predicted, rank] : unpackArray<std::array<std::int32_t, 3>>(json.at("outcomes"))) {
    trial.outcomes.push_back({sample, predicted, rank});
  }
  requireConsistent(trial.trainingSamples > 0 && !trial.outcomes.empty());
  if (json.contains("model")) {
    trial.model = std::make_shared<nlohmann::json>(json.at("model"));
    for (std::size_t index = 0; Outcome & outcome : trial.outcomes)
      outcome.pixels = unpackArray<Cases>(json.at("pixels").at(index++));
  }
  if (!json.contains("scores")) return;
  const std::vector<float> scores = unpackArray<float>(json.at("scores"));
  requireConsistent(scores.size() % trial.outcomes.size() == 0);
  const auto classes = std::ptrdiff_t(scores.size() / trial.outcomes.size());
  auto next = scores.begin();
  for (Outcome& outcome : trial.outcomes) {
    outcome.scores.assign(next, next + classes);
    next += classes;
  }
}

static void to_json(nlohmann::json& json, const MethodResult& method) {
  json = {{"name", method.name},
          {"title", method.title},
          {"trials", method.trials},
          {"outside", method.outside},
          {"key", method.key}};
}

static void from_json(const nlohmann::json& json, MethodResult& method) {
  method = {.name = json.at("name"),
            .title = json.at("title"),
            .trials = json.at("trials"),
            .outside = json.value("outside", false),
            .key = json.value("key", std::uint64_t{0})};
  requireConsistent(!method.trials.empty());
}

static void to_json(nlohmann::json& json, const Split& split) {
  json = {{"train", packArray(split.train)}, {"test", packArray(split.test)}};
}

static void from_json(const nlohmann::json& json, Split& split) {
  split = {unpackArray<int>(json.at("train")), unpackArray<int>(json.at("test"))};
}

LBPW_JSON_FIELDS(SweepPoint, Throws, score, interval, key)

static void to_json(nlohmann::json& json, const SweepCurve& curve) {
  json = {{"title", curve.title}, {"points", curve.points}};
}

static void from_json(const nlohmann::json& json, SweepCurve& curve) {
  curve = {json.at("title"), json.value("points", std::vector<SweepPoint>())};
  // Before format 4 a curve has two lists.
  for (const double accuracy : json.value("accuracies", std::vector<double>()))
    curve.points.push_back({accuracy, json.at("intervals").at(curve.points.size()).get<Interval>()});
}

LBPW_JSON_FIELDS(SweepResult, TakesDefault, sweep, curves, across, axis, acrossAxis)

static void to_json(nlohmann::json& json, const StudyTrial& trial) {
  json = {
      {"neighbours", trial.neighbours}, {"true", trial.trueInformation}, {"mcmi", trial.mcmi}, {"mmcmi", trial.mmcmi}};
}

static void from_json(const nlohmann::json& json, StudyTrial& trial) {
  trial = {json.at("neighbours"), json.at("true"), json.at("mcmi"), json.at("mmcmi")};
}

LBPW_JSON_FIELDS(StudyFit, Throws, correlation, interval, meanGap, shareBelow)

static bool fitsTask(const Outcome& outcome, const Dataset& dataset) {
  const int classes = int(dataset.classes.size());
  const auto isClass = [&](double label) { return label >= 0 && label < classes; };
  if (dataset.task == TaskKind::Segment) {
    return classes <= kMostPixelClasses && outcome.scores.empty() && isClass(outcome.predicted) &&
           std::ranges::all_of(outcome.pixels,
                               [&](const Cases& one) { return isClass(one.truth) && isClass(one.answer); });
  }
  if (dataset.samples[outcome.sample].label < 0) return false;
  if (dataset.task == TaskKind::Regress) return outcome.scores.size() == 3;
  if (dataset.task == TaskKind::Inspect)
    return outcome.scores.size() == 1 && outcome.predicted >= 0 && outcome.predicted <= 2;
  return isClass(outcome.predicted) && isClass(outcome.rank - 1) &&
         (outcome.scores.empty() || std::ssize(outcome.scores) == classes);
}

/// The paired tests rely on every method having been tested on the same number of samples in the same trials.
static void requireOutcomesInRange(const ExperimentResult& result) {
  const int samples = int(result.dataset.samples.size());
  for (const MethodResult& method : result.methods) {
    const std::vector<TrialResult>& first = result.methods.front().trials;
    requireConsistent(method.trials.size() == first.size());
    for (std::size_t trial = 0; trial < first.size(); ++trial) {
      requireConsistent(method.trials[trial].outcomes.size() == first[trial].outcomes.size());
      requireConsistent(bool(method.trials[trial].model) == labelsPixels(result.dataset.task));
      for (const Outcome& outcome : method.trials[trial].outcomes)
        requireConsistent(outcome.sample >= 0 && outcome.sample < samples && fitsTask(outcome, result.dataset));
    }
  }
  requireConsistent((result.units.empty() || int(result.units.size()) == samples) && areIndices(result.units, samples));
  requireConsistent(result.splits.empty() || result.methods.empty() ||
                    result.splits.size() == result.methods.front().trials.size());
  for (const Split& split : result.splits)
    requireConsistent(areIndices(split.train, samples) && areIndices(split.test, samples));
}

void to_json(nlohmann::json& json, const ExperimentResult& result) {
  json = {{"experiment", result.experiment},
          {"protocol", result.protocol},
          {"dataset", result.dataset},
          {"methods", result.methods},
          {"sweeps", result.sweeps},
          {"name", result.name},
          {"note", result.note},
          {"splits", result.splits},
          {"units", packArray(result.units)},
          {"fingerprint", result.fingerprint},
          {"revision", result.revision},
          {"finished", result.finished}};
  putOptional(json, "reference", result.reference);
}

void from_json(const nlohmann::json& json, ExperimentResult& result) {
  result = {.experiment = json.at("experiment").get<Experiment>(),
            .protocol = json.at("protocol").get<Protocol>(),
            .dataset = json.at("dataset").get<Dataset>(),
            .methods = json.at("methods"),
            .sweeps = json.at("sweeps"),
            .name = json.value("name", ""),
            .note = json.value("note", ""),
            .splits = json.value("splits", std::vector<Split>{}),
            .fingerprint = json.value("fingerprint", std::uint64_t{0}),
            .revision = json.value("revision", 0),
            .reference = getOptional<int>(json, "reference"),
            .finished = json.value("finished", true)};
  if (json.contains("units")) result.units = unpackArray<int>(json.at("units"));
  requireConsistent(!result.reference || areIndices({*result.reference}, int(result.experiment.methods.size())));
  for (SweepResult& swept : result.sweeps) {
    swept.task = result.dataset.task;
    if (swept.axis.empty()) swept.axis = sweepInfoOf(result.experiment, swept.sweep.key).title;
    for (const SweepCurve& curve : swept.curves)
      requireConsistent(curve.points.size() ==
                        swept.sweep.values.size() * (swept.across ? swept.across->values.size() : 1));
  }
  requireOutcomesInRange(result);
  summarise(result);
}

static nlohmann::json storedStudySettings(const StudySettings& settings) {
  nlohmann::json json = {
      {"space", settings.space}, {"bits", settings.bits}, {"trials_asked", settings.trials}, {"seed", settings.seed}};
  putOptional(json, "patch", settings.patch);
  return json;
}

static StudySettings loadedStudySettings(const nlohmann::json& json) {
  StudySettings settings{json.at("space").get<PatternSpace>(), json.at("bits"), json.at("trials_asked"),
                         json.at("seed"), getOptional<int>(json, "patch")};
  const int patch = settings.patch.value_or(0);
  requireConsistent(patch >= 0 && patch < settings.space.withOneStructure().structureCount());
  return settings;
}

void to_json(nlohmann::json& json, const InformationStudy& study) {
  json = storedStudySettings(study.settings);
  json.update({{"trials", study.trials},
               {"positive_interaction_share", study.positiveInteractionShare},
               {"mcmi", study.mcmi},
               {"mmcmi", study.mmcmi},
               {"skipped", study.skipped},
               {"learned", study.learned}});
}

void from_json(const nlohmann::json& json, InformationStudy& study) {
  study = {.settings = loadedStudySettings(json),
           .trials = json.at("trials"),
           .positiveInteractionShare = json.at("positive_interaction_share"),
           .mcmi = json.at("mcmi").get<StudyFit>(),
           .mmcmi = json.at("mmcmi").get<StudyFit>(),
           .skipped = json.at("skipped"),
           .learned = json.value("learned", std::vector<StudyTrial>())};
  requireConsistent(study.learned.empty() || study.learned.size() == 2);
  for (const auto* trials : {&study.trials, &study.learned}) {
    for (const StudyTrial& trial : *trials) {
      for (const Neighbour& offset : trial.neighbours) study.settings.space.neighbourhood.indexOf(offset);
    }
  }
}

void to_json(nlohmann::json& json, const AccuracyStudy& study) {
  json = storedStudySettings(study.settings);
  json.update({{"settings", Experiment{.classifier = study.classifier}},
               {"training", study.trainingSamples},
               {"held_out", study.heldOutSamples}});
  for (const auto& [title, structure, bits, accuracy] : study.structures)
    json["structures"].push_back({title, structure, bits, accuracy});
  for (const auto& [value, interval] : study.correlations)
    putOptional(json["correlations"].emplace_back(nlohmann::json{{"interval", interval}}), "value", value);
}

void from_json(const nlohmann::json& json, AccuracyStudy& study) {
  study = {loadedStudySettings(json), json.at("settings").get<Experiment>().classifier, json.at("training"),
           json.at("held_out")};
  for (const nlohmann::json& one : json.at("structures")) {
    study.structures.push_back({one.at(0), one.at(1), one.at(2), one.at(3)});
    for (const Neighbour& offset : study.structures.back().structure)
      study.settings.space.neighbourhood.indexOf(offset);
  }
  for (std::size_t index = 0; Correlation & correlation : study.correlations) {
    const nlohmann::json& one = json.at("correlations").at(index++);
    correlation = {getOptional<double>(one, "value"), one.at("interval").get<Interval>()};
  }
}

void to_json(nlohmann::json& json, const LabelAudit& audit) {
  Dataset suspects{audit.dataset.classes};
  for (const auto& [sample, suggested, score, nearest] : audit.suspects) {
    suspects.samples.push_back(sample);
    nlohmann::json& row = json["findings"].emplace_back(nlohmann::json{suggested, score, nlohmann::json::array()});
    for (const NearSample& near : nearest) row[2].push_back({near.path.string(), near.label, near.distance});
  }
  json["suspects"] = suspects;
}

void from_json(const nlohmann::json& json, LabelAudit& audit) {
  audit = {json.at("suspects").get<Dataset>()};
  const auto labelOf = [&](int label) {
    requireConsistent(label >= 0 && label < std::ssize(audit.dataset.classes));
    return label;
  };
  for (const Sample& sample : std::exchange(audit.dataset.samples, {})) {
    const nlohmann::json& row = json.at("findings").at(audit.suspects.size());
    labelOf(sample.label);
    audit.suspects.push_back({sample, labelOf(row.at(0)), row.at(1)});
    for (const nlohmann::json& near : row.at(2))
      audit.suspects.back().nearest.push_back({near.at(0).get<std::string>(), labelOf(near.at(1)), near.at(2)});
  }
}

}  // namespace lbpw
