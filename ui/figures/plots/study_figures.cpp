#include "ui/figures/plots/study_figures.hpp"

#include <algorithm>

#include "core/tasks/task.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/small_multiples.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/result_tables.hpp"

namespace lbpw::figures {
namespace {

const TaskMetric& metricOfStudy(const StudyResult& study) { return taskOf(study.task).metrics.front(); }

std::vector<int> methodsByRank(const RankTest& ranks) {
  std::vector<int> order = indicesBelow(ranks.meanRanks.size());
  std::ranges::stable_sort(order, {}, [&](int method) { return ranks.meanRanks[method]; });
  return order;
}

Chart chartOfDataset(const StudyResult& study, int dataset) {
  Chart chart{.values = axisOf(metricOfStudy(study)), .withLegend = false};
  for (int row = 0; row < int(study.methods.size()); ++row) {
    const auto& [name, title, cells] = study.methods[row];
    const Measurement& cell = cells[dataset];
    chart.rows.push_back(textOf(title));
    chart.rowNotes.push_back(cell.value ? textOf(cell.metric->text(*cell.value)) : QString());
    if (!cell.value) continue;
    const QString tip = textOf(title + " on " + study.datasets[dataset]) + '\n' + textOf(withInterval(cell));
    chart.series.push_back({.mark = Series::Mark::Markers,
                            .style = methodStyle(title),
                            .data = {datumOf(cell, row, tip, row)},
                            .panel = dataset});
  }
  return chart;
}

/// The ranks on one axis, each with a line to its name. The better half is named on the left.
struct RankDiagram {
  RankTest ranks;
  std::vector<std::string> titles;
  std::optional<int> reference;
  std::vector<int> order = methodsByRank(ranks);

  static constexpr double kAxisDepth = 3 * kLine + 8;
  static constexpr double kBarPitch = 7;

  /// The longest stretches of methods that the test does not tell apart, as their first and last ranks.
  std::vector<Interval> cliques() const {
    std::vector<Interval> found;
    for (std::size_t first = 0, reached = 0; first < order.size(); ++first) {
      std::size_t last = first;
      while (last + 1 < order.size() && !ranks.differ(order[first], order[last + 1])) ++last;
      if (reference && order[first] != *reference) continue;
      std::size_t start = first;
      while (reference && start > 0 && !ranks.differ(order[start - 1], *reference)) --start;
      if (last > start && (found.empty() || last > reached))
        found.push_back({ranks.meanRanks[order[start]], ranks.meanRanks[order[last]]});
      reached = std::max(reached, last);
    }
    return found;
  }

  int namesOnLeft() const { return int(order.size() + 1) / 2; }
  double barsDepth() const { return 10 + kBarPitch * double(cliques().size()); }
  static double nameRoom(double width) { return 0.3 * width; }
  QString nameOf(int method) const { return shownName(textOf(titles[method])); }

  double namePitch(double width) const {
    const auto linesOf = [&](int method) { return wrapText(nameOf(method), nameRoom(width), 3).size(); };
    return 6 + kLine * double(std::ranges::max(mapped(order, linesOf)));
  }
  double height(double width) const { return kAxisDepth + barsDepth() + namePitch(width) * namesOnLeft() + 10; }

  void draw(Canvas& canvas, const QRectF& area) const {
    constexpr double kStub = 34;
    const Colours& colours = canvas.colours();
    const double top = area.top() + std::max(0.0, area.height() - height(area.width())) / 2;
    const std::vector<QString> all = mapped(order, [&](int method) { return nameOf(method); });
    const double names = std::min(widestText(all) * 1.1 + 2, nameRoom(area.width()));
    const double left = area.left() + names + 6 + kStub;
    const double right = area.right() - names - 6 - kStub;
    if (right - left < 20) return noteCramped();
    const double axis = top + kAxisDepth;
    const int count = int(order.size());
    const auto xOf = [&](double rank) { return left + (right - left) * (rank - 1) / (count - 1); };

    const double reach = std::min(xOf(1 + ranks.criticalDifference), right);
    const double ruler = top + kLine + 6;
    const bool fits = ranks.criticalDifference <= count - 1;
    canvas.line({left, ruler}, {reach, ruler}, colours.text, 1.2);
    canvas.line({left, ruler - 3}, {left, ruler + 3}, colours.text, 1.2);
    if (fits) canvas.line({reach, ruler - 3}, {reach, ruler + 3}, colours.text, 1.2);
    canvas.text({left, top, reach - left, kLine},
                "CD = " + fixed(ranks.criticalDifference, 2) + (fits ? "" : ", beyond the axis"),
                {.size = kSmallTextSize});
    canvas.line({left, axis}, {right, axis}, colours.text, 1);
    const int stride = int(std::ceil(18 * (count - 1) / (right - left)));
    for (int rank = 1; rank <= count; ++rank) {
      canvas.line({xOf(rank), axis - 4}, {xOf(rank), axis}, colours.text, 1);
      if ((rank - 1) % stride == 0)
        canvas.text({xOf(rank), axis - 5 - kLine, 0, kLine}, QString::number(rank), {.size = kSmallTextSize});
    }

    const double pitch = std::min(namePitch(area.width()), (area.bottom() - axis - barsDepth()) / namesOnLeft());
    for (int place = 0; place < count; ++place) {
      const int method = order[place];
      const bool onLeft = place < namesOnLeft();
      const double x = xOf(ranks.meanRanks[method]);
      const double y = axis + barsDepth() + pitch * ((onLeft ? place : count - 1 - place) + 0.6);
      const double end = onLeft ? left - kStub : right + kStub;
      const QColor colour = colours.series(methodStyle(titles[method]));
      const Qt::Alignment inwards = (onLeft ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
      canvas.line({x, axis}, {x, y}, colour, 1.3);
      canvas.line({x, y}, {end, y}, colour, 1.3);
      canvas.disc({x, axis}, 2.5, colour);
      canvas.text({onLeft ? end : right, y - kLine + 1, kStub, kLine}, fixed(ranks.meanRanks[method], 2),
                  {.size = kSmallTextSize});
      const QRectF box(onLeft ? end - 6 - names : end + 6, y - pitch / 2, names, pitch);
      canvas.fitText(box, all[place], {.bold = method == reference, .align = inwards});
      canvas.addPart(
          {.index = method, .tip = all[place] + "\nMean rank " + fixed(ranks.meanRanks[method], 2), .area = box});
    }
    for (double y = axis + 9; const auto& [low, high] : cliques()) {
      canvas.line({xOf(low) - 3, y}, {xOf(high) + 3, y}, colours.text, 3);
      y += kBarPitch;
    }
  }
};

/// A method of an ablation against its reference.
struct AblatedVariant {
  int method = 0;
  Measurement change;
  const Comparison* test = nullptr;
};

std::vector<AblatedVariant> variantsOfAblation(const ExperimentResult& result) {
  if (!result.reference) return {};
  return mapped(result.comparisons, [&](const Comparison& pair) {
    const bool first = pair.second == result.reference;
    Measurement change{&taskOf(result.dataset.task).metrics.front(), first ? pair.difference : -pair.difference,
                       pair.interval};
    if (pair.interval && !first) change.interval = {-pair.interval->high, -pair.interval->low};
    return AblatedVariant{first ? pair.first : pair.second, change, &pair};
  });
}

std::string headingOfChange(const TaskMetric& metric) { return metric.isShare ? "Change (points)" : "Change"; }

}  // namespace

std::string withInterval(const Measurement& measured) {
  const TaskMetric& metric = *measured.metric;
  if (!measured.value) return {};
  const auto text = [&, decimals = metric.decimals(*measured.value)](double value) {
    return fixedText(metric.shown(value), decimals);
  };
  if (!measured.interval) return text(*measured.value);
  return fmt::format("{} ({} to {})", text(*measured.value), text(measured.interval->low),
                     text(measured.interval->high));
}

Axis axisOf(const TaskMetric& metric) {
  return {.label = textOf(metric.heading()), .ceiling = metric.isShare ? 100 : Axis().ceiling};
}

Datum datumOf(const Measurement& measured, double key, const QString& tip, int index) {
  const TaskMetric& metric = *measured.metric;
  Datum datum{key, metric.shown(measured.value.value_or(0)), tip, index};
  if (measured.interval) datum.interval = {metric.shown(measured.interval->low), metric.shown(measured.interval->high)};
  return datum;
}

Table studyTable(const StudyResult& study) {
  Table table{{"Method"}};
  table.columns.insert(table.columns.end(), study.datasets.begin(), study.datasets.end());
  if (study.ranks) table.columns.emplace_back("Mean rank");
  for (std::size_t column = 1; column < table.columns.size(); ++column)
    table.markBest(column, column > study.datasets.size() ? Best::Lowest : bestBy(metricOfStudy(study)));
  for (const auto& [name, title, cells] : study.methods) {
    std::vector<Cell> row{title};
    for (const Measurement& cell : cells) row.push_back(cell.value ? Cell(withInterval(cell)) : Cell());
    if (study.ranks) row.emplace_back(Rounded{study.ranks->meanRanks[table.rows.size()], 2});
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table ranksTable(const StudyResult& study) {
  if (!study.ranks) return {};
  const RankTest& ranks = *study.ranks;
  Table table{{"Method", "Mean rank", "Differs from"}};
  table.markBest(1, Best::Lowest);
  for (const int method : methodsByRank(ranks)) {
    const std::vector<int> apart = filtered(methodsByRank(ranks), [&](int other) {
      return ranks.differ(method, other) && (!study.reference || study.reference == method || study.reference == other);
    });
    const auto titles = mapped(valuesAt(study.methods, apart), &StudyResult::Row::title);
    table.rows.push_back({study.methods[method].title, Rounded{ranks.meanRanks[method], 2},
                          apart.empty() ? "none" : fmt::to_string(fmt::join(titles, "; "))});
  }
  return table;
}

Figure studyFigure(const StudyResult& study) {
  const TaskMetric& metric = metricOfStudy(study);
  Table table{{"Method", "Dataset", metric.title, "Interval low", "Interval high"}};
  std::vector<Chart> charts;
  std::vector<QString> names;
  for (int dataset = 0; dataset < int(study.datasets.size()); ++dataset) {
    Chart chart = chartOfDataset(study, dataset);
    if (chart.series.empty()) continue;
    charts.push_back(std::move(chart));
    names.push_back(textOf(study.datasets[dataset]));
    for (const auto& [name, title, cells] : study.methods) {
      const auto& [ignored, value, interval] = cells[dataset];
      table.rows.push_back({title, study.datasets[dataset], cellOf(value), interval ? Cell(interval->low) : Cell(),
                            interval ? Cell(interval->high) : Cell()});
    }
  }
  if (charts.empty()) return {};
  const auto panels = [names, rows = charts.front().rows] {
    const double widest = widestText(mapped(rows, shownName), kSmallTextSize);
    return SmallMultiples{names, std::clamp(widest / 0.38, 210.0, 330.0),
                          50 + (widest > 120 ? 28 : 19) * double(rows.size())};
  };
  return Figure({.id = "study",
                 .title = textOf(metric.title) + " on each dataset, with 95% intervals",
                 .draw =
                     [panels, charts](Canvas& canvas, const QRectF& area) {
                       for (std::size_t index = 0; const QRectF& box : panels().place(canvas, area))
                         drawChart(canvas, box, charts[index++]);
                     },
                 .table = [table = std::move(table)] { return table; },
                 .height = [panels](double width) { return panels().heightFor(width); }});
}

Figure criticalDifferenceFigure(const StudyResult& study) {
  if (!study.ranks) return {};
  const RankTest& ranks = *study.ranks;
  const auto diagram = std::make_shared<const RankDiagram>(
      RankDiagram{ranks, mapped(study.methods, &StudyResult::Row::title), study.reference});
  Table table{{"Method", "Mean rank", "Critical difference", "Friedman's χ²", "p"}};
  for (const int method : diagram->order)
    table.rows.push_back({study.methods[method].title, ranks.meanRanks[method], ranks.criticalDifference,
                          ranks.statistic, ranks.pValue});
  const Figure figure({.id = "critical-difference",
                       .title = "Mean ranks and their critical difference",
                       .draw = [diagram](Canvas& canvas, const QRectF& area) { diagram->draw(canvas, area); },
                       .table = [table = std::move(table)] { return table; },
                       .height = [diagram](double width) { return diagram->height(width); }});
  return captioned(
      figure,
      textOf(fmt::format(
          "Mean ranks over {} datasets; Friedman's {}. A bar joins methods that are not told {} ({}, 5%).",
          ranks.datasets, pValueText(ranks.pValue), study.reference ? "from the reference" : "apart", ranks.postHoc)));
}

std::vector<Figure> studyFigures(const StudyResult& study) {
  return withoutEmpty({studyFigure(study), criticalDifferenceFigure(study)});
}

Table ablationTable(const ExperimentResult& result) {
  const std::vector<AblatedVariant> variants = variantsOfAblation(result);
  if (variants.empty()) return {};
  const TaskMetric& metric = *variants.front().change.metric;
  Table table{
      {"Method", metric.heading(), headingOfChange(metric), variants.size() > 1 ? "p (Holm)" : "p", "Within noise"}};
  table.markBest(1, bestBy(metric));
  const MethodResult& reference = result.methods[result.reference.value_or(0)];
  table.rows.push_back({reference.title, withInterval(reference.measurements.front()), "reference", {}, {}});
  for (const auto& [method, change, test] : variants) {
    table.rows.push_back({result.methods[method].title, withInterval(result.methods[method].measurements.front()),
                          withInterval(change),
                          test->adjustedPValue < 0.001 ? Cell("<0.001") : Cell(Rounded{test->adjustedPValue, 3}),
                          test->withinNoise ? "yes" : "no"});
  }
  return table;
}

Figure ablationFigure(const ExperimentResult& result) {
  const std::vector<AblatedVariant> variants = variantsOfAblation(result);
  if (variants.empty()) return {};
  const TaskMetric& metric = *variants.front().change.metric;
  const std::string& reference = result.methods[result.reference.value_or(0)].title;
  Chart chart{.values = {textOf(metric.title + " less the reference's" + (metric.isShare ? " (points)" : "") +
                                ", with 95% interval")},
              .series = {{.mark = Series::Mark::Line,
                          .style = Series::kFaint,
                          .data = {{-0.45, 0}, {double(variants.size()) + 0.45, 0}}},
                         {.mark = Series::Mark::Markers, .style = methodStyle(reference), .data = {{0, 0}}}},
              .rows = {textOf(reference)},
              .rowNotes = {"reference"},
              .withLegend = false};
  Table table{{"Method", "Change", "Interval low", "Interval high", "p", "Holm-adjusted p"}};
  for (const auto& [method, change, test] : variants) {
    const std::string& title = result.methods[method].title;
    const Datum datum = datumOf(change, double(chart.rows.size()), textOf(test->verdict), method);
    chart.series.push_back({.mark = Series::Mark::Markers, .style = methodStyle(title), .data = {datum}});
    chart.rows.push_back(textOf(title));
    chart.rowNotes.push_back(textOf(pValueText(test->adjustedPValue)));
    table.rows.push_back({title, cellOf(change.value), change.interval ? Cell(change.interval->low) : Cell(),
                          change.interval ? Cell(change.interval->high) : Cell(), test->pValue, test->adjustedPValue});
  }
  return chartFigure("ablation", "Ablation: " + textOf(reference), std::move(chart), std::move(table));
}

Table tuningTable(const ExperimentResult& result) {
  Table table{{"Method", "Chosen by tuning", "Trials"}};
  for (const MethodResult& method : result.methods) {
    std::map<std::string, std::int64_t> counts;
    for (const TrialResult& trial : method.trials) {
      if (!trial.tuned.empty()) ++counts[textOfValues(trial.tuned)];
    }
    std::vector<std::pair<std::string, std::int64_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, {}, [](const auto& choice) { return -choice.second; });
    for (const auto& [values, count] : ranked) table.rows.push_back({method.title, values, count});
  }
  return table;
}

}  // namespace lbpw::figures
