#include "app/lbpw/flags/figure_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/study_figures.hpp"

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
  makeFolder(*folder);
  for (const auto& [extension, text] : {std::pair(".csv", toCsv(table)), std::pair(".tex", toLatex(table))}) {
    const std::filesystem::path file = *folder / (name + extension);
    run.files.writes(file);
    writeAtomically(file, text);
    answer.json["figures"].push_back(file.native());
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
  answer.json["report"] = report->native();
  answer.text += fmt::format("\nWrote the report {}\n", report->native());
}

void ReportFlags::saveTables(const ExperimentResult& result, const std::string& prefix, const FigureStyling& styling,
                             Answer& answer, Run& run) const {
  for (const auto& [name, table] : {std::pair("summary", figures::summaryTable(result, publishedFigures(result))),
                                    {"comparisons", figures::comparisonTable(result)},
                                    {"ablation-table", figures::ablationTable(result)},
                                    {"tuning", figures::tuningTable(result)}})
    saveTable(prefix + name, figures::renamedTable(table, styling), answer, run);
}

void ReportFlags::saveAll(const figures::Report& content, Answer& answer, Run& run, const Job& job) const {
  if (!folder && !report) return;
  const EarlierResults results = sharedResults(content.results);
  for (std::size_t number = 1; const Study& study : content.studies) {
    const StudyResult summary = summariseStudy(study, results);
    const std::string prefix = number++ == 1 ? "" : fmt::format("study-{}-", number - 1);
    saveTable(prefix + "study-table", figures::renamedTable(figures::studyTable(summary), content.styling), answer,
              run);
    saveTable(prefix + "ranks", figures::renamedTable(figures::ranksTable(summary), content.styling), answer, run);
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    const int number = index < content.runNumbers.size() ? content.runNumbers[index] : int(index) + 1;
    saveTables(*results[index], fmt::format("run-{}-", number),
               figures::withNamesOf(content.styling, figures::nameKeysOf(*results[index], number)), answer, run);
  }
  const auto styled = [&](const figures::Figure& figure) { return figure.styled(content.styling); };
  save([&] { return mapped(figures::allFigures(content), styled); }, answer, run, job.part(0, 0.7));
  saveReport(content, answer, job.part(0.7, 1));
}

}  // namespace lbpw::cli
