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
    if (isOneOf(file.extension().string(), extensions) && figures::mayNameFigure(file.stem().string()))
      rehearsal.writes(file);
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
  for (const std::filesystem::path& file : files) answer.json["figures"].push_back(file.string());
  answer.text += fmt::format("\nWrote {} to {}\n", countOf(all.size(), "figure"), folder->string());
}

void FigureFlags::saveTable(const std::string& name, const figures::Table& table, Answer& answer, Run& run) const {
  if (!folder || table.rows.empty()) return;
  makeFolder(*folder);
  for (const auto& [extension, text] : {std::pair(".csv", toCsv(table)), std::pair(".tex", toLatex(table))}) {
    const std::filesystem::path file = *folder / (name + extension);
    run.files.writes(file);
    writeAtomically(file, text);
    answer.json["figures"].push_back(file.string());
  }
}

void ReportFlags::plan(Run& run) const {
  FigureFlags::plan(run);
  if (!report) return refuseAny({{&reportFigures}}, "needs --report FILE.html.");
  run.files.writes(*report);
  for (const std::string& name : splitAt(reportFigures.value_or("main"), ',')) {
    if (!isOneOf(name, "main all none") && !figures::mayNameFigure(name)) {
      throw UsageError(
          fmt::format("--report-figures: no figure is called '{}'. Use main, all, none, or the names of "
                      "the files that --figures writes, such as accuracy or confusion.",
                      name));
    }
  }
}

void ReportFlags::saveReport(const figures::Report& content, Answer& answer, const Job& job) const {
  if (!report) return;
  figures::prepareToDraw();
  std::vector<figures::ReportSection> sections = figures::sectionsOf(content);
  for (const std::string& name : figures::keepFigures(sections, splitAt(reportFigures.value_or("main"), ','))) {
    if (!isOneOf(name, "main all none"))
      answer.text += fmt::format("\nThere is no figure '{}' for the report.\n", name);
  }
  writeAtomically(*report, figures::reportHtml(sections, content.styling, job));
  answer.json["report"] = report->string();
  answer.text += fmt::format("\nWrote the report {}\n", report->string());
}

void ReportFlags::saveAll(const figures::Report& content, Answer& answer, Run& run, const Job& job) const {
  if (!folder && !report) return;
  const auto styled = [&](const figures::Figure& figure) { return figure.styled(content.styling); };
  for (const figures::ReportSection& section : figures::sectionsOf(content)) {
    for (const figures::ReportSection::Item& item : section.items) {
      if (item.figure.isTable()) saveTable(item.name, styled(item.figure).table(), answer, run);
    }
  }
  save([&] { return mapped(figures::allFigures(content), styled); }, answer, run, job.part(0, 0.7));
  saveReport(content, answer, job.part(0.7, 1));
}

}  // namespace lbpw::cli
