#include "ui/models/run_table_model.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/number_text.hpp"
#include "core/evaluation/preset.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

const Comparison* comparisonOf(const ExperimentResult& result, int one, int other) {
  const auto found = std::ranges::find_if(result.comparisons, [&](const Comparison& comparison) {
    return comparison.first == std::min(one, other) && comparison.second == std::max(one, other);
  });
  return found == result.comparisons.end() ? nullptr : &*found;
}

TableCell againstBestCell(const ExperimentResult& result, int method) {
  const int best = bestMethod(result);
  const Comparison* test = comparisonOf(result, method, best);
  if (!test) return {.text = result.methods.size() > 1 && method == best ? RunTableModel::tr("best") : QString()};
  const QString chance = qt(pValueText(test->adjustedPValue)) + (result.comparisons.size() > 1 ? " (Holm)" : "");
  const QString words = test->withinNoise ? RunTableModel::tr("within noise") : RunTableModel::tr("worse");
  return {.text = words + ", " + chance, .tip = qt(test->verdict + "\n" + test->test)};
}

TableCell topRanksCell(const MethodResult& method, int rank) {
  if (rank <= 1 || method.rankAccuracies.empty()) return {{}, 0.0};
  const double share = method.rankAccuracies[std::min<std::size_t>(rank, method.rankAccuracies.size()) - 1];
  return {RunTableModel::tr("%1 in top %2").arg(percentText(share)).arg(rank), share};
}

TableCell settingsCell(const ExperimentResult& result, const MethodResult& method) {
  if (method.outside) return {.text = RunTableModel::tr("trained elsewhere")};
  const Experiment& experiment = result.experiment;
  QStringList parts = choosesForItself(method)
                          ? QStringList{RunTableModel::tr("its own choices")}
                          : QStringList{sharedSummary(experiment.shared), classifierSummary(experiment.classifier)};
  parts << qt(describe(result.protocol));
  parts.removeAll(QString());
  if (experiment.preprocessing != Preprocessing{}) parts << preprocessingSummary(experiment.preprocessing);
  parts << RunTableModel::tr("seed %1").arg(experiment.seed);
  return {.text = parts.join(" · ")};
}

}  // namespace

int bestMethod(const ExperimentResult& result) {
  return int(std::ranges::max_element(result.methods, {}, &MethodResult::accuracy) - result.methods.begin());
}

std::vector<int> leadingMethods(const ExperimentResult& result) {
  std::vector<int> methods(result.methods.size());
  std::iota(methods.begin(), methods.end(), 0);
  std::ranges::stable_sort(methods, std::greater(), [&](int method) { return result.methods[method].accuracy; });
  methods.resize(std::min<std::size_t>(methods.size(), 2));
  std::ranges::sort(methods);
  return methods;
}

QString verdictOf(const ExperimentResult& result) {
  const std::vector<int> leading = leadingMethods(result);
  if (const Comparison* test = comparisonOf(result, leading.front(), leading.back())) return qt(test->verdict);
  const MethodResult& only = result.methods.at(leading.front());
  return RunTableModel::tr("%1 classifies %2 of the test samples correctly.")
      .arg(qt(only.title), percentText(only.accuracy));
}

RunTableModel::RunTableModel(QObject* parent)
    : TextTableModel({tr("Run"), tr("Name"), tr("Method"), tr("Accuracy"), tr("SD"), tr("95% interval"),
                      tr("Against the best"), tr("Balanced"), tr("F1"), tr("Kappa"), tr("Among the best"), tr("Paper"),
                      tr("Training"), tr("Testing"), tr("Settings")},
                     parent) {}

void RunTableModel::setRuns(const std::vector<Run>& runs) {
  rows_.clear();
  published_.clear();
  for (std::size_t left = runs.size(); left > 0; --left) {
    const Run& run = runs[left - 1];
    const std::vector<PublishedFigure> figures = publishedFigures(*run.result);
    for (int method = 0; method < int(run.result->methods.size()); ++method) {
      const auto figure = std::ranges::find(figures, run.result->methods[method].name, &PublishedFigure::method);
      if (figure != figures.end()) published_[int(rows_.size())] = figure->accuracy;
      rows_.push_back({run, method});
    }
  }
  show(rows_.size(), [this](int row, int column) { return cell(row, column); });
}

bool RunTableModel::isBlank(Column column) const {
  for (int row = 0; row < rowCount(); ++row)
    if (!cell(row, column).text.isEmpty()) return false;
  return true;
}

TableCell RunTableModel::cell(int row, int column) const {
  const RunRow& entry = rows_.at(row);
  const ExperimentResult& result = *entry.run.result;
  const MethodResult& method = result.methods.at(entry.method);
  const auto share = [](double value) { return TableCell{percentText(value), value}; };
  const auto time = [&](double seconds) {
    return method.outside ? TableCell{{}, 0.0} : TableCell{durationText(seconds), seconds, tr("Mean of one trial")};
  };
  switch (Column(column)) {
    case Number:
      return {QString::number(entry.run.id), entry.run.id};
    case RunName:
      return {.text = qt(result.name), .tip = qt(result.note)};
    case Name:
      return {.text = qt(method.title)};
    case Accuracy:
      return {percentText(method.accuracy), method.accuracy,
              tr("Always answering the largest class gives %1.").arg(percentText(result.majorityBaseline)),
              entry.method == bestMethod(result)};
    case Deviation:
      return {method.deviation ? qt("± " + fixedText(100 * *method.deviation, 1)) : QString(),
              method.deviation.value_or(0), tr("Between the trials")};
    case Range:
      return {percentText(method.interval.low).chopped(1) + "–" + percentText(method.interval.high),
              method.interval.low};
    case AgainstBest:
      return againstBestCell(result, entry.method);
    case Balanced:
      return share(method.balancedAccuracy);
    case MacroF1:
      return share(method.macroF1);
    case Kappa:
      return {qt(fixedText(method.kappa, 3)), method.kappa};
    case TopRanks:
      return topRanksCell(method, result.protocol.rank);
    case Published:
      return published_.contains(row) ? share(published_.at(row)) : TableCell{{}, 0.0};
    case Training:
      return time(method.trainSeconds);
    case Testing:
      return time(method.testSeconds);
    case Settings:
      return settingsCell(result, method);
  }
  return {};
}

}  // namespace lbpw::ui
