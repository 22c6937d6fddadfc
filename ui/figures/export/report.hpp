#pragma once

#include "core/analysis/information_study.hpp"
#include "core/evaluation/study.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// All that "All figures" and the HTML report are made from.
struct Report {
  std::vector<ExperimentResult> results;
  std::optional<InformationStudy> study;
  std::vector<int> runNumbers;  ///< Of the results. If empty, they count from 1.
  /// What the window shows. One with the id and numbers of a result's or the study's figure takes its place.
  std::vector<Figure> onScreen;
  FigureStyling styling;
  std::vector<Study> studies;  ///< Over several datasets. Their results are among `results`.
};

NameKeys nameKeysOf(const ExperimentResult& result, int run);

/// The figures of the page, in its order. Those of a result have ids such as "run-1-accuracy".
std::vector<Figure> allFigures(const Report& report);

/// A stretch of the page, and the figure that follows it, if any.
struct ReportPiece {
  std::string html;
  Figure figure;

  /// Draws the figure into the page.
  std::string render() const;
};

/// For a caller that must draw one figure at a time. Any thread may call it.
std::vector<ReportPiece> reportPieces(const Report& report);

/// One HTML page that needs no other file: the program's version, every setting, the command that repeats each result,
/// tables, verdicts, warnings and all figures. `job` hears of each figure drawn.
std::string reportHtml(const Report& report, const Job& job = {});

/// Every setting behind the result, with the defaults that were in force.
Table settingsTable(const ExperimentResult& result);
Table settingsTable(const InformationStudy& study);

}  // namespace lbpw::figures
