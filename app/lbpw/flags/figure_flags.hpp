#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/export/headless.hpp"
#include "ui/figures/export/report.hpp"

namespace lbpw::cli {

/// Writes the figures that the flags ask for. Qt starts only if there are any.
struct FigureFlags : FlagGroup {
  explicit FigureFlags(CLI::App& app) : FlagGroup(app, "Figures") {}

  PathOption folder{*this, {"--figures", "DIR", "Write every figure there, each with its numbers as CSV"}};
  Option<std::string> formats{*this, {"--figure-format", "LIST", "Any of pdf, svg, png and tex (pdf,svg,png)"}};
  Option<double> width{*this, {"--figure-width", "MM", "88 for one column, 180 for two (180)"}, positiveIn};
  Option<int> dpi{*this, {"--dpi", "N", "Of PNG figures (300)"}, countIn};

  /// Checks the flags, and the files in the folder that a figure might replace. Call it once the run knows its inputs.
  void plan(Run& run) const;
  /// Each adds the files written to `answer`. `make` is called only if figures are wanted.
  void save(const std::function<std::vector<figures::Figure>()>& make, Answer& answer, Run& run, const Job& job) const;
  void saveTable(const std::string& name, const figures::Table& table, Answer& answer, Run& run) const;

 private:
  std::vector<figures::Format> chosenFormats() const;
  figures::ExportOptions options() const;
};

struct ReportFlags : FigureFlags {
  using FigureFlags::FigureFlags;

  PathOption report{*this, {"--report", "FILE.html", "Write a self-contained report"}};
  Option<std::string> reportFigures{
      *this, {"--report-figures", "LIST", "main, all, none, or names such as accuracy,confusion (main)"}};

  void plan(Run& run) const;
  void saveReport(const figures::Report& content, Answer& answer, const Job& job) const;
  /// Every figure and table, under the names that the window gives them, and the report.
  void saveAll(const figures::Report& content, Answer& answer, Run& run, const Job& job) const;
};

}  // namespace lbpw::cli
