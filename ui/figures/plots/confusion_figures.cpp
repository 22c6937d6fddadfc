#include <algorithm>
#include <cmath>
#include <numeric>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/matrix.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::figures {
namespace {

Matrix confusionOf(const MethodResult& method, bool shares) {
  Matrix matrix{textOf(method.title)};
  matrix.values.reserve(method.confusion.size() * method.confusion.size());
  for (const std::vector<std::int64_t>& row : method.confusion) {
    const double factor = shares ? 100.0 / std::max(1.0, std::accumulate(row.begin(), row.end(), 0.0)) : 1;
    for (const std::int64_t count : row) matrix.values.push_back(double(count) * factor);
  }
  return matrix;
}

MatrixPlot confusionPlot(const ExperimentResult& result, std::vector<Matrix> panels, const ConfusionOptions& options,
                         bool difference) {
  MatrixPlot plot{.panels = std::move(panels), .rowAxis = "True class", .columnAxis = "Predicted class"};
  plot.names = mapped(result.dataset.classes, textOf);
  double most = options.shares && !difference ? 100 : 1;
  for (const Matrix& matrix : plot.panels) {
    for (const double value : matrix.values) most = std::max(most, std::abs(value));
  }
  plot.scale = difference ? HeatScale::around0(most) : HeatScale{.high = most, .roots = true};
  plot.wholeNumbers = !options.shares;
  plot.scaleLabel = options.shares                             ? "Share of the true class (%)"
                    : result.dataset.task == TaskKind::Segment ? "Test pixels"
                                                               : "Test samples";
  if (options.threshold > 1) plot.scaleLabel += QString("; numbers from %1").arg(options.threshold);

  const auto spell = [difference](double value, int decimals) {
    return (difference && value > 0 ? "+" : "") + fixed(value, decimals);
  };
  plot.print = [=](double value) {
    return std::abs(value) < options.threshold - 1e-9 ? QString() : spell(value, std::abs(value) < 0.5 ? 1 : 0);
  };
  plot.tip = [=, names = plot.names, panels = plot.panels](int panel, int row, int column) {
    const double value = panels[panel].values[row * names.size() + column];
    const QString amount = options.shares ? spell(value, 1) + "% of the class"
                                          : spell(value, 0) + (std::abs(value) == 1 ? " sample" : " samples");
    return "True: " + names[row] + "\nPredicted: " + names[column] + '\n' + panels[panel].title + ": " + amount;
  };
  return plot;
}

}  // namespace

Figure confusionFigure(const ExperimentResult& result, const std::vector<int>& methods,
                       const ConfusionOptions& options) {
  std::vector<Matrix> panels;
  std::string id = "confusion";
  QStringList titles;
  for (const int method : methods) {
    panels.push_back(confusionOf(result.methods.at(method), options.shares));
    id += '-' + result.methods[method].name;
    titles << panels.back().title;
  }
  return matrixFigure(id, "Confusion: " + titles.join(", "), confusionPlot(result, std::move(panels), options, false));
}

Figure confusionDifferenceFigure(const ExperimentResult& result, int first, int second,
                                 const ConfusionOptions& options) {
  Matrix difference = confusionOf(result.methods.at(first), options.shares);
  const Matrix other = confusionOf(result.methods.at(second), options.shares);
  std::ranges::transform(difference.values, other.values, difference.values.begin(), std::minus<>());
  difference.title += " minus " + other.title;
  return matrixFigure("confusion-difference", "Confusion: " + difference.title,
                      confusionPlot(result, {difference}, options, true));
}

Figure commonMistakesFigure(const ExperimentResult& result, int method) {
  constexpr std::size_t kMostMistakes = 15;
  struct Mistake {
    int truth;
    int predicted;
    int count;
  };
  const MethodResult& shown = result.methods.at(method);
  const std::vector<std::string>& classes = result.dataset.classes;
  std::vector<Mistake> mistakes;
  for (int truth = 0; truth < int(classes.size()); ++truth) {
    for (int predicted = 0; predicted < int(classes.size()); ++predicted) {
      const auto count = int(shown.confusion[truth][predicted]);
      if (truth != predicted && count > 0) mistakes.push_back({truth, predicted, count});
    }
  }
  std::ranges::stable_sort(mistakes, std::greater<>(), &Mistake::count);

  Chart chart{.values = {.label = "Test samples (true → predicted)", .wholeNumbers = true, .fromZero = true},
              .series = {{.mark = Series::Mark::Bars, .style = methodStyle(shown.title), .panel = method}}};
  Table table{{"True class", "Predicted class", "Samples"}};
  for (const auto& [truth, predicted, count] : mistakes) {
    table.rows.push_back({classes[truth], classes[predicted], count});
    const int row = int(chart.rows.size());
    if (chart.rows.size() == kMostMistakes) continue;
    chart.rows.push_back(textOf(classes[truth]) + " → " + textOf(classes[predicted]));
    chart.series[0].data.push_back({double(row), double(count), chart.rows.back() + QString(": %1").arg(count), row});
  }
  if (mistakes.empty()) chart.rows = {"No mistakes"};
  return chartFigure("mistakes-" + shown.name, "Commonest mistakes: " + textOf(shown.title), std::move(chart),
                     std::move(table));
}

}  // namespace lbpw::figures
