#include "ui/figures/plots/result_figures.hpp"

#include <algorithm>
#include <array>

#include "core/tasks/task.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr std::size_t kMostClassRows = 40;

Axis accuracyAxis(const QString& label = "Accuracy (%)") { return {.label = label, .ceiling = 100}; }

/// Bars that share each row with `lanes - 1` other series. In greyscale, more than two need markers.
Series barLane(const QString& name, int style, int lane, int lanes) {
  return {
      .name = name, .mark = lanes > 2 ? Series::Mark::MarkedBars : Series::Mark::Bars, .style = style, .panel = lane};
}

Series methodCurve(const std::string& title, const Chart& chart) {
  return {.name = textOf(title), .style = methodStyle(title), .panel = int(chart.series.size())};
}

/// All classes in order; of too many, those with the least `score`.
std::vector<int> classesToShow(const std::vector<double>& scores) {
  std::vector<int> classes = indicesBelow(scores.size());
  if (classes.size() > kMostClassRows) {
    std::ranges::stable_sort(classes, {}, [&](int label) { return scores[label]; });
    classes.resize(kMostClassRows);
  }
  return classes;
}

QString subsetNote(const QString& which, std::size_t classes) {
  return classes > kMostClassRows ? QString(", the %1 %2 of %3 classes").arg(kMostClassRows).arg(which).arg(classes)
                                  : QString();
}

}  // namespace

Figure accuracyFigure(const ExperimentResult& result, const std::vector<PublishedFigure>& published) {
  const TaskMetric& metric = taskOf(result.dataset.task).metrics.front();
  Chart chart{
      .values = metric.isShare ? accuracyAxis(textOf(metric.heading()))
                               : Axis{textOf(metric.title + " of " + result.dataset.classes.front())},
      .series = {{.name = "Mean and 95% interval", .mark = Series::Mark::LineAndMarkers, .style = Series::kPlain}},
      .spareRows = int(published.size())};
  Series trials{.name = "One trial", .mark = Series::Mark::Dots, .style = Series::kFaint};
  Series papers{.name = "Published", .mark = Series::Mark::HollowMarkers, .style = Series::kPlain};
  Table table{{"Method", "Source", metric.title, "Interval low", "Interval high"}};
  for (int row = 0; row < int(result.methods.size()); ++row) {
    const MethodResult& method = result.methods[row];
    chart.rows.push_back(textOf(method.title));
    const auto& [ignored, measured, interval] = method.measurements.front();
    chart.rowNotes.push_back(measured ? textOf(metric.text(*measured)) : QString());
    if (!measured) continue;
    const double value = *measured;
    Datum datum{double(row), metric.shown(value),
                chart.rows.back() + '\n' + chart.rowNotes.back() + (metric.isShare ? "%" : ""), row};
    if (interval) {
      datum.tip += " (" + textOf(metric.text(interval->low) + " to " + metric.text(interval->high)) + ')';
      datum.interval = {metric.shown(interval->low), metric.shown(interval->high)};
    }
    chart.series.push_back({.mark = Series::Mark::Markers, .style = methodStyle(method.title), .data = {datum}});
    table.rows.push_back({method.title, "mean", value, interval ? Cell(interval->low) : Cell(),
                          interval ? Cell(interval->high) : Cell()});
    for (std::size_t trial = 0; method.trialValues.size() > 1 && trial < method.trialValues.size(); ++trial) {
      trials.data.push_back({double(row), metric.shown(method.trialValues[trial])});
      table.rows.push_back({method.title, "trial " + std::to_string(trial + 1), method.trialValues[trial], {}, {}});
    }
  }
  for (const PublishedFigure& figure : published) {
    papers.data.push_back({double(chart.rows.size()), 100 * figure.accuracy});
    chart.rows.push_back(textOf(figure.title) + " (published)");
    chart.rowNotes.push_back(fixed(100 * figure.accuracy, 1));
    table.rows.push_back({figure.title + " (published)", "published", figure.accuracy, {}, {}});
  }
  for (const Series& series : {trials, papers}) {
    if (!series.data.empty()) chart.series.push_back(series);
  }
  if (table.rows.empty()) return {};
  return chartFigure(metric.title, textOf(metric.title), std::move(chart), std::move(table));
}

Figure rankFigure(const ExperimentResult& result) {
  const int mostRank = std::max(20, result.protocol.rank);
  Chart chart{.keys = {.label = "Rank, k", .wholeNumbers = true},
              .values = accuracyAxis("True class in the best k (%)")};
  Table table{{"Method", "k", "Accuracy"}};
  for (const MethodResult& method : result.methods) {
    Series& series = chart.series.emplace_back(methodCurve(method.title, chart));
    for (int k = 1; k <= int(method.rankAccuracies.size()); ++k) {
      const double share = method.rankAccuracies[k - 1];
      table.rows.push_back({method.title, k, share});
      if (k > mostRank) continue;
      series.data.push_back(
          {double(k), 100 * share, series.name + QString("\nRank %1: ").arg(k) + percent(share), k - 1});
    }
  }
  return chartFigure("rank-k", "Rank-k accuracy", std::move(chart), std::move(table));
}

Figure perClassFigure(const ExperimentResult& result, ClassMeasure measure) {
  const auto values = std::array{&MethodResult::recall, &MethodResult::precision, &MethodResult::iou}.at(int(measure));
  const QString name = std::array{"Recall", "Precision", "IoU"}.at(int(measure));
  const std::vector<std::string>& classes = result.dataset.classes;
  Table table{.columns = {"Class"}, .bestInRow = Best::Highest};
  for (const std::string& label : classes) table.rows.push_back({label});
  std::vector<double> ease(classes.size());
  for (const MethodResult& method : result.methods) {
    table.columns.push_back(method.title);
    for (std::size_t label = 0; label < classes.size(); ++label) {
      table.rows[label].push_back(cellOf((method.*values)[label]));
      ease[label] += (method.*values)[label].value_or(1);
    }
  }

  const std::vector<int> shown = classesToShow(ease);
  Chart chart{
      .values = {.label = name + " (%)" + subsetNote("hardest", classes.size()), .fromZero = true, .ceiling = 100},
      .lanes = true};
  for (const int label : shown) chart.rows.push_back(textOf(classes[label]));
  for (const MethodResult& method : result.methods) {
    Series lane =
        barLane(textOf(method.title), methodStyle(method.title), int(chart.series.size()), int(result.methods.size()));
    for (int row = 0; row < int(shown.size()); ++row) {
      if (const std::optional<double> share = (method.*values)[shown[row]]) {
        lane.data.push_back(
            {double(row), 100 * *share, chart.rows[row] + '\n' + lane.name + ": " + percent(*share), shown[row]});
      }
    }
    chart.series.push_back(std::move(lane));
  }
  return chartFigure("class-" + name.toStdString(), name + " of each class", std::move(chart), std::move(table));
}

Figure timeFigure(const ExperimentResult& result) {
  Chart chart{.values = {.label = "Seconds a trial", .fromZero = true},
              .series = {barLane("Training", Series::kPlain, 0, 2), barLane("Testing", Series::kFaint, 1, 2)},
              .lanes = true};
  Table table{{"Method", "Training (s)", "Testing (s)"}, {}, {Best::None, Best::Lowest, Best::Lowest}};
  for (int row = 0; row < int(result.methods.size()); ++row) {
    const MethodResult& method = result.methods[row];
    if (method.outside) continue;
    chart.rows.push_back(textOf(method.title));
    chart.rowNotes.push_back(significant(method.trainSeconds + method.testSeconds) + " s");
    for (Series& lane : chart.series) {
      const double seconds = lane.panel == 0 ? method.trainSeconds : method.testSeconds;
      lane.data.push_back({double(chart.rows.size() - 1), seconds,
                           chart.rows.back() + '\n' + lane.name + ": " + significant(seconds) + " s", row});
    }
    table.rows.push_back({method.title, method.trainSeconds, method.testSeconds});
  }
  if (chart.rows.empty()) return {};
  return chartFigure("time", "Training and testing time", std::move(chart), std::move(table));
}

Figure classSizesFigure(const Dataset& dataset) {
  const std::vector<int> sizes = dataset.classSizes();
  Chart chart{
      .values = {.label = "Samples" + subsetNote("smallest", sizes.size()), .wholeNumbers = true, .fromZero = true},
      .series = {barLane({}, 0, 0, 1)}};
  for (const int label : classesToShow({sizes.begin(), sizes.end()})) {
    const QString name = textOf(dataset.classes[label]);
    chart.series[0].data.push_back(
        {double(chart.rows.size()), double(sizes[label]), name + QString(": %1").arg(sizes[label]), label});
    chart.rows.push_back(name);
  }
  Table table{{"Class", "Samples"}};
  for (std::size_t label = 0; label < sizes.size(); ++label)
    table.rows.push_back({dataset.classes[label], sizes[label]});
  return chartFigure("class-sizes", "Samples in each class", std::move(chart), std::move(table));
}

Figure featureMapFigure(const FeatureMap& map) {
  constexpr std::size_t kMostInLegend = 24;
  const std::vector<std::string>& classes = map.dataset.classes;
  Chart chart{.keys = {"t-SNE 1"}, .values = {"t-SNE 2"}, .withLegend = classes.size() <= kMostInLegend};
  for (int label = 0; label < int(classes.size()); ++label) {
    chart.series.push_back({.name = textOf(classes[label]),
                            .mark = Series::Mark::Markers,
                            .style = label,
                            .panel = label,
                            .ofClass = true});
  }
  Table table{{"Path", "Class", "x", "y"}};
  for (int index = 0; index < int(map.points.size()); ++index) {
    const Sample& sample = map.dataset.samples[index];
    const cv::Point2d point = map.points[index];
    Series& series = chart.series[sample.label];
    series.data.push_back({point.x, point.y, series.name + '\n' + textOf(sample.path.filename().string()), index});
    table.rows.push_back({sample.path.string(), classes[sample.label], point.x, point.y});
  }
  return chartFigure(safeId("feature-map-" + map.title), "Map of the features: " + textOf(map.title), std::move(chart),
                     std::move(table), 1.1);
}

}  // namespace lbpw::figures
