#include "core/evaluation/result.hpp"

#include <algorithm>
#include <tuple>

#include "core/base/error.hpp"
#include "core/evaluation/preset.hpp"

namespace lbpw {
namespace {

/// Where one result's classes and samples lie in the combined one.
struct Renumbering {
  std::vector<int> labels;
  std::vector<int> samples;
};

/// Gathers the classes, samples and units of several results.
struct DatasetUnion {
  ExperimentResult& combined;
  std::map<std::tuple<std::filesystem::path, int, int>, int> indices;

  Renumbering add(const ExperimentResult& result) {
    Renumbering places;
    std::vector<std::string>& classes = combined.dataset.classes;
    for (const std::string& name : result.dataset.classes) {
      places.labels.push_back(int(std::ranges::find(classes, name) - classes.begin()));
      if (places.labels.back() == int(classes.size())) classes.push_back(name);
    }
    // A file may be several samples: its halves, or regions of it.
    std::map<std::filesystem::path, int> occurrences;
    std::map<int, int> units;
    for (std::size_t index = 0; index < result.dataset.samples.size(); ++index) {
      Sample sample = result.dataset.samples[index];
      if (sample.label >= 0) sample.label = places.labels.at(sample.label);
      const int next = int(combined.units.size());
      const int place =
          indices.try_emplace({sample.path, sample.label, occurrences[sample.path]++}, next).first->second;
      const int unit =
          units.try_emplace(result.units[index], place == next ? next : combined.units[place]).first->second;
      if (place == next) {
        combined.dataset.samples.push_back(std::move(sample));
        combined.units.push_back(unit);
      }
      places.samples.push_back(place);
    }
    std::vector<std::string>& warnings = combined.dataset.warnings;
    for (const std::string& warning : result.dataset.warnings) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
    return places;
  }
};

MethodResult renumbered(MethodResult method, const Renumbering& places, const Dataset& dataset) {
  for (TrialResult& trial : method.trials) {
    for (Outcome& outcome : trial.outcomes) {
      outcome.sample = places.samples[outcome.sample];
      if (dataset.task == TaskKind::Inspect || dataset.task == TaskKind::Regress) continue;
      for (Cases& cases : outcome.pixels)
        cases = {places.labels[cases.truth], float(places.labels[int(cases.answer)]), cases.count};
      outcome.predicted = places.labels[outcome.predicted];
      std::vector<float> scores(outcome.scores.empty() ? 0 : dataset.classes.size());
      for (std::size_t label = 0; label < outcome.scores.size(); ++label) {
        scores[places.labels[label]] = outcome.scores[label];
      }
      outcome.scores = std::move(scores);
    }
    std::ranges::sort(trial.outcomes, {}, &Outcome::sample);
  }
  return method;
}

std::string titleAmong(const ResultRow& row, const std::vector<ResultRow>& rows) {
  const auto titleOfRow = [](const ResultRow& one) { return one.result->methods[one.method].title; };
  std::string title = titleOfRow(row);
  const auto ofThisRun = std::ranges::count(rows, row.result, &ResultRow::result);
  if (ofThisRun == std::ssize(rows)) return title;
  const std::string& name = row.result->name;
  const bool nameIsShared = std::ranges::any_of(
      rows, [&](const ResultRow& other) { return other.result != row.result && other.result->name == name; });
  if (!name.empty() && !nameIsShared) return ofThisRun == 1 ? name : fmt::format("{}, {}", title, name);
  return std::ranges::count(rows, title, titleOfRow) > 1 ? fmt::format("{}, run {}", title, row.run) : title;
}

void addCurves(const ResultRow& row, const std::string& title, std::vector<SweepResult>& sweeps) {
  for (const SweepResult& swept : row.result->sweeps) {
    const auto curve = std::ranges::find(swept.curves, row.result->methods[row.method].title, &SweepCurve::title);
    if (curve == swept.curves.end()) continue;
    const auto same = std::ranges::find_if(
        sweeps, [&](const SweepResult& other) { return other.sweep == swept.sweep && other.across == swept.across; });
    const bool first = same == sweeps.end();
    SweepResult& into = first ? sweeps.emplace_back(swept) : *same;
    if (first) into.curves.clear();
    into.curves.emplace_back(*curve).title = title;
  }
}

}  // namespace

ExperimentResult combineResults(const std::vector<ResultRow>& rows) {
  const ExperimentResult& first = *rows.at(0).result;
  ExperimentResult combined{.experiment = first.experiment,
                            .protocol = first.protocol,
                            .dataset = {.skipped = first.dataset.skipped, .task = first.dataset.task},
                            .splits = first.splits};
  DatasetUnion datasets{combined};
  std::map<const ExperimentResult*, Renumbering> places;
  for (const ResultRow& row : rows) {
    if (row.result->dataset.task != first.dataset.task) throw Error("Runs of different tasks cannot be compared.");
    if (first.dataset.task == TaskKind::Regress && row.result->dataset.classes != first.dataset.classes)
      throw Error("Runs that predict different numbers cannot be compared.");
    if (!places.contains(row.result)) places[row.result] = datasets.add(*row.result);
  }
  for (const ResultRow& row : rows) {
    const ExperimentResult& result = *row.result;
    MethodResult& method =
        combined.methods.emplace_back(renumbered(result.methods.at(row.method), places[&result], combined.dataset));
    method.title = titleAmong(row, rows);
    if (result.reference == row.method && std::ranges::count(rows, &result, &ResultRow::result) == std::ssize(rows))
      combined.reference = int(combined.methods.size()) - 1;
    addCurves(row, method.title, combined.sweeps);
    if (result.splits != first.splits || places[&result].samples != places[&first].samples) combined.splits.clear();
    // A paper's figures belong only beside methods that all follow it.
    if (result.experiment.preset != first.experiment.preset || !followsPreset(result.experiment)) {
      combined.experiment.preset.clear();
    }
  }
  summarise(combined);
  return combined;
}

}  // namespace lbpw
