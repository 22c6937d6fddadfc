#include "ui/figures/draw/chart_shape.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/information_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr double kValueAxisRoom = 24;

bool isInBits(int predictor) { return Predictor(predictor) != Predictor::SampleInformation; }

QString predictorTitle(int predictor) {
  return isInBits(predictor) ? textOf(infoOf(Predictor(predictor)).title) : "Sample score";
}

Chart predictorChart(const AccuracyStudy& study, int predictor) {
  const QString title = predictorTitle(predictor);
  const bool inBits = isInBits(predictor);
  Chart chart{.keys = {inBits ? "Bits" : "Score"},
              .values = {.label = "Accuracy (%)", .ceiling = 100},
              .series = {{.name = "Random structures", .mark = Series::Mark::Dots, .style = Series::kPlain}}};
  chart.withLegend = false;
  for (int index = 0; index < int(study.structures.size()); ++index) {
    const JudgedStructure& judged = study.structures[index];
    if (!judged.title.empty()) {
      chart.series.push_back(
          {.name = textOf(judged.title), .mark = Series::Mark::Markers, .style = methodStyle(judged.title)});
    }
    const QString name = judged.title.empty() ? QString("Random structure %1").arg(index + 1) : textOf(judged.title);
    const double bits = judged.bits.at(predictor);
    chart.series.back().panel = predictor;
    chart.series.back().data.push_back({bits, 100 * judged.accuracy,
                                        name + '\n' + title + ": " + significant(bits) + (inBits ? " bits" : "") +
                                            "\nHeld-out accuracy: " + percent(judged.accuracy),
                                        index});
  }
  return chart;
}

QString rankText(const Correlation& correlation) {
  if (!correlation.value) return "ρ is undefined";
  return QString("ρ = %1 (%2 to %3)")
      .arg(fixed(*correlation.value, 2), fixed(correlation.interval.low, 2), fixed(correlation.interval.high, 2));
}

Table accuracyStudyTable(const AccuracyStudy& study) {
  Table table{{"Structure", "Neighbours"}};
  std::vector<Cell> ranks{"Rank correlation", {}};
  for (int predictor = 0; predictor < kPredictorCount; ++predictor) {
    table.columns.push_back(predictorTitle(predictor).toStdString() + (isInBits(predictor) ? " (bits)" : ""));
    ranks.push_back(cellOf(study.correlations.at(predictor).value));
  }
  table.columns.emplace_back("Held-out accuracy");
  for (const JudgedStructure& judged : study.structures) {
    table.rows.push_back(
        {judged.title.empty() ? "random" : judged.title,
         neighboursText(judged.structure, study.settings.space.neighbourhood).replace("−", "-").toStdString()});
    table.rows.back().insert(table.rows.back().end(), judged.bits.begin(), judged.bits.end());
    table.rows.back().emplace_back(judged.accuracy);
  }
  ranks.emplace_back();
  table.rows.push_back(ranks);
  return table;
}

}  // namespace

Figure accuracyStudyFigure(const AccuracyStudy& study) {
  const auto charts = std::make_shared<std::vector<Chart>>();
  for (int predictor = 0; predictor < kPredictorCount; ++predictor) charts->push_back(predictorChart(study, predictor));
  const auto draw = [charts, correlations = study.correlations](Canvas& canvas, QRectF area) {
    const Chart shaped = shapedChart(charts->front());
    const std::vector<LegendEntry> legend = chartLegend(canvas, shaped);
    drawLegend(canvas, takeTop(area, legendHeight(legend, area.width()) + 4), legend);
    const int columns = area.width() > 2.4 * area.height() ? kPredictorCount : 2;
    const int rows = kPredictorCount / columns;
    const QSizeF size(area.width() / columns, area.height() / rows);
    for (int predictor = 0; predictor < kPredictorCount; ++predictor) {
      const auto [row, column] = std::div(predictor, columns);
      QRectF box(area.topLeft() + QPointF(column * size.width(), row * size.height()), size - QSizeF(0, 4));
      canvas.fitText(takeTop(box, kLine).adjusted(kValueAxisRoom, 0, 0, 0), predictorTitle(predictor), {.bold = true});
      canvas.fitText(takeTop(box, kLine - 2).adjusted(kValueAxisRoom, 0, 0, 0), rankText(correlations.at(predictor)));
      drawChart(canvas, box, charts->at(predictor));
    }
  };
  const Figure figure({.id = "information-accuracy",
                       .title = "Does information predict accuracy?",
                       .draw = draw,
                       .table = [table = accuracyStudyTable(study)] { return table; },
                       .height = [](double width) { return width > 600 ? 0.34 * width : 1.15 * width; }});
  const StudySettings& settings = study.settings;
  return captioned(
      figure,
      measuredText(settings, QString("%1 training samples").arg(study.trainingSamples)) +
          QString(" Accuracy: %1 on %2 others. ρ: Spearman's, over %3 random structures of %4 bits from the %5 pool.")
              .arg(textOf(infoOf(study.classifier.kind).title))
              .arg(study.heldOutSamples)
              .arg(settings.trials)
              .arg(settings.bits)
              .arg(textOf(settings.space.neighbourhood.name())));
}

}  // namespace lbpw::figures
