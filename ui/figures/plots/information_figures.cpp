#include "ui/figures/plots/information_figures.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/matrix.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr std::array kLearnedBy{"MCMI", "MmCMI"};

Table studyTable(const InformationStudy& study, bool withLearned = false) {
  Table table{{"Subset", "Neighbours", "True (bits)", "MCMI (bits)", "MmCMI (bits)"}};
  const auto add = [&](const Cell& name, const StudyTrial& trial) {
    table.rows.push_back(
        {name, neighboursText(trial.neighbours, study.settings.space.neighbourhood).replace("−", "-").toStdString(),
         trial.trueInformation, trial.mcmi, trial.mmcmi});
  };
  for (const StudyTrial& trial : study.trials) add(std::int64_t(table.rows.size() + 1), trial);
  for (std::size_t one = 0; withLearned && one < study.learned.size(); ++one)
    add(std::string("Learned by ") + kLearnedBy.at(one), study.learned[one]);
  return table;
}

/// One of the study's three values, against the true one or against the subset's number.
Series studySeries(const InformationStudy& study, double StudyTrial::*value, bool againstTrue, Series series) {
  series.panel = std::max(series.style, 0);
  for (int index = 0; index < int(study.trials.size()); ++index) {
    const StudyTrial& trial = study.trials[index];
    const QString tip = QString("Subset %1: true %2, MCMI %3, MmCMI %4 bits\n%5")
                            .arg(index + 1)
                            .arg(significant(trial.trueInformation), significant(trial.mcmi), significant(trial.mmcmi),
                                 neighboursText(trial.neighbours, study.settings.space.neighbourhood));
    series.data.push_back({againstTrue ? trial.trueInformation : index + 1, trial.*value, tip, index});
  }
  return series;
}

Series fittedSeries(const std::string& scheme, const StudyFit& fit) {
  const QString detail =
      fit.correlation ? QString(": r = %1 (%2 to %3)")
                            .arg(fixed(*fit.correlation, 2), fixed(fit.interval.low, 2), fixed(fit.interval.high, 2))
                      : ": r is undefined";
  return {.name = textOf(scheme), .mark = Series::Mark::Markers, .style = methodStyle(scheme), .detail = detail};
}

/// The structure that a scheme selects, at that scheme's own approximation.
Series learnedSeries(const InformationStudy& study, int scheme) {
  const StudyTrial& own = study.learned.at(scheme);
  const double approximated = scheme == 0 ? own.mcmi : own.mmcmi;
  const auto beaten = std::ranges::count_if(
      study.trials, [&](const StudyTrial& trial) { return trial.trueInformation < own.trueInformation; });
  const QString name = QString("Learned by ") + kLearnedBy.at(scheme);
  const QString tip = QString("%1: true %2, approximated %3 bits\nAbove %4 of %5 random structures")
                          .arg(name, significant(own.trueInformation), significant(approximated))
                          .arg(beaten)
                          .arg(study.trials.size());
  return {.mark = Series::Mark::Markers,
          .style = methodStyle(kLearnedBy.at(scheme)),
          .data = {{own.trueInformation, approximated, tip, int(study.trials.size()) + scheme}},
          .panel = scheme};
}

QString bitName(const char* index) { return 'x' + subscript(index); }

/// The wide pool has too many pairs to read, so only its tests that say most alone are shown.
constexpr int kMostPairedTests = 20;

std::vector<int> pairedCandidates(const InformationTable& table) {
  std::vector<int> shown = indicesBelow(table.size());
  if (!table.neighbourhood().wide) return shown;
  std::ranges::stable_sort(shown, std::greater{}, [&](int candidate) { return table.relevance(candidate); });
  shown.resize(kMostPairedTests);
  return shown;
}

/// A heat map over pairs of candidates.
MatrixPlot pairPlot(const InformationTable& table, const std::function<double(int, int)>& value) {
  MatrixPlot plot{.panels = {{}}, .rowAxis = "Neighbour i", .columnAxis = "Neighbour j", .scale = {0, 0}};
  if (table.neighbourhood().wide)
    plot.panels[0].title = QString("The %1 tests that say most alone").arg(kMostPairedTests);
  const std::vector<int> shown = pairedCandidates(table);
  for (const int i : shown) {
    plot.names.push_back(neighbourText(table.candidates()[i], table.neighbourhood()));
    for (const int j : shown) {
      plot.panels[0].values.push_back(value(i, j));
      plot.scale.high = std::max(plot.scale.high, std::abs(value(i, j)));
    }
  }
  plot.tip = [names = plot.names, values = plot.panels[0].values](int /*panel*/, int i, int j) {
    return "i = " + names[i] + ", j = " + names[j] + '\n' + significant(values[i * names.size() + j]) + " bits";
  };
  return plot;
}

QString studyCaption(const InformationStudy& study) { return measuredText(study.settings, "80% of each class"); }

}  // namespace

QString measuredText(const StudySettings& settings, const QString& samples) {
  PatternSpace space = settings.space.withOneStructure();
  space.shared = !settings.patch;
  return measuredText(space, settings.patch.value_or(0), samples);
}

QString measuredText(const StructureLab& lab, int index) {
  const QString samples = lab.corpus().dataset().bringsSplit() ? "the %1 training samples" : "all %1 samples";
  return measuredText(lab.space(), index, samples.arg(lab.training().size()));
}

Figure informationTrialsFigure(const InformationStudy& study) {
  Chart chart{
      .keys = {.label = QString("Random subset of %1 neighbours").arg(study.settings.bits), .wholeNumbers = true},
      .values = {.label = "I(" + bitName("m") + "; c) in bits", .fromZero = true},
      .series = {studySeries(study, &StudyTrial::trueInformation, false,
                             {.name = "True", .mark = Series::Mark::Line, .style = Series::kPlain}),
                 studySeries(study, &StudyTrial::mcmi, false, {.name = "MCMI", .style = methodStyle("MCMI")}),
                 studySeries(study, &StudyTrial::mmcmi, false, {.name = "MmCMI", .style = methodStyle("MmCMI")})}};
  return captioned(
      chartFigure("information-trials", "True and approximated information", std::move(chart), studyTable(study), 1.7),
      studyCaption(study));
}

Figure informationScatterFigure(const InformationStudy& study) {
  Series diagonal{.name = "Equal to true", .mark = Series::Mark::Line, .style = Series::kFaint};
  std::vector<StudyTrial> all = study.trials;
  all.insert(all.end(), study.learned.begin(), study.learned.end());
  if (!all.empty()) {
    const auto [least, most] = std::ranges::minmax(all, {}, &StudyTrial::trueInformation);
    diagonal.data = {{least.trueInformation, least.trueInformation}, {most.trueInformation, most.trueInformation}};
  }
  Chart chart{.keys = {"True information (bits)"},
              .values = {"Approximated (bits)"},
              .series = {studySeries(study, &StudyTrial::mcmi, true, fittedSeries("MCMI", study.mcmi)),
                         studySeries(study, &StudyTrial::mmcmi, true, fittedSeries("MmCMI", study.mmcmi)), diagonal}};
  Series rings{.name = "Learned", .mark = Series::Mark::RingedMarkers, .style = Series::kPlain};
  for (int scheme = 0; scheme < int(study.learned.size()); ++scheme)
    rings.data.push_back(chart.series.emplace_back(learnedSeries(study, scheme)).data.front());
  if (!rings.data.empty()) chart.series.insert(chart.series.begin(), rings);
  return captioned(chartFigure("information-scatter", "Approximated against true information", std::move(chart),
                               studyTable(study, true), 1.2),
                   studyCaption(study));
}

Figure informationCurvesFigure(const std::vector<InformationCurve>& curves) {
  Chart chart{.keys = {.label = "Neighbours, m", .wholeNumbers = true},
              .values = {.label = "True information (bits)", .fromZero = true}};
  Table table{{"Selector", "m", "Information (bits)"}};
  for (const InformationCurve& curve : curves) {
    const int panel = int(chart.series.size());
    Series& series = chart.series.emplace_back(
        Series{.name = textOf(curve.title), .style = methodStyle(curve.title), .panel = panel});
    for (int m = 1; m <= int(curve.bits.size()); ++m) {
      const double bits = curve.bits[m - 1];
      series.data.push_back(
          {double(m), bits, series.name + QString("\nm = %1: %2 bits").arg(m).arg(significant(bits)), m - 1});
      table.rows.push_back({curve.title, m, bits});
    }
  }
  return chartFigure("information-curves", "Information against the number of neighbours", std::move(chart),
                     std::move(table));
}

Figure conditionalInformationFigure(const InformationTable& table) {
  MatrixPlot plot =
      pairPlot(table, [&](int i, int j) { return i == j ? table.relevance(i) : table.conditional(i, j); });
  plot.scaleLabel = QString("I(%1; c | %2) in bits; diagonal I(%1; c)").arg(bitName("i"), bitName("j"));
  return matrixFigure("conditional-information", "What a neighbour adds, given another", std::move(plot));
}

Figure interactionFigure(const InformationTable& table) {
  MatrixPlot plot = pairPlot(table, [&](int i, int j) { return i == j ? 0 : table.interaction(i, j); });
  plot.scale = HeatScale::around0(plot.scale.high);
  plot.scaleLabel = QString("I(%1; %2; c) in bits; ").arg(bitName("i"), bitName("j")) +
                    percent(table.positiveInteractionShare()) + " of pairs positive";
  return matrixFigure("interaction-information", "Interaction information", std::move(plot));
}

Figure randomRankFigure(const RandomRanking& ranking, const std::string& title, const QString& caption) {
  if (ranking.random.empty()) return {};
  const int bins = std::clamp(int(1.5 * std::sqrt(ranking.random.size())), 4, 30);
  const double low = ranking.random.front();
  const double width = std::max(ranking.random.back() - low, 1e-6) / bins;
  std::vector<int> counts(bins);
  Table table{{"Structure", "Information (bits)"}, {{title, ranking.information}}};
  for (const double bits : ranking.random) {
    ++counts[std::clamp(int((bits - low) / width), 0, bins - 1)];
    table.rows.push_back({"random", bits});
  }
  Series random{
      .name = "Random structures", .mark = Series::Mark::Bars, .style = Series::kFaint, .barWidth = 0.92 * width};
  for (int bin = 0; bin < bins; ++bin) {
    const double from = low + bin * width;
    random.data.push_back(
        {from + width / 2, double(counts[bin]),
         QString("%1 from %2 to %3 bits").arg(counts[bin]).arg(significant(from), significant(from + width)), bin});
  }
  const Series own{.name = textOf(title),
                   .mark = Series::Mark::Line,
                   .style = methodStyle(title),
                   .data = {{ranking.information, 0}, {ranking.information, double(std::ranges::max(counts))}},
                   .detail = QString(": above %1 of %2").arg(ranking.beaten).arg(ranking.random.size())};
  Chart chart{.keys = {"True information (bits)"},
              .values = {.label = "Structures", .wholeNumbers = true, .fromZero = true},
              .series = {random, own}};
  return captioned(chartFigure("rank-among-random", "Rank among random structures", std::move(chart), std::move(table)),
                   caption);
}

}  // namespace lbpw::figures
