#include "ui/figures/export/catalogue.hpp"

#include <algorithm>

#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

std::vector<Figure> withoutEmpty(std::vector<Figure> figures) {
  std::erase_if(figures, [](const Figure& figure) { return figure.empty(); });
  return figures;
}

/// Says which patch a figure of one structure shows, where there are several.
Figure ofFirstPatch(const Figure& figure, const PatternSpace& space) {
  if (figure.empty() || space.structureCount() == 1) return figure;
  return figure.named(figure.id(), figure.title() + " (" + textOf(space.layout.patches().front().name) + ')');
}

/// All that was learned but a lone structure, which is better seen beside those of other methods.
void addLearnedFigures(std::vector<Figure>& figures, const LearnedSummary& learned, const std::string& title) {
  if (learned.grid && learned.grid->structures.size() > 1)
    figures.push_back(structureOverviewFigure(*learned.grid, title));
  std::vector<Figure> own;
  if (learned.rbm) own = {rbmTrainingFigure(*learned.rbm), rbmWeightsFigure(*learned.rbm)};
  if (learned.bank) own = {bankFigure(*learned.bank), bankStructuresFigure(*learned.bank)};
  for (const Figure& figure : withoutEmpty(own)) {
    figures.push_back(figure.named(figure.id(), figure.title() + ": " + textOf(title)));
  }
}

/// Methods with the same candidates and patches, side by side as they were in the first trial.
void addStructureFigures(std::vector<Figure>& figures, const ExperimentResult& result) {
  struct Family {
    PatternSpace space;
    std::vector<StructurePanel> panels;
    std::vector<PickFrequencies> picks;
  };
  std::vector<Family> families;
  for (const MethodResult& method : result.methods) {
    if (method.trials.empty()) continue;
    const std::optional<StructureSet>& grid = method.trials.front().learned.grid;
    if (!grid || grid->structures.empty()) continue;
    auto family = std::ranges::find_if(families, [&](const Family& known) {
      return known.space.neighbourhood == grid->space.neighbourhood && known.space.layout == grid->space.layout;
    });
    if (family == families.end()) family = families.insert(family, {grid->space});
    family->panels.push_back({method.title, grid->structures.front()});
    family->picks.push_back({method.title, pickFrequencies(method, std::nullopt)});
  }
  for (const Family& family : families) {
    const Neighbourhood& neighbourhood = family.space.neighbourhood;
    const std::string suffix = &family == &families.front() ? "" : '-' + family.panels.front().title;
    for (const Figure& figure :
         withoutEmpty({ofFirstPatch(structuresFigure(neighbourhood, family.panels), family.space),
                       pickFrequencyFigure(neighbourhood, family.picks)})) {
      figures.push_back(figure.named(figure.id() + suffix, figure.title()));
    }
  }
}

}  // namespace

std::vector<Figure> figuresOf(const ExperimentResult& result) {
  if (result.methods.empty()) return {};
  const int methods = int(result.methods.size());
  const std::size_t classes = result.dataset.classes.size();
  std::vector<Figure> figures = {accuracyFigure(result, publishedFigures(result))};
  for (const SweepResult& sweep : result.sweeps) figures.push_back(sweepFigure(sweep));
  addStructureFigures(figures, result);
  for (const MethodResult& method : result.methods) {
    if (!method.trials.empty()) addLearnedFigures(figures, method.trials.front().learned, method.title);
  }
  for (int method = 0; method < methods; ++method) {
    figures.push_back(confusionFigure(result, {method}));
    figures.push_back(commonMistakesFigure(result, method));
  }
  if (methods > 1) figures.push_back(confusionDifferenceFigure(result, 0, 1));
  for (const ClassMeasure measure : {ClassMeasure::Recall, ClassMeasure::Precision})
    figures.push_back(perClassFigure(result, measure));
  if (classes > 2) figures.push_back(rankFigure(result));
  figures.push_back(timeFigure(result));
  return withoutEmpty(std::move(figures));
}

std::vector<Figure> figuresOf(const InformationStudy& study) {
  return {informationTrialsFigure(study), informationScatterFigure(study)};
}

std::vector<Figure> figuresOf(const LearnedSummary& learned, const std::string& title) {
  std::vector<Figure> figures;
  if (learned.grid && learned.grid->structures.size() == 1) {
    figures.push_back(structuresFigure(learned.grid->space.neighbourhood, {{title, learned.grid->structures.front()}}));
  }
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
    const LearnedStructure& first = outcome.structures.at(0);
    panels.push_back({outcome.title, set.structures.front(), first.selection,
                      significant(first.trueInformation).toStdString() + " bits"});
    addLearnedFigures(figures, {.grid = set}, outcome.title);
  }
  figures.front() = ofFirstPatch(structuresFigure(space.neighbourhood, panels), space);
  figures.push_back(ofFirstPatch(conditionalInformationFigure(lab.table(0)), space));
  figures.push_back(ofFirstPatch(interactionFigure(lab.table(0)), space));
  return withoutEmpty(std::move(figures));
}

}  // namespace lbpw::figures
