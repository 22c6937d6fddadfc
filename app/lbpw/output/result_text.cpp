#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/significance.hpp"

namespace lbpw::cli {
namespace {

std::string summaryText(const ExperimentResult& result) {
  std::vector<PublishedFigure> published = publishedFigures(result);
  const int rank = result.protocol.rank;
  TextTable table({"Method", "Accuracy", "SD", "95% interval", "Balanced", "F1", "Kappa", fmt::format("Rank {}", rank),
                   "Published", "Train (s)", "Test (s)"});
  for (const MethodResult& method : result.methods) {
    std::string paper;
    if (const auto figure = std::ranges::find(published, method.name, &PublishedFigure::method);
        figure != published.end()) {
      paper = percentText(figure->accuracy);
      published.erase(figure);
    }
    const std::size_t place = std::min(std::size_t(rank), method.rankAccuracies.size());
    const auto time = [&](double seconds) { return method.outside ? "" : fixedText(seconds, 3); };
    table.add({method.title, percentText(method.accuracy),
               method.deviation ? "± " + fixedText(100 * *method.deviation, 1) : "", percentRange(method.interval),
               percentText(method.balancedAccuracy), percentText(method.macroF1), fixedText(method.kappa, 3),
               place > 1 ? percentText(method.rankAccuracies[place - 1]) : "", paper, time(method.trainSeconds),
               time(method.testSeconds)});
  }
  std::string text =
      table.text() + fmt::format("Always answering the largest class gives {}. Intervals and tests count {}.\n",
                                 percentText(result.majorityBaseline), describeUnits(result));
  if (!std::ranges::all_of(result.methods, &MethodResult::outside))
    text += "Times are for one trial, without decoding.\n";
  if (published.empty()) return text;
  std::vector<std::string> others;
  others.reserve(published.size());
  for (const PublishedFigure& figure : published) others.push_back(figure.title + " " + percentText(figure.accuracy));
  return text + wrapped(fmt::format("Also published with this preset's protocol: {}.", fmt::join(others, "; ")), 0);
}

/// Unless it is wanted `inFull`, only the recall, and of many classes only the hardest.
std::string perClassText(const ExperimentResult& result, bool inFull) {
  constexpr std::size_t kMostRows = 10;
  constexpr std::size_t kHardest = 5;
  std::vector<int> labels(result.dataset.classes.size());
  std::iota(labels.begin(), labels.end(), 0);
  const bool abridged = !inFull && labels.size() > kMostRows;
  if (abridged) {
    std::ranges::stable_sort(labels, {}, [&](int label) {
      double recalls = 0;
      for (const MethodResult& method : result.methods) recalls += method.recall[label].value_or(1);
      return recalls;
    });
    labels.resize(kHardest);
  }
  std::vector<std::string> headings = {abridged ? "Hardest classes" : "Class"};
  for (const MethodResult& method : result.methods) {
    headings.push_back(method.title + " recall");
    if (inFull) headings.insert(headings.end(), {"precision", "F1"});
  }
  TextTable table(headings);
  for (const int label : labels) {
    std::vector<std::string> row = {result.dataset.classes[label]};
    for (const MethodResult& method : result.methods) {
      row.push_back(percentText(method.recall[label]));
      if (inFull) row.insert(row.end(), {percentText(method.precision[label]), percentText(method.f1[label])});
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
  const bool isScoredModel = result.methods.front().outside;
  std::string text = fmt::format("{}; {}.\n\n{}", sizeText(result.dataset, kind),
                                 isScoredModel ? "a saved model" : describe(result.protocol), summaryText(result));
  if (!result.comparisons.empty()) text += "\n";
  for (const Comparison& comparison : result.comparisons) text += comparison.verdict + "\n";
  text += "\n" + perClassText(result, perClass);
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
