#include "ui/figures/plots/line_figure.hpp"

#include "core/tasks/inspect/inspector.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {

Figure scoreTrendFigure(std::span<const Prediction> parts, int first, double threshold) {
  Chart chart{.keys = {"Part", true},
              .values = {"Score", false, true},
              .series = {{"Good", Series::Mark::Markers, 0},
                         {"Defective", Series::Mark::Markers, 1},
                         {"Invalid", Series::Mark::HollowMarkers, Series::kPlain},
                         {"Threshold", Series::Mark::Line, Series::kFaint}}};
  chart.series.back().data = {{first - 0.5, threshold}, {first - 0.5 + double(parts.size()), threshold}};
  Table table{{"Part", "File", "Verdict", "Score"}};
  for (int number = first; const Prediction& part : parts) {
    const bool valid = part.verdict() != Verdict::Invalid;
    chart.series[part.label].data.push_back(
        {double(number), valid ? part.score.value_or(0) : 0, textOf(part.path.filename().string()), number});
    table.rows.push_back({std::int64_t{number++}, part.path.string(), verdictText(part.verdict()), cellOf(part.score)});
  }
  std::erase_if(chart.series, [](const Series& series) { return series.data.empty(); });
  return chartFigure("score-trend", "Scores of the last parts", std::move(chart), std::move(table), 3);
}

}  // namespace lbpw::figures
