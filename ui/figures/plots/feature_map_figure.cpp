#include "ui/figures/plots/feature_map_figure.hpp"

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {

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
    series.data.push_back({point.x, point.y, series.name + '\n' + textOf(sample.path.filename()), index});
    table.rows.push_back({sample.path.string(), classes[sample.label], point.x, point.y});
  }
  return chartFigure(safeId("feature-map-" + map.title), "Map of the features: " + textOf(map.title), std::move(chart),
                     std::move(table), 1.1);
}

}  // namespace lbpw::figures
