#include "ui/figures/plots/regress_figures.hpp"

#include <algorithm>
#include <cmath>

#include "core/tasks/regress/regressor.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

/// More points would only hide each other. The figure's table has them all.
constexpr std::size_t kMostValuePoints = 2000;
constexpr std::size_t kMostIntervalsDrawn = 80;

template <class T>
std::vector<T> thinnedTo(std::size_t most, const std::vector<T>& all) {
  const std::size_t count = std::min(most, all.size());
  return mapped(indicesBelow(count),
                [&](std::size_t index) { return all[(2 * index + 1) * all.size() / (2 * count)]; });
}

Figure againstTruthFigure(const std::string& id, const QString& title, const std::string& target, Series points,
                          Table table) {
  if (points.data.empty()) return {};
  const auto [least, most] = std::ranges::minmax(mapped(points.data, &Datum::key));
  points.data = thinnedTo(kMostValuePoints, points.data);
  const Series exact{
      .name = "Exact", .mark = Series::Mark::Line, .style = Series::kFaint, .data = {{least, least}, {most, most}}};
  return chartFigure(
      id, title, {.keys = {"True " + textOf(target)}, .values = {"Predicted"}, .series = {exact, std::move(points)}},
      std::move(table), 1.2);
}

std::vector<Outcome> outcomesByValue(const MethodResult& method) {
  std::vector<Outcome> all;
  for (const TrialResult& trial : method.trials) all.insert(all.end(), trial.outcomes.begin(), trial.outcomes.end());
  std::ranges::stable_sort(all, {}, [](const Outcome& outcome) { return estimateOf(outcome).value; });
  return all;
}

Table estimatesTable(const Dataset& dataset, const std::vector<Outcome>& outcomes) {
  Table table{{"Path", "True", "Predicted", "Interval low", "Interval high"}};
  for (const Outcome& outcome : outcomes) {
    const Sample& sample = dataset.samples[outcome.sample];
    const auto [value, interval] = estimateOf(outcome);
    table.rows.push_back({sample.path.string(), sample.value, value, interval.low, interval.high});
  }
  return table;
}

QString estimateTip(const Sample& sample, const Estimate& estimate) {
  return textOf(sample.path.filename().string()) + "\nTrue " + textOf(valueText({sample.value, estimate.interval})) +
         ", predicted " + textOf(valueText(estimate) + " (" + intervalText(estimate) + ")");
}

QString measuredAs(const MethodResult& method, std::string_view name) {
  const auto found =
      std::ranges::find(method.measurements, name, [](const Measurement& one) { return one.metric->name; });
  return found->value ? textOf(found->metric->text(found->value.value_or(0))) : "-";
}

}  // namespace

Figure predictedFigure(const ExperimentResult& result, int method) {
  const MethodResult& own = result.methods.at(method);
  const std::vector<Outcome> outcomes = outcomesByValue(own);
  Series points{.name = textOf(own.title),
                .mark = Series::Mark::HollowMarkers,
                .style = methodStyle(own.title),
                .detail = ": MAE " + measuredAs(own, "mae") + ", R² " + measuredAs(own, "r2")};
  for (const Outcome& outcome : outcomes) {
    const Sample& sample = result.dataset.samples[outcome.sample];
    points.data.push_back(
        {sample.value, estimateOf(outcome).value, estimateTip(sample, estimateOf(outcome)), outcome.sample});
  }
  return againstTruthFigure(safeId("predicted-" + own.name), "Predicted against true: " + textOf(own.title),
                            result.dataset.classes.front(), std::move(points),
                            estimatesTable(result.dataset, outcomes));
}

Figure predictionIntervalsFigure(const ExperimentResult& result, int method) {
  const MethodResult& own = result.methods.at(method);
  const std::vector<Outcome> outcomes = outcomesByValue(own);
  Series predicted{.name = "90% interval",
                   .mark = Series::Mark::Line,
                   .style = Series::kFaint,
                   .detail = ": holds " + measuredAs(own, "coverage") + "% of all"};
  Series inside{.name = "True, inside", .mark = Series::Mark::Markers, .style = 0};
  Series outside{.name = "Outside", .mark = Series::Mark::Markers, .style = 1};
  for (const Outcome& outcome : thinnedTo(kMostIntervalsDrawn, outcomes)) {
    const Sample& sample = result.dataset.samples[outcome.sample];
    const Estimate found = estimateOf(outcome);
    const auto place = double(predicted.data.size() + 1);
    predicted.data.push_back({.key = place, .value = found.value, .interval = found.interval});
    (sample.value < found.interval.low || sample.value > found.interval.high ? outside : inside)
        .data.push_back({place, sample.value, estimateTip(sample, found), outcome.sample});
  }
  Chart chart{.keys = {.label = outcomes.size() > kMostIntervalsDrawn
                                    ? QString("%1 of the test samples, by predicted value").arg(kMostIntervalsDrawn)
                                    : QString("Test samples, by predicted value"),
                       .wholeNumbers = true},
              .values = {textOf(result.dataset.classes.front())},
              .series = {predicted, inside, outside}};
  std::erase_if(chart.series, [](const Series& series) { return series.data.empty(); });
  return chartFigure(safeId("intervals-" + own.name), "Prediction intervals: " + textOf(own.title), std::move(chart),
                     estimatesTable(result.dataset, outcomes));
}

Figure heldOutValuesFigure(const std::vector<HeldOutValue>& answers, const std::string& target) {
  Series points{.name = "Held out in training", .mark = Series::Mark::HollowMarkers};
  Table table{{"True", "Predicted"}};
  for (const auto& [truth, predicted] : answers) {
    points.data.push_back({truth, predicted});
    table.rows.push_back({truth, predicted});
  }
  return againstTruthFigure("validation-values", "Predicted against true, on validation", target, std::move(points),
                            std::move(table));
}

Figure valuesFigure(const Dataset& dataset) {
  const auto [least, most] = std::ranges::minmax(mapped(dataset.samples, &Sample::value));
  const int bins = std::clamp(int(std::sqrt(double(dataset.samples.size()))), 1, 30);
  const double width = most > least ? (most - least) / bins : 1;
  std::vector<int> counts(bins);
  for (const Sample& sample : dataset.samples) ++counts[std::min(bins - 1, int((sample.value - least) / width))];
  Series bars{.mark = Series::Mark::Bars, .barWidth = 0.9 * width};
  Table table{{"From", "To", "Samples"}};
  for (int bin = 0; bin < bins; ++bin) {
    const double from = least + bin * width;
    const QString range = textOf(valueText(from, width) + " to " + valueText(from + width, width));
    bars.data.push_back({from + width / 2, double(counts[bin]), range + QString(": %1").arg(counts[bin]), bin});
    table.rows.push_back({from, from + width, counts[bin]});
  }
  return chartFigure("values", "Samples by value",
                     {.keys = {textOf(dataset.classes.front())},
                      .values = {.label = "Samples", .wholeNumbers = true, .fromZero = true},
                      .series = {bars}},
                     std::move(table));
}

}  // namespace lbpw::figures
