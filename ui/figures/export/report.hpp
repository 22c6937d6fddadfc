#pragma once

#include "core/analysis/information_study.hpp"
#include "core/evaluation/study.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// All that can be exported.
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

/// A study, a run, or what else the window shows.
struct ReportSection {
  struct Item {
    Figure figure;
    std::string name;   ///< Of its files, and unlike any other: "run-1-accuracy".
    bool main = false;  ///< It is among the few that a report has unless the user chooses.
  };
  std::string title;
  std::string verdict;
  std::string opening;  ///< HTML before the items, and after them.
  std::string closing;
  std::vector<Item> items;
};

/// The studies, the runs, the information study, and the rest of what is on screen. Any thread may call it.
std::vector<ReportSection> sectionsOf(const Report& report);
/// Their drawings, under their names.
std::vector<Figure> allFigures(const Report& report);
/// Keeps the main tables, and the drawings that `names` ask for: "main", "all", a figure's id, or its first words, as
/// "confusion". Returns the names that found nothing.
std::vector<std::string> keepFigures(std::vector<ReportSection>& sections, const std::vector<std::string>& names);

/// A stretch of the page, and the figure that follows it, if any.
struct ReportPiece {
  std::string html;
  Figure figure;

  /// Draws the figure into the page.
  std::string render() const;
};

/// One HTML page that needs no other file: the verdicts, a table of contents, and then each section with its items,
/// warnings, settings and command. It comes in pieces, for a caller that must draw one figure at a time.
std::vector<ReportPiece> reportPieces(const std::vector<ReportSection>& sections, const FigureStyling& styling);
/// The same whole. `job` hears of each figure drawn.
std::string reportHtml(const std::vector<ReportSection>& sections, const FigureStyling& styling = {},
                       const Job& job = {});

/// Every setting behind the result, with the defaults that were in force.
Table settingsTable(const ExperimentResult& result);
Table settingsTable(const InformationStudy& study);

}  // namespace lbpw::figures
