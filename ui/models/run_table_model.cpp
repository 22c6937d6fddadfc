#include "ui/models/run_table_model.hpp"

#include <algorithm>

#include "core/base/number_text.hpp"
#include "core/evaluation/study.hpp"
#include "core/tasks/task.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

using figures::bestMethod;
using figures::comparisonOf;

TableCell againstBestCell(const ExperimentResult& result, int method) {
  const int best = bestMethod(result);
  const Comparison* test = comparisonOf(result, method, best);
  if (!test) return {.text = result.methods.size() > 1 && method == best ? tr("best") : QString()};
  const QString chance = qt(pValueText(test->adjustedPValue)) + (result.comparisons.size() > 1 ? " (Holm)" : "");
  const QString words = test->withinNoise ? tr("within noise") : tr("worse");
  return {.text = words + ", " + chance, .tip = qt(test->verdict + "\n" + test->test)};
}

TableCell shareCell(const std::optional<double>& share) {
  return {share ? percentText(*share) : QString(), share.value_or(0)};
}

TableCell measuredCell(const Measurement& measured) {
  if (measured.metric->isShare || !measured.value) return shareCell(measured.value);
  return {qt(measured.metric->text(*measured.value)), *measured.value};
}

TableCell topRanksCell(const ExperimentResult& result, const MethodResult& method) {
  const int rank = result.protocol.rank;
  if (rank <= 1 || method.rankAccuracies.empty()) return shareCell({});
  const double share = method.rankAccuracies[std::min<std::size_t>(rank, method.rankAccuracies.size()) - 1];
  return {tr("%1 in top %2").arg(percentText(share)).arg(rank), share};
}

TableCell publishedCell(const ExperimentResult& result, const MethodResult& method) {
  const std::vector<PublishedFigure> figures = publishedFigures(result);
  const auto figure = std::ranges::find(figures, method.name, &PublishedFigure::method);
  return shareCell(figure == figures.end() ? std::nullopt : std::optional(figure->accuracy));
}

TableCell timeCell(const MethodResult& method, double seconds) {
  return method.outside ? shareCell({}) : TableCell{durationText(seconds), seconds, tr("Mean of one trial")};
}

TableCell settingsCell(const ExperimentResult& result, const MethodResult& method) {
  if (method.outside) return {.text = tr("trained elsewhere")};
  const Experiment& experiment = result.experiment;
  QStringList parts;
  if (choosesForItself(method))
    parts << tr("its own choices");
  else if (!labelsPixels(experiment.taskKind()))
    parts << sharedSummary(experiment.shared) << classifierSummary(experiment.classifier);
  parts << qt(describeProtocol(result));
  parts.removeAll(QString());
  if (experiment.preprocessing != Preprocessing{}) parts << preprocessingSummary(experiment.preprocessing);
  parts << tr("seed %1").arg(experiment.seed);
  return {.text = parts.join(" · ")};
}

/// A row's cells under their headers. The headers depend on the task alone.
std::vector<std::pair<QString, TableCell>> cellsOf(const RunRow& row, const std::string& dataset) {
  const ExperimentResult& result = *row.run.result;
  const MethodResult& method = result.methods.at(row.method);
  const Measurement& first = method.measurements.front();
  const Interval range = first.interval.value_or(Interval());
  const bool classifies = result.experiment.taskKind() == TaskKind::Classify;
  std::vector<std::pair<QString, TableCell>> cells;
  const auto add = [&](const char* header, const TableCell& cell) -> TableCell& {
    return cells.emplace_back(tr(header), cell).second;
  };
  add("Run", {QString::number(row.run.id), row.run.id});
  add("Name", {.text = qt(result.name), .tip = qt(result.note)});
  add("Dataset", {qt(dataset)});
  add("Method", {qt(method.title)});
  TableCell& merit = add(first.metric->title.c_str(), measuredCell(first));
  merit.strong = row.method == bestMethod(result);
  merit.tip = qt(baselineSentence(result));
  add("SD", {method.deviation ? qt("± " + first.metric->text(*method.deviation)) : QString(),
             method.deviation.value_or(0), tr("Between the trials")});
  add("95% interval",
      {first.interval ? qt(first.metric->text(range.low)) + "–" + measuredCell({first.metric, range.high}).text
                      : QString(),
       range.low});
  add("Against the best", againstBestCell(result, row.method));
  for (const Measurement& further : std::span(method.measurements).subspan(1))
    add(further.metric->title.c_str(), measuredCell(further));
  if (classifies) {
    add("Balanced", shareCell(method.balancedAccuracy));
    add("F1", shareCell(method.macroF1));
    add("Kappa", {qt(fixedText(method.kappa, 3)), method.kappa});
    add("Among the best", topRanksCell(result, method));
    add("Paper", publishedCell(result, method));
  }
  add("Training", timeCell(method, method.trainSeconds));
  add("Testing", timeCell(method, method.testSeconds));
  add("Settings", settingsCell(result, method));
  return cells;
}

}  // namespace

void RunTableModel::setRuns(const std::vector<Run>& runs) {
  rows_.clear();
  QStringList headers;
  std::vector<std::vector<std::pair<QString, TableCell>>> cells;
  std::vector<DataSource> datasets;
  const auto placeOf = [&](const Run& run) {
    return std::size_t(std::ranges::find(datasets, run.result->experiment.data.path, &DataSource::path) -
                       datasets.begin());
  };
  for (const Run& run : runs) {
    if (placeOf(run) == datasets.size()) datasets.push_back(run.result->experiment.data);
  }
  const std::vector<std::string> names = datasets.size() > 1 ? datasetNames(datasets) : std::vector<std::string>(1);
  for (std::size_t later = runs.size(); later > 0; --later) {
    for (int method = 0; method < int(runs[later - 1].result->methods.size()); ++method)
      cells.push_back(cellsOf(rows_.emplace_back(RunRow{runs[later - 1], method}), names[placeOf(runs[later - 1])]));
  }
  for (std::size_t column = 0; !cells.empty() && column < cells.front().size(); ++column)
    headers << cells.front()[column].first;
  show(headers, rows_.size(), [cells](int row, int column) { return cells[row][column].second; });
}

bool RunTableModel::isBlank(int column) const {
  for (int row = 0; row < rowCount(); ++row)
    if (!index(row, column).data().toString().isEmpty()) return false;
  return true;
}

}  // namespace lbpw::ui
