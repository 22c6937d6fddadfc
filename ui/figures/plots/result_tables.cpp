#include "ui/figures/plots/result_tables.hpp"

#include <algorithm>

#include "core/base/number_text.hpp"

namespace lbpw::figures {
namespace {

Table withPublishedRows(Table table, const std::vector<PublishedFigure>& published) {
  for (const PublishedFigure& figure : published)
    table.rows.push_back({figure.title + ", published", Rounded{100 * figure.accuracy}});
  for (auto& row : table.rows) row.resize(table.columns.size());
  return table;
}

Cell pValueAgainst(const ExperimentResult& result, int method, int best) {
  for (const Comparison& pair : result.comparisons) {
    if (pair.first != std::min(method, best) || pair.second != std::max(method, best)) continue;
    return pair.adjustedPValue < 0.001 ? Cell("<0.001") : Cell(Rounded{pair.adjustedPValue, 3});
  }
  return {};
}

}  // namespace

Table summaryTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published) {
  Table table{
      {"Method", "Accuracy (%)", "SD", "95% interval", "Balanced (%)", "F1 (%)", "κ", "Training (s)", "Testing (s)"}};
  const int rank = result.protocol.rank;
  if (rank > 1) table.columns.push_back("Rank " + std::to_string(rank) + " (%)");
  for (const MethodResult& method : result.methods) {
    const auto time = [&](double seconds) { return method.outside ? Cell() : Cell(Rounded{seconds, 2}); };
    table.rows.push_back({method.title, Rounded{100 * method.accuracy},
                          method.deviation ? Cell(Rounded{100 * *method.deviation}) : Cell(),
                          percentRange(method.interval), Rounded{100 * method.balancedAccuracy},
                          Rounded{100 * method.macroF1}, Rounded{method.kappa, 3}, time(method.trainSeconds),
                          time(method.testSeconds)});
    if (rank > 1 && !method.rankAccuracies.empty()) {
      table.rows.back().emplace_back(
          Rounded{100 * method.rankAccuracies[std::min<std::size_t>(rank, method.rankAccuracies.size()) - 1]});
    }
  }
  return withPublishedRows(std::move(table), published);
}

Table narrowTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published) {
  Table table{{"Method", "Acc. (%)", "F1 (%)"}};
  if (!result.comparisons.empty()) table.columns.emplace_back(result.comparisons.size() > 1 ? "p (Holm)" : "p");
  const int best = int(std::ranges::max_element(result.methods, {}, &MethodResult::accuracy) - result.methods.begin());
  for (int index = 0; index < int(result.methods.size()); ++index) {
    const MethodResult& method = result.methods[index];
    const std::string spread = method.deviation ? " ± " + fixedText(100 * *method.deviation, 1) : "";
    table.rows.push_back({method.title, fixedText(100 * method.accuracy, 1) + spread, Rounded{100 * method.macroF1},
                          pValueAgainst(result, index, best)});
  }
  return withPublishedRows(std::move(table), published);
}

Table comparisonTable(const ExperimentResult& result) {
  Table table{{"First", "Second", "Difference (points)", "Test", "p", "Holm-adjusted p", "Within noise"}};
  for (const Comparison& pair : result.comparisons) {
    table.rows.push_back({result.methods[pair.first].title, result.methods[pair.second].title,
                          Rounded{100 * pair.difference}, pair.test, pair.pValue, pair.adjustedPValue,
                          pair.withinNoise ? "yes" : "no"});
  }
  return table;
}

}  // namespace lbpw::figures
