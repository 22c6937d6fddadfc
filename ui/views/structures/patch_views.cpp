#include "ui/views/structures/patch_views.hpp"

#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

AllPatchesView::AllPatchesView(Workbench& bench) : LabView(bench), sets_(bench.jobs, Lane::Background) {
  content()->addWidget(explorerBar(bench));
  content()->addWidget(board_, 1);
  board_->setClickable(true);
  connect(board_, &FigureBoard::partClicked, this,
          [this](const figures::Part& part) { explorer().setPatch(part.index); });
  await(sets_);
}

void AllPatchesView::fillFrom(const StructureLab& lab) {
  if (lab.space().structureCount() == 1)
    return board_->showEmpty(tr("One structure serves the whole sample. With patches, each can have its own."),
                             {tr("Divide into a pyramid"), [this] { explorer().usePyramid(); }});
  const int bits = explorer().grid().bits;
  const std::vector<Selector> selectors = explorer().selectors();
  const auto select = [=](const Job& job) {
    std::vector<StructureSet> sets;
    sets.reserve(selectors.size());
    for (const Selector selector : selectors)
      sets.push_back(selectAll(lab, selector, bits, job.step(sets.size(), selectors.size())));
    return sets;
  };
  const auto* sets = sets_.get({explorer().labVersion(), bits, selectors}, tr("Select for every patch"), select);
  if (!sets) return showWaiting(*board_, sets_, tr("Selecting…"));

  std::vector<figures::Figure> overviews;
  for (std::size_t one = 0; one < selectors.size(); ++one)
    overviews.push_back(
        figures::structureOverviewFigure((*sets)[one], infoOf(selectors[one]).title, explorer().patch()));
  if (const EditedStructure* edited = bench().editor.currentIn(lab.space()))
    overviews.push_back(figures::structureOverviewFigure(edited->set, edited->name, explorer().patch()));
  board_->showFigures(overviews, tr("Switch on a selector above."));
}

StabilityView::StabilityView(Workbench& bench) : bench_(bench), patch_(makeComboBox("patch", 20)) {
  panel_->addControl(patch_);
  content()->addWidget(panel_);
  connect(patch_, &QComboBox::activated, this, &LiveView::invalidate);
  follow(&bench.workspace, &Workspace::runsChanged, &Workspace::corpusChanged);
}

void StabilityView::fill() {
  const std::vector<Run>& runs = bench_.workspace.runs();
  const auto run =
      std::find_if(runs.rbegin(), runs.rend(), [](const Run& one) { return !gridMethods(*one.result).empty(); });
  if (run == runs.rend())
    return explain(tr("Each trial of a comparison learns its own structures. Run one to see how much they agree."),
                   compareRemedy(bench_));
  const std::vector<const MethodResult*> methods = gridMethods(*run->result);
  const PatternSpace& space = firstGrid(*methods.front())->space;

  QStringList names{tr("All patches")};
  if (space.structureCount() > 1)
    for (const Patch& patch : space.layout.patches()) names << qt(patch.name);
  setItems(patch_, names, std::clamp(patch_->currentIndex(), 0, int(names.size()) - 1));
  patch_->setVisible(names.size() > 1);

  std::vector<figures::PickFrequencies> panels;
  for (const MethodResult* method : methods) {
    const bool onePatch = patch_->currentIndex() > 0 && firstGrid(*method)->space.structureCount() > 1;
    panels.push_back(
        {method->title, pickFrequencies(*method, onePatch ? std::optional(patch_->currentIndex() - 1) : std::nullopt)});
  }
  panel_->showFigure(figures::pickFrequencyFigure(space.neighbourhood, std::move(panels)));
  panel_->setTitle(tr("Run %1: %2").arg(run->id).arg(panel_->figure().title()));
}

}  // namespace lbpw::ui
