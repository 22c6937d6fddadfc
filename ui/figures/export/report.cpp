#include "ui/figures/export/report.hpp"

#include <fmt/format.h>

#include "ui/figures/draw/wording.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>LBP Workbench report</title>
<style>
body { font: 15px/1.5 system-ui, Arial, sans-serif; color: #1a1a1a; background: white; max-width: 880px;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #d9dce0 }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums; overflow-wrap: break-word }
th, td { padding: .25em .8em; border-bottom: 1px solid #d9dce0; text-align: left }
pre { background: #f4f6f8; padding: .8em; white-space: pre-wrap }
figure { margin: 2em 0; break-inside: avoid }
figcaption { font-weight: bold; margin-bottom: .5em }
figcaption a { font-weight: normal; font-size: 85%; margin-left: .6em }
img { width: 100% }
.note { white-space: pre-wrap; border-left: 3px solid #d9dce0; padding-left: .8em }
.wide { overflow-x: auto }
</style>
</head>
<body>
<h1>LBP Workbench report</h1>
)"
                                       "<p>Made by LBP Workbench " LBPW_VERSION ".</p>\n";

std::string dataUrl(std::string_view type, const std::string& bytes) {
  return fmt::format("data:{};base64,{}", type, QByteArray::fromStdString(bytes).toBase64().toStdString());
}

std::string htmlList(const std::string& heading, const std::vector<std::string>& items) {
  if (items.empty()) return {};
  std::string html = "<h3>" + heading + "</h3>\n<ul>\n";
  for (const std::string& item : items) html += "<li>" + htmlText(item) + "</li>\n";
  return html + "</ul>\n";
}

std::string skippedHtml(const std::vector<SkippedFile>& skipped) {
  if (skipped.empty()) return {};
  Table table{{"File", "Reason"}};
  for (const SkippedFile& file : skipped) table.rows.push_back({file.path.string(), file.reason});
  return fmt::format("<details><summary>Files skipped: {}</summary>\n{}</details>\n", skipped.size(), toHtml(table));
}

std::string resultHtml(const ExperimentResult& result, const std::string& heading, const FigureStyling& styling) {
  const auto tableHtml = [&](Table table) {
    return "<div class=\"wide\">" + toHtml(renamedTable(std::move(table), styling)) + "</div>\n";
  };
  const Experiment& experiment = result.experiment;
  std::string html =
      fmt::format("<h2>{}</h2>\n<p>{}: {} samples{}; {}; seed {}.</p>\n",
                  htmlText(result.name.empty() ? heading : heading + ": " + result.name),
                  htmlText(experiment.data.path.string()), result.dataset.samples.size(),
                  htmlText(targetText(result.dataset)), htmlText(describeProtocol(result)), experiment.seed);
  if (!result.note.empty()) html += "<p class=\"note\">" + htmlText(result.note) + "</p>\n";
  html += tableHtml(summaryTable(result, publishedFigures(result)));
  const std::vector<std::string> verdicts = mapped(result.comparisons, &Comparison::verdict);
  html += htmlList("Are the differences real?", verdicts);
  if (!verdicts.empty()) html += tableHtml(comparisonTable(result));
  html += htmlList("Warnings", result.dataset.warnings) + skippedHtml(result.dataset.skipped);
  html += "<h3>Settings</h3>\n" + toHtml(settingsTable(result));
  return html + "<h3>To repeat it</h3>\n<pre>" +
         QString::fromStdString(commandFor(experiment)).toHtmlEscaped().toStdString() + "</pre>\n";
}

std::string studyHtml(const InformationStudy& study) {
  Table table{{"Scheme", "Correlation", "95% interval", "Mean gap (bits)", "At or below true (%)"}};
  for (const auto& [name, fit] : {std::pair("MCMI", study.mcmi), std::pair("MmCMI", study.mmcmi)}) {
    const QString interval = fixed(fit.interval.low, 2) + " to " + fixed(fit.interval.high, 2);
    table.rows.push_back({name, fit.correlation ? Cell(Rounded{*fit.correlation, 2}) : Cell(),
                          fit.correlation ? Cell(interval.toStdString()) : Cell(), fit.meanGap,
                          Rounded{100 * fit.shareBelow}});
  }
  return fmt::format(
      "<h2>Information study</h2>\n<p>{} random subsets of {} neighbours from {}; seed {}. Interaction is positive in "
      "{} "
      "of pairs.</p>\n{}{}",
      study.trials.size(), study.settings.bits, study.settings.space.neighbourhood.name(), study.settings.seed,
      percent(study.positiveInteractionShare).toStdString(),
      toHtml(table) + "<h3>Settings</h3>\n" + toHtml(settingsTable(study)), skippedHtml(study.skipped));
}

/// Sentences and settings keep the original names.
std::string namesHtml(const FigureStyling& styling) {
  if (styling.names.empty()) return {};
  Table table{{"In tables and figures", "Original name"}};
  for (const auto& [original, called] : styling.names) table.rows.push_back({called, original});
  return "<details><summary>Names that were changed</summary>\n" + toHtml(table) + "</details>\n";
}

int runNumberOf(const Report& report, std::size_t result) {
  return report.runNumbers.empty() ? int(result) + 1 : report.runNumbers.at(result);
}

/// One section for each result, then the study's, then what else is on screen.
std::vector<std::vector<Figure>> figureSections(const Report& report) {
  std::vector<std::vector<Figure>> sections;
  sections.reserve(report.results.size() + 2);
  for (const ExperimentResult& result : report.results) {
    const NameKeys keys = nameKeysOf(result, runNumberOf(report, sections.size()));
    for (Figure& figure : sections.emplace_back(figuresOf(result))) figure = figure.keyed(keys);
  }
  sections.push_back(report.study ? figuresOf(*report.study) : std::vector<Figure>());
  sections.emplace_back();
  for (const Figure& shown : report.onScreen) {
    const auto isTwin = [&](const Figure& listed) {
      return listed.id() == shown.id() && toCsv(listed.table()) == toCsv(shown.table());
    };
    bool listed = false;
    for (std::vector<Figure>& section : sections) {
      for (Figure& figure : section) {
        if (!isTwin(figure)) continue;
        figure = shown.named(figure.id(), figure.title()).keyed(figure.keys());
        listed = true;
      }
    }
    if (!listed) sections.back().push_back(shown);
  }
  return sections;
}

}  // namespace

std::string ReportPiece::render() const {
  if (figure.empty()) return html;
  return html + fmt::format(
                    "<figure>\n<figcaption>{0}<a download=\"{1}.csv\" href=\"{2}\">CSV</a></figcaption>\n"
                    "<img alt=\"{0}\" src=\"{3}\"/>\n</figure>\n",
                    htmlText(figure.title().toStdString()), figure.id(),
                    dataUrl("text/csv", renderBytes(figure, Format::Csv)),
                    dataUrl("image/svg+xml", renderBytes(figure, Format::Svg)));
}

NameKeys nameKeysOf(const ExperimentResult& result, int run) {
  NameKeys keys;
  for (const MethodResult& method : result.methods) keys[method.title] = nameKey(method.title, run);
  return keys;
}

std::vector<Figure> allFigures(const Report& report) {
  std::vector<Figure> all;
  for (std::size_t index = 0; const std::vector<Figure>& section : figureSections(report)) {
    const int run = index < report.results.size() ? runNumberOf(report, index) : 0;
    for (const Figure& figure : section) {
      all.push_back(run == 0 ? figure : figure.named(fmt::format("run-{}-{}", run, figure.id()), figure.title()));
    }
    ++index;
  }
  return all;
}

std::vector<ReportPiece> reportPieces(const Report& report) {
  std::vector<std::string> openings;
  openings.reserve(report.results.size() + 2);
  for (const ExperimentResult& result : report.results) {
    const int run = runNumberOf(report, openings.size());
    openings.push_back(
        resultHtml(result, fmt::format("Run {}", run), withNamesOf(report.styling, nameKeysOf(result, run))));
  }
  const std::vector<std::vector<Figure>> sections = figureSections(report);
  openings.push_back(report.study ? studyHtml(*report.study) : "");
  openings.emplace_back(sections.back().empty() ? "" : "<h2>From the window's pages</h2>\n");

  std::vector<ReportPiece> pieces = {{std::string(kPageHead) + namesHtml(report.styling)}};
  for (std::size_t index = 0; index < sections.size(); ++index) {
    pieces.push_back({openings[index]});
    for (const Figure& figure : sections[index]) pieces.push_back({{}, figure.styled(report.styling)});
  }
  pieces.push_back({"</body>\n</html>\n"});
  return pieces;
}

std::string reportHtml(const Report& report, const Job& job) {
  const std::vector<ReportPiece> pieces = reportPieces(report);
  std::string html;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    html += pieces[index].render();
    job.report(double(index + 1) / double(pieces.size()));
  }
  return html;
}

}  // namespace lbpw::figures
