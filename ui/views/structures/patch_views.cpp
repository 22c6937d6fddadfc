#include <algorithm>

#include "ui/models/learned_structures.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {

QWidget* makeAllPatchesView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* awaited = view->await<std::vector<StructureSet>, std::vector<std::pair<Selector, std::uint64_t>>, int>();
  auto* board = new FigureBoard("allPatches");
  appendTo(view->content(), {explorerBar(bench), {board, 1}});
  board->setClickable(true);
  QObject::connect(board, &FigureBoard::partClicked, view,
                   [&bench](const figures::Part& part) { bench.explorer.setPatch(part.index); });
  view->onLab([=, &bench, &explorer = bench.explorer](const StructureLab& lab) {
    if (lab.space().structureCount() == 1)
      return board->showEmpty(tr("One structure serves the whole sample. With patches, each can have its own."),
                              {tr("Divide into a pyramid"), [&explorer] { explorer.usePyramid(); }});
    const int bits = explorer.grid().bits;
    std::vector<Selector> selectors;
    std::vector<StructureLab> labs;
    std::vector<std::pair<Selector, std::uint64_t>> key;
    for (const Selector selector : explorer.selectors()) {
      const Pool pool = explorer.poolOf(selector);
      const StructureLab* own = explorer.lab(pool);
      if (!own) {
        const QString problem = explorer.problem(pool);
        return board->showEmpty(problem.isEmpty() ? tr("Selecting…") : qt(infoOf(selector).title) + ": " + problem);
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
    const auto* sets = awaited->get({key, bits}, tr("Select for every patch"), select);
    if (!sets) return showWaiting(*board, *awaited, tr("Selecting…"));

    std::vector<figures::Figure> overviews;
    for (std::size_t one = 0; one < selectors.size(); ++one)
      overviews.push_back(
          figures::structureOverviewFigure((*sets)[one], infoOf(selectors[one]).title, explorer.patch()));
    if (const EditedStructure* edited =
            bench.editor.currentIn(explorer.space(explorer.editedPool().value_or(Pool::Settings))))
      overviews.push_back(figures::structureOverviewFigure(edited->set, edited->name, explorer.patch()));
    board->showFigures(overviews, tr("Switch on a selector above."));
  });
  return view;
}

QWidget* makeStabilityView(Workbench& bench) {
  QLabel* heading = makeElidedLabel();
  QComboBox* methodBox = makeComboBox("trialMethod", 10, {}, tr("The method whose trials are shown"));
  QComboBox* patchBox = makeComboBox("patch", 18);
  auto* trials = new FigurePanel("trials");
  auto* frequencies = new FigurePanel("stability");
  auto* view = new GatedView({row({{heading, 1}, methodBox, patchBox}), {trials, 4}, {frequencies, 5}});
  for (const QComboBox* box : {methodBox, patchBox}) view->follow(box, &QComboBox::activated);
  view->follow({&bench.workspace.runs, &bench.workspace.corpus});
  view->onRefresh([=, &bench] {
    const std::vector<Run>& runs = bench.workspace.runs();
    const auto run = std::find_if(runs.rbegin(), runs.rend(),
                                  [](const Run& one) { return std::ranges::any_of(one.result->methods, firstGrid); });
    if (run == runs.rend())
      return view->explain(
          tr("Each trial of a comparison learns its own structures. Run one to see how much they agree."),
          compareRemedy(bench));
    lendNameKeys(view, figures::nameKeysOf(*run->result, run->id));
    std::vector<const MethodResult*> methods;
    QStringList titles;
    for (const MethodResult& method : run->result->methods) {
      if (!firstGrid(method)) continue;
      methods.push_back(&method);
      titles << qt(method.title);
    }
    setItems(methodBox, titles);
    const MethodResult& method = *methods[methodBox->currentIndex()];
    heading->setText(tr("Run %1: %2").arg(run->id).arg(qt(describe(run->result->protocol))));

    const PatternSpace& space = firstGrid(method)->space;
    QStringList names{tr("All patches")};
    if (space.structureCount() > space.perPatch) names += qt(mapped(space.layout.patches(), &Patch::name));
    setItems(patchBox, names, std::clamp(patchBox->currentIndex(), 0, int(names.size()) - 1));
    patchBox->setVisible(names.size() > 1);
    const std::optional<int> patch =
        patchBox->currentIndex() > 0 ? std::optional(patchBox->currentIndex() - 1) : std::nullopt;
    trials->showFigure(figures::trialStructuresFigure(method, patch.value_or(0)));
    frequencies->showFigure(figures::pickFrequencyFigure(*run->result, patch));
  });
  return view;
}

}  // namespace lbpw::ui
