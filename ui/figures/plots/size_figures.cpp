#include "ui/figures/plots/size_figures.hpp"

#include <algorithm>
#include <cmath>

#include "core/codecs/folder_walk.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

Axis diameterAxis(const SizeDistribution& sizes) {
  return {.label = textOf("Equivalent diameter (" + lengthUnitText(sizes.unit) + ")")};
}

Figure sizeHistogram(const SizeDistribution& sizes, const std::string& name) {
  const std::vector<double>& all = sizes.diameters;
  const double step = roundStep(std::min(all.front(), 0.8 * all.back()), all.back(),
                                std::clamp(2 * std::sqrt(double(all.size())), 5.0, 40.0));
  Series bars{.name = textOf(name),
              .mark = Series::Mark::Bars,
              .barWidth = 0.9 * step,
              .detail = QString(": %1 whole, %2 at the border left out").arg(all.size()).arg(sizes.atBorder)};
  Table table{{"from (" + sizes.unit + ")", "to (" + sizes.unit + ")", "objects"}};
  const auto binOf = [step](double diameter) { return int(diameter / step); };
  for (int bin = binOf(all.front()); bin <= binOf(all.back()); ++bin) {
    const std::int64_t count = std::ranges::count(all, bin, binOf);
    const QString tip = QString("%1 to %2: %3").arg(significant(bin * step), significant((bin + 1) * step)).arg(count);
    bars.data.push_back({(bin + 0.5) * step, double(count), tip, int(bars.data.size())});
    table.rows.push_back({bin * step, (bin + 1) * step, count});
  }
  return chartFigure("size-histogram-" + name, "Sizes: " + textOf(name),
                     {diameterAxis(sizes), {.label = "Objects", .wholeNumbers = true, .fromZero = true}, {bars}},
                     table);
}

Figure cumulativeSizes(const SizeDistribution& sizes, const std::string& name) {
  const std::string weight = sizes.solid ? "volume" : "area";
  Chart chart{diameterAxis(sizes), {.label = "Cumulative (%)", .fromZero = true, .ceiling = 100}};
  Table table{
      {"share (%)", "diameter by number (" + sizes.unit + ")", "diameter by " + weight + " (" + sizes.unit + ")"}};
  for (std::int64_t share = 0; share <= 100; ++share)
    table.rows.push_back({share, sizes.byNumber(double(share) / 100), sizes.byArea(double(share) / 100)});
  for (const int way : {0, 1}) {
    Series line{.name = way == 0 ? "By number" : textOf("By " + weight), .mark = Series::Mark::Line, .style = way};
    Series marks{.mark = Series::Mark::Markers, .style = way, .panel = way};
    for (int share = 0; share <= 100; ++share) {
      const double diameter = std::get<double>(table.rows[share][1 + way]);
      line.data.push_back({diameter, double(share)});
      if (share % 40 != 10) continue;
      marks.data.push_back({diameter, double(share), QString("D%1 %2").arg(share).arg(significant(diameter)), share});
      line.detail += (share == 10 ? ": " : ", ") + marks.data.back().tip;
    }
    chart.series.insert(chart.series.end(), {line, marks});
  }
  return chartFigure("size-distribution-" + name, "Size distribution: " + textOf(name), chart, table);
}

Figure sharesOverTime(const Prediction& series, const ClassLegend& legend) {
  const double step = series.geometry.frameSeconds;
  Chart chart{{.label = step > 0 ? "Time (s)" : "Frame", .wholeNumbers = step == 0},
              {.label = "Share (%)", .fromZero = true, .ceiling = 100}};
  Table table{{step > 0 ? "time (s)" : "frame", "class", "share (%)"}};
  for (int label = 0; label < legend.size(); ++label)
    chart.series.push_back({.name = textOf(legend.classes[label].name), .style = label, .panel = label});
  for (int frame = 0; frame < std::ssize(series.areasOverTime); ++frame) {
    const double time = step > 0 ? step * frame : frame;
    const std::vector<double> shares = areaShares(series.areasOverTime[frame]);
    for (int label = 0; label < legend.size(); ++label) {
      Series& line = chart.series[label];
      const double share = 100 * shares.at(label);
      line.data.push_back({time, share, QString("%1: %2%").arg(line.name, significant(share)), frame});
      table.rows.push_back({time, legend.classes[label].name, share});
    }
  }
  return chartFigure("shares-over-time-" + sampleStem(series.path),
                     "Shares over time: " + textOf(series.path.filename().string()), chart, table);
}

}  // namespace

std::vector<Figure> sharesOverTimeFigures(std::span<const Prediction> predictions, const ClassLegend& legend) {
  std::vector<Figure> figures;
  for (const Prediction& one : predictions) {
    if (!one.areasOverTime.empty()) figures.push_back(sharesOverTime(one, legend));
  }
  return figures;
}

std::vector<Figure> sizeFigures(const std::vector<SizeDistribution>& distributions, const ClassLegend& legend) {
  std::vector<Figure> figures;
  for (const SizeDistribution& sizes : distributions) {
    if (sizes.diameters.empty()) continue;
    const std::string& name = legend.classes.at(sizes.label).name;
    figures.insert(figures.end(), {sizeHistogram(sizes, name), cumulativeSizes(sizes, name)});
  }
  return figures;
}

}  // namespace lbpw::figures
