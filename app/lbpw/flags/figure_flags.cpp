#include "app/lbpw/flags/figure_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "ui/figures/export/catalogue.hpp"

namespace lbpw::cli {

std::vector<figures::Format> FigureFlags::chosenFormats() const {
  std::vector<figures::Format> chosen;
  for (const std::string& name : splitAt(formats.value_or("pdf,svg,png") + ",csv", ',')) {
    if (std::ranges::count(chosen, figures::parseFormat(name)) == 0) chosen.push_back(figures::parseFormat(name));
  }
  return chosen;
}

figures::ExportOptions FigureFlags::options() const {
  figures::ExportOptions chosen;
  width.applyTo(chosen.widthMm);
  dpi.applyTo(chosen.dpi);
  return chosen;
}

void FigureFlags::plan(Run& run) const {
  if (!folder) return refuseAny({{&formats, &width, &dpi}}, "needs --figures DIR.");
  std::string extensions = ".tex";
  for (const figures::Format format : chosenFormats()) extensions += " ." + figures::extensionOf(format);
  figures::pageSizeMm(figures::Figure(figures::Figure::Content{}), options());
  run.files.writesInto(*folder);
  RunFiles rehearsal = run.files;
  std::error_code missing;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(*folder, missing)) {
    if (isOneOf(file.extension().native(), extensions) && figures::mayNameFigure(file.stem())) rehearsal.writes(file);
  }
}

void FigureFlags::save(const std::function<std::vector<figures::Figure>()>& make, Answer& answer, Run& run,
                       const Job& job) const {
  if (!folder) return;
  const std::vector<figures::Figure> all = make();
  for (const std::string& name : figures::distinctIds(all)) {
    for (const figures::Format format : chosenFormats())
      run.files.writes(*folder / (name + '.' + figures::extensionOf(format)));
  }
  figures::prepareToDraw();
  const std::vector<std::filesystem::path> files =
      figures::exportFigures(all, *folder, chosenFormats(), options(), job);
  for (const std::filesystem::path& file : files) answer.json["figures"].push_back(file.native());
  answer.text += fmt::format("\nWrote {} to {}\n", countOf(all.size(), "figure"), folder->native());
}

void FigureFlags::saveTable(const std::string& name, const figures::Table& table, Answer& answer, Run& run) const {
  if (!folder || table.rows.empty()) return;
  for (const auto& [extension, text] : {std::pair(".csv", toCsv(table)), std::pair(".tex", toLatex(table))}) {
    const std::filesystem::path file = *folder / (name + extension);
    run.files.writes(file);
    writeAtomically(file, text);
    answer.json["figures"].push_back(file.native());
  }
}

void ReportFlags::plan(Run& run) const {
  FigureFlags::plan(run);
  if (report) run.files.writes(*report);
}

void ReportFlags::saveReport(const figures::Report& content, Answer& answer, const Job& job) const {
  if (!report) return;
  figures::prepareToDraw();
  writeAtomically(*report, figures::reportHtml(content, job));
  answer.json["report"] = report->native();
  answer.text += fmt::format("\nWrote the report {}\n", report->native());
}

}  // namespace lbpw::cli
