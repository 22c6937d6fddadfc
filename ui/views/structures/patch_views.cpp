#include "ui/views/structures/patch_views.hpp"

#include <algorithm>

#include "ui/figures/export/report.hpp"
#include "ui/figures/plots/trial_structure_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

AllPatchesView::AllPatchesView(Workbench& bench) : LabView(bench), sets_(bench.jobs, Lane::Background) {
  appendTo(content(), {explorerBar(bench), {board_, 1}});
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
  std::vector<Selector> selectors;
  std::vector<StructureLab> labs;
  std::vector<std::pair<Selector, std::uint64_t>> key;
  for (const Selector selector : explorer().selectors()) {
    const Pool pool = explorer().poolOf(selector);
    const StructureLab* own = explorer().lab(pool);
    if (!own) {
      const QString problem = explorer().problem(pool);
      return board_->showEmpty(problem.isEmpty() ? tr("Selecting…") : qt(infoOf(selector).title) + ": " + problem);
    }
    selectors.push_back(selector);
    labs.push_back(*own);
    key.emplace_back(selector, own->id());
  }
  const auto select = [=](const Job& job) {
    std::vector<StructureSet> sets(labs.size());
    for (std::size_t one = 0; one < sets.size(); ++one)
      sets[one] = selectAll(labs[one], selectors[one], bits, job.step(one, sets.size()));
    return sets;
  };
  const auto* sets = sets_.get({key, bits}, tr("Select for every patch"), select);
  if (!sets) return showWaiting(*board_, sets_, tr("Selecting…"));

  std::vector<figures::Figure> overviews;
  for (std::size_t one = 0; one < selectors.size(); ++one)
    overviews.push_back(
        figures::structureOverviewFigure((*sets)[one], infoOf(selectors[one]).title, explorer().patch()));
  if (const EditedStructure* edited =
          bench().editor.currentIn(explorer().space(explorer().editedPool().value_or(Pool::Settings))))
    overviews.push_back(figures::structureOverviewFigure(edited->set, edited->name, explorer().patch()));
  board_->showFigures(overviews, tr("Switch on a selector above."));
}

StabilityView::StabilityView(Workbench& bench)
    : bench_(bench), method_(makeComboBox("trialMethod", 10)), patch_(makeComboBox("patch", 18)) {
  method_->setToolTip(tr("The method whose trials are shown"));
  appendTo(content(), {row({{run_, 1}, method_, patch_}), {trials_, 4}, {panel_, 5}});
  for (const QComboBox* box : {method_, patch_}) connect(box, &QComboBox::activated, this, &LiveView::invalidate);
  follow({&bench.workspace.runs, &bench.workspace.corpus});
}

void StabilityView::fill() {
  const std::vector<Run>& runs = bench_.workspace.runs();
  const auto run = std::find_if(runs.rbegin(), runs.rend(),
                                [](const Run& one) { return std::ranges::any_of(one.result->methods, firstGrid); });
  if (run == runs.rend())
    return explain(tr("Each trial of a comparison learns its own structures. Run one to see how much they agree."),
                   compareRemedy(bench_));
  lendNameKeys(this, figures::nameKeysOf(*run->result, run->id));
  std::vector<const MethodResult*> methods;
  QStringList titles;
  for (const MethodResult& method : run->result->methods) {
    if (!firstGrid(method)) continue;
    methods.push_back(&method);
    titles << qt(method.title);
  }
  setItems(method_, titles);
  const MethodResult& method = *methods[method_->currentIndex()];
  run_->setText(tr("Run %1: %2").arg(run->id).arg(qt(describe(run->result->protocol))));

  const PatternSpace& space = firstGrid(method)->space;
  QStringList names{tr("All patches")};
  if (space.structureCount() > space.perPatch)
    for (const Patch& patch : space.layout.patches()) names << qt(patch.name);
  setItems(patch_, names, std::clamp(patch_->currentIndex(), 0, int(names.size()) - 1));
  patch_->setVisible(names.size() > 1);
  const std::optional<int> patch =
      patch_->currentIndex() > 0 ? std::optional(patch_->currentIndex() - 1) : std::nullopt;
  trials_->showFigure(figures::trialStructuresFigure(method, patch.value_or(0)));
  panel_->showFigure(figures::pickFrequencyFigure(*run->result, patch));
}

}  // namespace lbpw::ui
