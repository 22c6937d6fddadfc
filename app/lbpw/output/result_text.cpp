#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/evaluation/significance.hpp"
#include "core/tasks/task.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::cli {
namespace {

std::string summaryText(const ExperimentResult& result) {
  std::string text = tableText(figures::summaryTable(result, publishedFigures(result)));
  if (const std::string baseline = baselineSentence(result); !baseline.empty()) text += baseline + ' ';
  text += fmt::format("Intervals and tests count {}.\n", describeUnits(result));
  return std::ranges::all_of(result.methods, &MethodResult::outside)
             ? text
             : text + "Times are for one trial, without decoding.\n";
}

std::string kindsText(const ExperimentResult& result) {
  std::vector<std::string> headings{"Kind", "Images"};
  std::vector<std::vector<std::string>> rows;
  for (const MethodResult& method : result.methods) {
    headings.push_back("Flagged by " + method.title);
    for (std::size_t row = 0; const auto& [kind, scores, flagged] : scoresByKind(result.dataset, method)) {
      if (row == rows.size()) rows.push_back({kind, std::to_string(scores.size())});
      rows[row++].push_back(std::to_string(flagged));
    }
  }
  TextTable table(headings);
  for (const std::vector<std::string>& row : rows) table.add(row);
  return table.text();
}

/// Unless it is wanted `inFull`, only the recall or the IoU, and of many classes only the hardest.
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
  const bool segments = result.dataset.task == TaskKind::Segment;
  std::vector<std::string> headings = {abridged ? "Hardest classes" : "Class"};
  for (const MethodResult& method : result.methods) {
    headings.push_back(method.title + (segments ? " IoU" : " recall"));
    if (inFull) headings.insert(headings.end(), {"precision", "F1"});
  }
  TextTable table(headings);
  for (const int label : labels) {
    std::vector<std::string> row = {result.dataset.classes[label]};
    for (const MethodResult& method : result.methods) {
      row.push_back(percentText((segments ? method.iou : method.recall)[label]));
      if (inFull) row.insert(row.end(), {percentText(method.precision[label]), percentText(method.f1[label])});
    }
    table.add(row);
  }
  return table.text();
}

/// A column for each method; of crossed sweeps, a table for each.
std::string sweepText(const SweepResult& result) {
  const TaskMetric& metric = taskOf(result.task).metrics.front();
  const auto textOf = [&](const SweepPoint& point) {
    return point.score ? metric.text(*point.score) + (metric.isShare ? "%" : "") : "-";
  };
  const auto tableOf = [&](std::vector<std::string> headings, const auto& pointAt) {
    headings.insert(headings.begin(), result.axis);
    TextTable table(headings);
    for (std::size_t value = 0; value < result.sweep.values.size(); ++value) {
      std::vector<std::string> row{result.sweep.values[value]};
      while (row.size() < headings.size()) row.push_back(textOf(pointAt(value, row.size() - 1)));
      table.add(row);
    }
    return table.text();
  };
  if (!result.across) {
    return "\n" + tableOf(mapped(result.curves, &SweepCurve::title),
                          [&](std::size_t value, std::size_t method) { return result.curves[method].points[value]; });
  }
  const std::vector<std::string>& columns = result.across->values;
  std::string text;
  for (const SweepCurve& curve : result.curves) {
    text += fmt::format("\n{}, with a column for each value of {}:\n", curve.title, result.across->key);
    text += tableOf(columns,
                    [&](std::size_t row, std::size_t column) { return curve.points[row * columns.size() + column]; });
  }
  return text;
}

}  // namespace

std::string tableText(const figures::Table& table) {
  TextTable text(table.columns);
  for (const std::vector<figures::Cell>& cells : table.rows) text.add(mapped(cells, figures::shownText));
  return text.text();
}

std::string resultText(const ExperimentResult& result, MediaKind kind, bool perClass) {
  std::string text =
      fmt::format("{}; {}.\n\n{}", sizeText(result.dataset, kind), describeProtocol(result), summaryText(result));
  if (!result.comparisons.empty()) text += "\n";
  for (const Comparison& comparison : result.comparisons) text += comparison.verdict + "\n";
  if (result.dataset.task != TaskKind::Regress)
    text += "\n" + (result.dataset.task == TaskKind::Inspect ? kindsText(result) : perClassText(result, perClass));
  for (const SweepResult& sweep : result.sweeps) text += sweepText(sweep);
  for (const figures::Table& table : {figures::ablationTable(result), figures::tuningTable(result)}) {
    if (!table.rows.empty()) text += "\n" + tableText(table);
  }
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
