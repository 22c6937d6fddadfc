#include "ui/figures/export/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"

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
.verdict { font-size: 112%; background: #f4f6f8; border-left: 4px solid #0066a6; padding: .6em .9em }
summary { cursor: pointer; margin: .6em 0 }
nav li li { font-size: 92% }
footer { color: #666a70; margin-top: 3em }
</style>
</head>
<body>
<h1>LBP Workbench report</h1>
)";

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

std::string foldedHtml(const std::string& summary, const std::string& html) {
  return "<details><summary>" + summary + "</summary>\n" + html + "</details>\n";
}

std::string commandHtml(const std::string& command) {
  return "<h3>To repeat it</h3>\n<pre>" + QString::fromStdString(command).toHtmlEscaped().toStdString() + "</pre>\n";
}

/// Whether the id is one of `words`, or starts with one and a hyphen.
bool startsWithWord(const std::string& id, const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return id == word || id.starts_with(word + '-'); });
}

/// Earlier runs keep only what tells their result; the latest also shows what it learned and where it errs.
ReportSection runSection(const std::shared_ptr<const ExperimentResult>& result, int run, bool latest) {
  const Experiment& experiment = result->experiment;
  const Dataset& dataset = result->dataset;
  const std::string name = result->name.empty() ? experiment.data.path.filename().string() : result->name;
  ReportSection section{fmt::format("Run {}{}{}", run, name.empty() ? "" : ": ", name), verdictOf(*result)};
  section.opening = fmt::format("<p>{}: {} samples{}; {}; seed {}.</p>\n", htmlText(experiment.data.path.string()),
                                dataset.samples.size(), htmlText(targetText(dataset)),
                                htmlText(describeProtocol(*result)), experiment.seed);
  if (!result->note.empty()) section.opening += "<p class=\"note\">" + htmlText(result->note) + "</p>\n";
  section.closing = htmlList("Are the differences real?", mapped(result->comparisons, &Comparison::verdict)) +
                    htmlList("Warnings", dataset.warnings) + skippedHtml(dataset.skipped) +
                    foldedHtml("Every setting", toHtml(settingsTable(*result))) + commandHtml(commandFor(experiment));
  if (result->methods.empty()) return section;

  const std::vector<Figure> drawings = figuresOf(*result);
  std::vector<std::string> main{"summary", "comparisons", "tuning", "sweep", "ablation"};
  if (!drawings.empty()) main.push_back(drawings.front().id());
  if (latest) main.insert(main.end(), {"structures", "auto-parts", "class-iou", "image-roc", "predicted"});
  const std::string confusion =
      latest && dataset.task == TaskKind::Classify ? confusionFigure(*result, {bestMethod(*result)}).id() : "";
  for (const std::vector<Figure>& part : {tablesOf(result), drawings}) {
    for (const Figure& figure : part) {
      section.items.push_back({figure.keyed(nameKeysOf(*result, run)), fmt::format("run-{}-{}", run, figure.id()),
                               startsWithWord(figure.id(), main) || figure.id() == confusion});
    }
  }
  return section;
}

ReportSection datasetsSection(const Study& study, const StudyResult& summary, std::size_t number, bool latest) {
  ReportSection section{fmt::format("Study {}: {}", number, fmt::join(summary.datasets, ", ")),
                        summary.verdict,
                        {},
                        htmlList("Warnings", summary.warnings) + commandHtml(commandFor(study))};
  for (const Figure& figure : figuresOf(summary))
    section.items.push_back({figure, number == 1 ? figure.id() : fmt::format("study-{}-{}", number, figure.id()),
                             latest || figure.isTable()});
  return section;
}

ReportSection informationSection(const InformationStudy& study, bool alone) {
  Table table{{"Scheme", "Correlation", "95% interval", "Mean gap (bits)", "At or below true (%)"}};
  for (const auto& [name, fit] : {std::pair("MCMI", study.mcmi), std::pair("MmCMI", study.mmcmi)}) {
    const QString interval = fixed(fit.interval.low, 2) + " to " + fixed(fit.interval.high, 2);
    table.rows.push_back({name, fit.correlation ? Cell(Rounded{*fit.correlation, 2}) : Cell(),
                          fit.correlation ? Cell(interval.toStdString()) : Cell(), fit.meanGap,
                          Rounded{100 * fit.shareBelow}});
  }
  table.markBest(1, Best::Highest);
  ReportSection section{"Information study"};
  if (study.mcmi.correlation && study.mmcmi.correlation) {
    section.verdict =
        fmt::format("MCMI's approximation follows the true information with r = {:.2f}, and MmCMI's with r = {:.2f}.",
                    *study.mcmi.correlation, *study.mmcmi.correlation);
  }
  section.opening = fmt::format(
      "<p>{} random subsets of {} neighbours from {}; seed {}. Interaction is positive in {} of pairs.</p>\n{}",
      study.trials.size(), study.settings.bits, study.settings.space.neighbourhood.name(), study.settings.seed,
      percent(study.positiveInteractionShare).toStdString(), toHtml(table));
  section.closing = foldedHtml("Every setting", toHtml(settingsTable(study))) + skippedHtml(study.skipped);
  for (const Figure& figure : figuresOf(study))
    section.items.push_back({figure, figure.id(), alone || figure.id() == "information-scatter"});
  return section;
}

/// Sentences and settings keep the original names.
std::string namesHtml(const FigureStyling& styling) {
  if (styling.names.empty()) return {};
  Table table{{"In tables and figures", "Original name"}};
  for (const auto& [original, called] : styling.names) table.rows.push_back({called, original});
  return foldedHtml("Names that were changed", toHtml(table));
}

/// Puts `shown` in the place of each item that has its id and numbers, and says whether there was one.
bool replaceTwins(std::vector<ReportSection>& sections, const Figure& shown) {
  bool found = false;
  for (ReportSection& section : sections) {
    for (ReportSection::Item& item : section.items) {
      const Figure& listed = item.figure;
      if (listed.id() != shown.id() || toCsv(listed.table()) != toCsv(shown.table())) continue;
      item.figure = shown.named(listed.id(), listed.title()).keyed(listed.keys());
      found = true;
    }
  }
  return found;
}

/// The verdicts, and the table of contents.
std::string frontHtml(const std::vector<ReportSection>& sections, const FigureStyling& styling) {
  std::string verdicts;
  std::string contents;
  for (std::size_t index = 0; const ReportSection& section : sections) {
    const std::string link = fmt::format("<a href=\"#section-{}\">{}</a>", ++index, htmlText(section.title));
    if (!section.verdict.empty()) {
      verdicts += fmt::format("<p{}>{}<br/>{}</p>\n", verdicts.empty() ? " class=\"verdict\"" : "", link,
                              htmlText(section.verdict));
    }
    std::string entries;
    for (const ReportSection::Item& item : section.items) {
      entries += fmt::format("<li><a href=\"#{}\">{}</a></li>\n", item.name,
                             htmlText(item.figure.styled(styling).title().toStdString()));
    }
    contents += "<li>" + link + (entries.empty() ? "" : "<ul>\n" + entries + "</ul>") + "</li>\n";
  }
  return (verdicts.empty() ? "" : "<h2>Verdict</h2>\n" + verdicts) + "<nav><h2>Contents</h2>\n<ol>\n" + contents +
         "</ol></nav>\n";
}

}  // namespace

std::string ReportPiece::render() const {
  if (figure.empty()) return html;
  const std::string title = htmlText(figure.title().toStdString());
  const std::string body = figure.isTable() ? "<div class=\"wide\">" + toHtml(figure.table()) + "</div>"
                                            : fmt::format("<img alt=\"{}\" src=\"{}\"/>", title,
                                                          dataUrl("image/svg+xml", renderBytes(figure, Format::Svg)));
  return fmt::format(
      "{0}<figure id=\"{1}\">\n<figcaption>{2}<a download=\"{1}.csv\" "
      "href=\"{3}\">CSV</a></figcaption>\n{4}\n</figure>\n",
      html, figure.id(), title, dataUrl("text/csv", renderBytes(figure, Format::Csv)), body);
}

NameKeys nameKeysOf(const ExperimentResult& result, int run) {
  NameKeys keys;
  for (const MethodResult& method : result.methods) keys[method.title] = nameKey(method.title, run);
  return keys;
}

std::vector<ReportSection> sectionsOf(const Report& report) {
  const EarlierResults results =
      mapped(report.results, [](const ExperimentResult& one) { return std::make_shared<const ExperimentResult>(one); });
  std::vector<ReportSection> sections;
  for (std::size_t number = report.studies.size(); number > 0; --number) {
    const Study& study = report.studies[number - 1];
    sections.push_back(datasetsSection(study, summariseStudy(study, results), number, number == report.studies.size()));
  }
  for (std::size_t later = results.size(); later > 0; --later) {
    const int run = report.runNumbers.empty() ? int(later) : report.runNumbers.at(later - 1);
    sections.push_back(runSection(results[later - 1], run, later == results.size() && report.studies.empty()));
  }
  if (report.study) sections.push_back(informationSection(*report.study, results.empty()));
  sections.push_back({"From the window's pages"});
  for (const Figure& shown : report.onScreen) {
    if (replaceTwins(sections, shown)) continue;
    sections.back().items.push_back({shown, shown.id(), results.empty() || startsWithWord(shown.id(), {"bit-worth"})});
  }
  if (sections.back().items.empty()) sections.pop_back();
  std::set<std::string> taken;
  for (ReportSection& section : sections) {
    for (ReportSection::Item& item : section.items) {
      const std::string name = item.name = safeId(item.name);
      for (int copy = 2; !taken.insert(item.name).second; ++copy) item.name = fmt::format("{:.70}-{}", name, copy);
    }
  }
  return sections;
}

std::vector<Figure> allFigures(const Report& report) {
  std::vector<Figure> all;
  for (const ReportSection& section : sectionsOf(report)) {
    for (const auto& [figure, name, main] : section.items) {
      if (!figure.isTable() && !figure.listing()) all.push_back(figure.named(name, figure.title()));
    }
  }
  return all;
}

std::vector<std::string> keepFigures(std::vector<ReportSection>& sections, const std::vector<std::string>& names) {
  std::vector<std::string> unused = names;
  for (ReportSection& section : sections) {
    std::erase_if(section.items, [&](const ReportSection::Item& item) {
      if (item.figure.isTable() || item.figure.listing()) return !item.main;
      const auto asksForIt = [&](const std::string& name) {
        return name == "all" || (name == "main" && item.main) || name == item.name ||
               startsWithWord(item.figure.id(), {name});
      };
      std::erase_if(unused, asksForIt);
      return std::ranges::none_of(names, asksForIt);
    });
  }
  return unused;
}

std::vector<ReportPiece> reportPieces(const std::vector<ReportSection>& sections, const FigureStyling& styling) {
  std::vector<ReportPiece> pieces{{std::string(kPageHead) + frontHtml(sections, styling)}};
  for (std::size_t index = 0; const ReportSection& section : sections) {
    pieces.push_back(
        {fmt::format("<h2 id=\"section-{}\">{}</h2>\n{}", ++index, htmlText(section.title), section.opening)});
    for (const ReportSection::Item& item : section.items)
      pieces.push_back({{}, item.figure.named(item.name, item.figure.title()).styled(styling)});
    pieces.push_back({section.closing});
  }
  pieces.push_back(
      {namesHtml(styling) + "<footer>Made by LBP Workbench " LBPW_VERSION ".</footer>\n</body>\n</html>\n"});
  return pieces;
}

std::string reportHtml(const std::vector<ReportSection>& sections, const FigureStyling& styling, const Job& job) {
  const std::vector<ReportPiece> pieces = reportPieces(sections, styling);
  std::string html;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    html += pieces[index].render();
    job.report(double(index + 1) / double(pieces.size()));
  }
  return html;
}

}  // namespace lbpw::figures
