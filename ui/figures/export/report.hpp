#pragma once

#include "core/analysis/information_study.hpp"
#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

struct Report {
  std::vector<ExperimentResult> results;
  std::optional<InformationStudy> study;
  std::vector<Figure> extraFigures;
};

/// A stretch of the page, and the figure that follows it, if any.
struct ReportPiece {
  std::string html;
  Figure figure;

  /// Draws the figure into the page.
  std::string render() const;
};

/// For a caller that must draw one figure at a time.
std::vector<ReportPiece> reportPieces(const Report& report);

/// One HTML page that needs no other file: settings, the command that repeats each result, tables, verdicts, warnings
/// and all figures. `job` hears of each figure drawn.
std::string reportHtml(const Report& report, const Job& job = {});

}  // namespace lbpw::figures
