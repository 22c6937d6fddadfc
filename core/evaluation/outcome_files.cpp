#include "core/evaluation/outcome_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

std::string pathAndLabel(const Dataset& dataset, int index) {
  const Sample& sample = dataset.samples[index];
  if (dataset.task == TaskKind::Regress) return fmt::format("{},{}", csvText(sample.path.string()), sample.value);
  return csvText(sample.path.string()) + ',' + (sample.label < 0 ? "" : csvText(dataset.classes[sample.label]));
}

std::string outcomeHeadings(const Dataset& dataset) {
  if (dataset.task == TaskKind::Regress) return "predicted,low,high";
  if (dataset.task != TaskKind::Classify)
    return dataset.task == TaskKind::Segment ? "accuracy,mean_iou" : "predicted,score";
  std::string text = "predicted,confidence";
  for (const std::string& name : dataset.classes) text += ',' + csvText("score_" + name);
  return text;
}

std::string outcomeCells(const Dataset& dataset, const Outcome& outcome) {
  if (dataset.task == TaskKind::Regress) return fmt::format("{}", fmt::join(outcome.scores, ","));
  if (dataset.task == TaskKind::Segment)
    return fmt::format("{},{}", accuracyOf(outcome.pixels).value_or(0), meanIouOf(outcome.pixels).value_or(0));
  if (dataset.task == TaskKind::Inspect)
    return fmt::format("{},{}", verdictText(Verdict(outcome.predicted)), outcome.scores.front());
  const std::string cells = csvText(dataset.classes[outcome.predicted]);
  if (outcome.scores.empty()) return cells + std::string(1 + dataset.classes.size(), ',');
  return fmt::format("{},{},{}", cells, outcome.scores[outcome.predicted], fmt::join(outcome.scores, ","));
}

}  // namespace

std::string outcomesCsv(const ExperimentResult& result) {
  std::string text = "method,trial,path,label," + outcomeHeadings(result.dataset) + '\n';
  for (const MethodResult& method : result.methods) {
    // Rows of several runs may share a name, but never a title.
    const bool shared = std::ranges::count(result.methods, method.name, &MethodResult::name) > 1;
    const std::string name = csvText(shared ? method.title : method.name);
    for (std::size_t trial = 0; trial < method.trials.size(); ++trial) {
      for (const Outcome& outcome : method.trials[trial].outcomes)
        text += fmt::format("{},{},{},{}\n", name, trial + 1, pathAndLabel(result.dataset, outcome.sample),
                            outcomeCells(result.dataset, outcome));
    }
  }
  return text;
}

std::string splitsCsv(const ExperimentResult& result) {
  std::string text = "trial,path,label,split,unit\n";
  for (std::size_t trial = 0; trial < result.splits.size(); ++trial) {
    const Split& split = result.splits[trial];
    for (const auto& [samples, side] : {std::pair(&split.train, "train"), std::pair(&split.test, "test")}) {
      for (const int sample : *samples)
        text += fmt::format("{},{},{},{}\n", trial + 1, pathAndLabel(result.dataset, sample), side,
                            result.units[sample] + 1);
    }
  }
  return text;
}

void addMethods(std::vector<MethodResult> methods, ExperimentResult& result) {
  for (MethodResult& method : methods) {
    const auto isTaken = [&](const MethodResult& other) {
      return other.name == method.name || other.title == method.name;
    };
    const std::string given = method.name;
    for (int count = 1; std::ranges::any_of(result.methods, isTaken); ++count) {
      method.name = count == 1 ? given + " (imported)" : fmt::format("{} (imported {})", given, count);
    }
    method.title = method.name;
    result.methods.push_back(std::move(method));
  }
  summarise(result);
}

}  // namespace lbpw
