#include "ui/figures/plots/result_tables.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/lists.hpp"
#include "core/base/number_text.hpp"
#include "core/tasks/task.hpp"

namespace lbpw::figures {
namespace {

Table withPublishedRows(Table table, const std::vector<PublishedFigure>& published) {
  for (const PublishedFigure& figure : published)
    table.rows.push_back({figure.title + ", published", Rounded{100 * figure.accuracy}});
  for (auto& row : table.rows) row.resize(table.columns.size());
  return table;
}

/// With the best of each score in bold.
Table withBestScores(Table table, const ExperimentResult& result) {
  for (std::size_t column = 0; const std::string& heading : table.columns) {
    if (heading.ends_with("(%)") || heading == "κ") table.markBest(column, Best::Highest);
    for (const TaskMetric& metric : taskOf(result.dataset.task).metrics) {
      if (heading == metric.heading()) table.markBest(column, bestBy(metric));
    }
    ++column;
  }
  return table;
}

Cell pValueAgainst(const ExperimentResult& result, int method, int best) {
  const Comparison* pair = comparisonOf(result, method, best);
  if (!pair) return {};
  return pair->adjustedPValue < 0.001 ? Cell("<0.001") : Cell(Rounded{pair->adjustedPValue, 3});
}

Cell percentCell(const std::optional<double>& share) { return share ? Cell(Rounded{100 * *share}) : Cell(); }

Cell metricCell(const TaskMetric& metric, const std::optional<double>& value) {
  return value ? Cell(Rounded{metric.shown(*value), metric.decimals(*value)}) : Cell();
}

}  // namespace

int bestMethod(const ExperimentResult& result) {
  const auto merit = [](const MethodResult& method) {
    const Measurement& first = method.measurements.front();
    return first.value ? first.metric->merit(*first.value) : -INFINITY;
  };
  return int(std::ranges::max_element(result.methods, {}, merit) - result.methods.begin());
}

const Comparison* comparisonOf(const ExperimentResult& result, int one, int other) {
  const auto found = std::ranges::find_if(result.comparisons, [&](const Comparison& comparison) {
    return comparison.first == std::min(one, other) && comparison.second == std::max(one, other);
  });
  return found == result.comparisons.end() ? nullptr : &*found;
}

std::vector<int> leadingMethods(const ExperimentResult& result) {
  std::vector<int> methods = indicesBelow(result.methods.size());
  std::ranges::stable_sort(methods, std::greater(), [&](int method) {
    const Measurement& first = result.methods[method].measurements.front();
    return first.value ? std::optional(first.metric->merit(*first.value)) : std::nullopt;
  });
  methods.resize(std::min<std::size_t>(methods.size(), 2));
  std::ranges::sort(methods);
  return methods;
}

std::string verdictOf(const ExperimentResult& result) {
  const std::vector<int> leading = leadingMethods(result);
  if (leading.empty()) return "No method has finished.";
  if (const Comparison* test = comparisonOf(result, leading.front(), leading.back())) return test->verdict;
  const MethodResult& best = result.methods.at(bestMethod(result));
  const auto& [metric, value, interval] = best.measurements.front();
  return metric->title + " of " + best.title + ": " +
         (value ? metric->text(*value) + (metric->isShare ? "%." : ".") : "these test samples cannot tell.");
}

Table summaryTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published) {
  const bool classifies = result.dataset.task == TaskKind::Classify;
  const std::vector<TaskMetric>& metrics = taskOf(result.dataset.task).metrics;
  const int rank = result.protocol.rank;
  Table table{{"Method", metrics.front().heading(), "SD", "95% interval"}};
  for (const TaskMetric& metric : std::span(metrics).subspan(1)) table.columns.push_back(metric.heading());
  if (classifies) table.columns.insert(table.columns.end(), {"Balanced (%)", "F1 (%)", "κ"});
  table.columns.insert(table.columns.end(), {"Training (s)", "Testing (s)"});
  if (rank > 1) table.columns.push_back("Rank " + std::to_string(rank) + " (%)");
  for (const MethodResult& method : result.methods) {
    const auto& [metric, value, interval] = method.measurements.front();
    std::vector<Cell> row{
        method.title, metricCell(*metric, value), metricCell(*metric, method.deviation),
        interval ? Cell(metric->text(interval->low) + " to " + metric->text(interval->high)) : Cell()};
    for (const Measurement& further : std::span(method.measurements).subspan(1))
      row.push_back(metricCell(*further.metric, further.value));
    if (classifies)
      row.insert(row.end(),
                 {percentCell(method.balancedAccuracy), percentCell(method.macroF1), Rounded{method.kappa, 3}});
    for (const double seconds : {method.trainSeconds, method.testSeconds})
      row.push_back(method.outside ? Cell() : Cell(Rounded{seconds, 2}));
    if (rank > 1 && !method.rankAccuracies.empty())
      row.push_back(percentCell(method.rankAccuracies[std::min<std::size_t>(rank, method.rankAccuracies.size()) - 1]));
    table.rows.push_back(std::move(row));
  }
  return withBestScores(withPublishedRows(std::move(table), published), result);
}

Table narrowTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published) {
  const std::vector<TaskMetric>& metrics = taskOf(result.dataset.task).metrics;
  const bool alone = metrics.size() == 1;
  Table table{{"Method", alone ? "Acc. (%)" : metrics[0].heading(), alone ? "F1 (%)" : metrics[1].heading()}};
  if (!result.comparisons.empty()) table.columns.emplace_back(result.comparisons.size() > 1 ? "p (Holm)" : "p");
  for (int index = 0; const MethodResult& method : result.methods) {
    const std::optional<double> score = method.measurements.front().value;
    const std::string spread = method.deviation ? " ± " + metrics[0].text(*method.deviation) : "";
    table.rows.push_back({method.title, score ? Cell(metrics[0].text(*score) + spread) : Cell(),
                          alone ? percentCell(method.macroF1) : metricCell(metrics[1], method.measurements[1].value),
                          pValueAgainst(result, index++, bestMethod(result))});
  }
  return withBestScores(withPublishedRows(std::move(table), published), result);
}

Table comparisonTable(const ExperimentResult& result) {
  const TaskMetric& metric = taskOf(result.dataset.task).metrics.front();
  Table table{{"First", "Second", metric.isShare ? "Difference (points)" : "Difference in " + metric.title, "Test", "p",
               "Holm-adjusted p", "Within noise"}};
  for (const Comparison& pair : result.comparisons) {
    table.rows.push_back({result.methods[pair.first].title, result.methods[pair.second].title,
                          metricCell(metric, pair.difference), pair.test, pair.pValue, pair.adjustedPValue,
                          pair.withinNoise ? "yes" : "no"});
  }
  return table;
}

}  // namespace lbpw::figures
