#include "ui/figures/export/catalogue.hpp"

#include <algorithm>
#include <regex>

#include "core/evaluation/outcome_files.hpp"
#include "core/tasks/task.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/table_figure.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/inspect_figures.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/figures/plots/regress_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/structure_figures.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::figures {
namespace {

/// All that was learned but the structures of a lone patch, which are better seen beside those of other methods.
void addLearnedFigures(std::vector<Figure>& figures, const LearnedSummary& learned, const std::string& title) {
  if (learned.grid && std::ssize(learned.grid->structures) > learned.grid->space.perPatch)
    figures.push_back(structureOverviewFigure(*learned.grid, title));
  std::vector<Figure> own;
  if (learned.rbm) own = {rbmTrainingFigure(*learned.rbm), rbmWeightsFigure(*learned.rbm)};
  if (learned.bank) own = {bankFigure(*learned.bank), bankStructuresFigure(*learned.bank)};
  for (const Figure& figure : withoutEmpty(own)) {
    figures.push_back(figure.named(figure.id(), figure.title() + ": " + textOf(title)));
  }
}

std::vector<Figure> pixelTaskFigures(const ExperimentResult& result) {
  std::vector<Figure> figures{accuracyFigure(result), ablationFigure(result)};
  std::ranges::transform(result.sweeps, std::back_inserter(figures), sweepFigure);
  const bool segments = result.dataset.task == TaskKind::Segment;
  if (segments) figures.push_back(perClassFigure(result, ClassMeasure::Iou));
  if (!segments) std::ranges::copy(inspectionCurveFigures(result), std::back_inserter(figures));
  for (int method = 0; method < int(result.methods.size()); ++method) {
    const Figure own = segments ? confusionFigure(result, {method}, {.shares = true, .threshold = 0.05})
                                : inspectionScoresFigure(result, method);
    const std::string id = segments ? "pixel-confusion" : own.id();
    const std::string& title = result.methods[method].title;
    figures.push_back(own.named(method == 0 ? id : id + '-' + result.methods[method].name,
                                segments ? own.title() : own.title() + ": " + textOf(title)));
  }
  figures.push_back(timeFigure(result));
  return withoutEmpty(std::move(figures));
}

}  // namespace

bool mayNameFigure(const std::string& stem) {
  static const std::regex names(
      "(accuracy|auto|class|comparisons|conditional|confusion|error|evidence|feature|image|information|inspection|"
      "interaction|mean|mistakes|patches|pick|pixel|precision|rank|rbm|reliability|roc|size|structures|summary|sweep|"
      "ablation|bit|critical|narrow|ranks|run|shared|study|tuning|intervals|mae|predicted|values|"
      "time|timeline|trials|validation)(-.*)?");
  return std::regex_match(stem, names);
}

std::vector<Figure> figuresOf(const ExperimentResult& result) {
  if (result.methods.empty()) return {};
  if (labelsPixels(result.dataset.task)) return pixelTaskFigures(result);
  const int methods = int(result.methods.size());
  const std::size_t classes = result.dataset.classes.size();
  std::vector<Figure> figures = {accuracyFigure(result, publishedFigures(result)), ablationFigure(result)};
  const bool regresses = result.dataset.task == TaskKind::Regress;
  for (int method = 0; regresses && method < methods; ++method)
    figures.insert(figures.end(), {predictedFigure(result, method), predictionIntervalsFigure(result, method)});
  for (const SweepResult& sweep : result.sweeps) figures.push_back(sweepFigure(sweep));
  std::ranges::move(trialStructureFigures(result), std::back_inserter(figures));
  for (const MethodResult& method : result.methods) {
    if (!method.trials.empty()) addLearnedFigures(figures, method.trials.front().learned, method.title);
  }
  if (regresses) {
    figures.push_back(timeFigure(result));
    return withoutEmpty(std::move(figures));
  }
  for (int method = 0; method < methods; ++method) {
    figures.push_back(confusionFigure(result, {method}));
    figures.push_back(commonMistakesFigure(result, method));
  }
  if (methods > 1) figures.push_back(confusionDifferenceFigure(result, 0, 1));
  for (const ClassMeasure measure : {ClassMeasure::Recall, ClassMeasure::Precision})
    figures.push_back(perClassFigure(result, measure));
  if (classes > 2) figures.push_back(rankFigure(result));
  std::ranges::move(curveFigures(result), std::back_inserter(figures));
  figures.push_back(timeFigure(result));
  return withoutEmpty(std::move(figures));
}

std::vector<Figure> tablesOf(const std::shared_ptr<const ExperimentResult>& result) {
  if (result->methods.empty()) return {};
  const std::vector<PublishedFigure> published = publishedFigures(*result);
  std::vector tables{
      tableFigure("summary", "Table of methods", summaryTable(*result, published)),
      tableFigure("narrow-summary", "Table of methods, for one column", narrowTable(*result, published)),
      tableFigure("comparisons", "Significance tests", comparisonTable(*result)),
      tableFigure("ablation-table", "Table of the ablation", ablationTable(*result)),
      tableFigure("tuning", "What tuning chose", tuningTable(*result)),
      listingFigure("predictions", "Every prediction", "A CSV row for each test of each sample, with its scores.",
                    [result] { return outcomesCsv(*result); })};
  if (!result->splits.empty()) {
    tables.push_back(listingFigure("splits", "The splits", "A CSV list of each trial's training and test samples.",
                                   [result] { return splitsCsv(*result); }));
  }
  return withoutEmpty(std::move(tables));
}

std::vector<Figure> figuresOf(const StudyResult& study) {
  std::vector<NamedResult> datasets;
  for (std::size_t dataset = 0; dataset < study.results.size(); ++dataset) {
    if (study.results[dataset]) datasets.push_back({study.datasets[dataset], study.results[dataset].get()});
  }
  return withoutEmpty({tableFigure("study-table",
                                   textOf("Methods by datasets: " + taskOf(study.task).metrics.front().heading() +
                                          ", with 95% intervals"),
                                   studyTable(study)),
                       criticalDifferenceFigure(study), sharedNeighboursFigure(datasets), studyFigure(study),
                       tableFigure("ranks", "Mean ranks", ranksTable(study))});
}

std::vector<Figure> figuresOf(const InformationStudy& study) {
  return {informationTrialsFigure(study), informationScatterFigure(study)};
}

std::vector<Figure> figuresOf(const LearnedSummary& learned, const std::string& title) {
  std::vector<Figure> figures;
  if (learned.grid && std::ssize(learned.grid->structures) == learned.grid->space.perPatch)
    figures.push_back(structuresFigure({}, panelsOfPatch(title, *learned.grid, 0)));
  addLearnedFigures(figures, learned, title);
  return figures;
}

std::vector<Figure> figuresOf(const StructureLab& lab, const std::vector<SelectorOutcome>& outcomes) {
  const PatternSpace& space = lab.space();
  std::vector<StructurePanel> panels;
  std::vector<Figure> figures(1);
  for (const SelectorOutcome& outcome : outcomes) {
    StructureSet set{space};
    for (const LearnedStructure& learned : outcome.structures) set.structures.push_back(structureOf(learned.selection));
    for (std::size_t k = 0; StructurePanel & panel : panelsOfPatch(outcome.title, set, 0)) {
      panel.selection = outcome.structures[k].selection;
      panel.note = significant(outcome.structures[k++].trueInformation).toStdString() + " bits a pixel";
      panels.push_back(std::move(panel));
    }
    addLearnedFigures(figures, {.grid = set}, outcome.title);
  }
  const QString measured = measuredText(lab, 0);
  figures.front() = captioned(structuresFigure({}, panels), measured);
  figures.push_back(captioned(conditionalInformationFigure(lab.table(0)), measured));
  figures.push_back(captioned(interactionFigure(lab.table(0)), measured));
  return withoutEmpty(std::move(figures));
}

}  // namespace lbpw::figures
