#include "app/lbpw/output/figure_output.hpp"

#include <fmt/format.h>

#include "app/lbpw/output/output_paths.hpp"
#include "core/codecs/names.hpp"
#include "ui/figures/export/headless.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/sample_figures.hpp"

namespace lbpw::cli {
namespace {

void noteFiguresWritten(const std::vector<std::filesystem::path>& files, const std::filesystem::path& folder,
                        Answer& answer) {
  for (const std::filesystem::path& file : files) answer.json["figures"].push_back(file.native());
  answer.text += fmt::format("\nWrote {} to {}\n", countOf(files.size(), "file"), folder.native());
}

}  // namespace

struct FigureOutput::Request {
  InputGuard guard;
  std::filesystem::path folder;
  std::filesystem::path report;
  std::vector<figures::Format> formats;
  figures::ExportOptions options;

  void guardNames(const std::vector<std::string>& names, std::vector<figures::Format> written) const {
    written.push_back(figures::Format::Csv);
    for (const std::string& name : names) {
      for (const figures::Format format : written) guard(folder / (name + "." + figures::extensionOf(format)));
    }
  }

  void saveFigures(const std::vector<figures::Figure>& all, Answer& answer, const Job& job) const {
    guardNames(figures::distinctIds(all), formats);
    noteFiguresWritten(figures::saveFigures(all, folder, formats, options, job), folder, answer);
  }

  void saveReport(const figures::Report& content, Answer& answer, const Job& job) const {
    figures::saveReport(content, report, job);
    answer.json["report"] = report.native();
    answer.text += fmt::format("\nWrote the report {}\n", report.native());
  }
};

FlagGroup figureFlags(WithReport withReport) {
  FlagGroup group{"Figures",
                  {{"--figures", "DIR", "Write every figure there, each with its numbers as CSV"},
                   {"--figure-format", "LIST", "Any of pdf, svg, png and tex (pdf,svg,png)"},
                   {"--figure-width", "MM", "88 for one column, 180 for two (180)"},
                   {"--dpi", "N", "Of PNG figures (300)"}}};
  if (withReport == WithReport::Yes) group.flags.push_back({"--report", "FILE.html", "Write a self-contained report"});
  return group;
}

FigureOutput::FigureOutput(const ParsedArguments& given, WithReport withReport, InputGuard guard) {
  Request request{.guard = std::move(guard), .folder = given.text("--figures")};
  for (const char* flag : {"--figure-format", "--figure-width", "--dpi"}) {
    if (given.has(flag) && request.folder.empty()) throw UsageError(fmt::format("{} needs --figures DIR.", flag));
  }
  if (!request.folder.empty()) {
    for (const std::string& name : splitAt(given.text("--figure-format", "pdf,svg,png"), ',')) {
      request.formats.push_back(figures::parseFormat(name));
    }
    request.options.widthMm = given.positive("--figure-width").value_or(request.options.widthMm);
    request.options.dpi = given.count("--dpi").value_or(request.options.dpi);
    figures::pageSizeMm(figures::Figure(figures::Figure::Content{}), request.options);
    requireWritableFolder(request.folder);
  }
  if (withReport == WithReport::Yes && given.has("--report")) {
    request.report = given.text("--report");
    // The report may go into the folder that the figures are about to make.
    const bool besideFigures = (request.report.parent_path() / "") == (request.folder / "") && !request.folder.empty();
    if (!besideFigures) requireWritableFile(request.report);
    request.guard(request.report);
  }
  request_ = std::make_shared<Request>(std::move(request));
}

void FigureOutput::save(const ExperimentResult& result, Answer& answer, const Job& job) const {
  if (!request_->folder.empty()) {
    request_->guardNames(figures::distinctIds(figures::figuresOf(result)), request_->formats);
    request_->guardNames({"summary", "comparisons"}, {figures::Format::Latex});
    noteFiguresWritten(figures::saveResult(result, request_->folder, request_->formats, request_->options, job),
                       request_->folder, answer);
  }
  if (!request_->report.empty()) request_->saveReport({.results = {result}}, answer, job);
}

void FigureOutput::save(const InformationStudy& study, Answer& answer, const Job& job) const {
  if (!request_->folder.empty()) request_->saveFigures(figures::figuresOf(study), answer, job);
  if (!request_->report.empty()) request_->saveReport({.study = study}, answer, job);
}

void FigureOutput::save(const StructureLab& lab, const std::string& title,
                        const std::vector<LearnedStructure>& structures, const std::vector<RandomRanking>& rankings,
                        Answer& answer, const Job& job) const {
  if (request_->folder.empty()) return;
  std::vector<figures::Figure> all = figures::figuresOf(lab, {{title, structures}});
  for (int index = 0; index < int(rankings.size()); ++index)
    all.push_back(figures::randomRankFigure(rankings[index], title, figures::measuredText(lab, index)));
  request_->saveFigures(all, answer, job);
}

void FigureOutput::save(const std::vector<figures::Figure>& all, Answer& answer, const Job& job) const {
  if (!request_->folder.empty()) request_->saveFigures(all, answer, job);
}

void FigureOutput::save(const EvidenceMap& map, Answer& answer, const Job& job) const {
  if (!request_->folder.empty()) request_->saveFigures({figures::evidenceFigure(map)}, answer, job);
}

void FigureOutput::save(const ClassMap& map, Answer& answer, const Job& job) const {
  if (!request_->folder.empty()) request_->saveFigures({figures::classMapFigure(map)}, answer, job);
}

}  // namespace lbpw::cli
