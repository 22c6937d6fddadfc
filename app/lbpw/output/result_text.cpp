#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/evaluation/preset.hpp"

namespace lbpw::cli {
namespace {

std::string summaryText(const ExperimentResult& result) {
  std::vector<PublishedFigure> published = publishedFigures(result);
  const int rank = result.protocol.rank;
  TextTable table({"Method", "Accuracy", "95% interval", "Balanced", fmt::format("Rank {}", rank), "Published",
                   "Train (s)", "Test (s)"});
  for (const MethodResult& method : result.methods) {
    std::string paper;
    if (const auto figure = std::ranges::find(published, method.name, &PublishedFigure::method);
        figure != published.end()) {
      paper = percentText(figure->accuracy);
      published.erase(figure);
    }
    const std::size_t place = std::min(std::size_t(rank), method.rankAccuracies.size());
    table.add({method.title, percentText(method.accuracy), percentRange(method.interval),
               percentText(method.balancedAccuracy), place > 1 ? percentText(method.rankAccuracies[place - 1]) : "",
               paper, fmt::format("{:.3f}", method.trainSeconds), fmt::format("{:.3f}", method.testSeconds)});
  }
  std::string text = table.text() + "Times are for one trial, without decoding.\n";
  if (published.empty()) return text;
  std::vector<std::string> others;
  others.reserve(published.size());
  for (const PublishedFigure& figure : published) others.push_back(figure.title + " " + percentText(figure.accuracy));
  return text + wrapped(fmt::format("Also published with this preset's protocol: {}.", fmt::join(others, "; ")), 0);
}

std::string perClassText(const ExperimentResult& result) {
  std::vector<std::string> headings = {"Class"};
  for (const MethodResult& method : result.methods)
    headings.insert(headings.end(), {method.title + " recall", "precision"});
  TextTable table(headings);
  for (std::size_t label = 0; label < result.dataset.classes.size(); ++label) {
    std::vector<std::string> row = {result.dataset.classes[label]};
    for (const MethodResult& method : result.methods) {
      row.insert(row.end(), {percentText(method.recall[label]), percentText(method.precision[label])});
    }
    table.add(row);
  }
  return table.text();
}

std::string sweepText(const SweepResult& result) {
  std::vector<std::string> headings = {infoOf(result.sweep.kind).axis};
  for (const SweepCurve& curve : result.curves) headings.push_back(curve.title);
  TextTable table(headings);
  for (std::size_t point = 0; point < result.sweep.values.size(); ++point) {
    std::vector<std::string> row = {fmt::to_string(result.sweep.values[point])};
    for (const SweepCurve& curve : result.curves) row.push_back(percentText(curve.accuracies.at(point)));
    table.add(row);
  }
  return table.text();
}

}  // namespace

std::string resultText(const ExperimentResult& result, MediaKind kind, bool perClass) {
  std::string text =
      fmt::format("{}; {}.\n\n{}", sizeText(result.dataset, kind), describe(result.protocol), summaryText(result));
  if (!result.comparisons.empty()) text += "\n";
  for (const Comparison& comparison : result.comparisons) text += comparison.verdict + "\n";
  if (perClass) text += "\n" + perClassText(result);
  for (const SweepResult& sweep : result.sweeps) text += "\n" + sweepText(sweep);
  for (const MethodResult& method : result.methods) {
    std::vector<BankSummary> banks;
    for (const TrialResult& trial : method.trials) {
      if (trial.learned.bank) banks.push_back(*trial.learned.bank);
    }
    if (!banks.empty()) text += "\n" + bankText(banks);
  }
  return text;
}

}  // namespace lbpw::cli
