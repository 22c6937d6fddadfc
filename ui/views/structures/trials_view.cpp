#include <algorithm>

#include "ui/figures/export/catalogue.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/run_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {

QWidget* makeTrialsView(Workbench& bench) {
  QLabel* protocol = makeElidedLabel(TextRole::Muted);
  QComboBox* methodBox = makeComboBox("trialMethod", 18, {}, tr("The method whose trials are shown"));
  auto* trials = new FigureBoard("trials", FigureBoard::OnSheet{270, 1});
  auto* rest = new FigureBoard("learned", FigureBoard::OnSheet{360});
  QCheckBox* pooled = makeCheckBox("allPatchesPooled", tr("Count picks over all patches"), true);
  auto* view = new GatedView({row({methodBox, {protocol, 1}, pooled}), {scrolling(column({trials, rest})), 1}});
  view->follow(methodBox, &QComboBox::activated);
  view->follow(pooled, &QCheckBox::toggled);
  view->follow({&bench.workspace.runs, &bench.workspace.corpus, &bench.explorer});
  view->onRefresh([=, &bench] {
    std::vector<RunRow> rows;
    QStringList titles;
    const std::vector<Run>& runs = bench.workspace.runs();
    for (std::size_t later = runs.size(); later > 0; --later) {
      const Run& run = runs[later - 1];
      for (int index = 0; index < int(run.result->methods.size()); ++index) {
        const MethodResult& method = run.result->methods[index];
        if (!firstGrid(method) && !choosesForItself(method) && !method.trials.front().learned.rbm) continue;
        rows.push_back({run, index});
        titles << qt(figures::nameKey(method.title, run.id));
      }
    }
    if (rows.empty())
      return view->explain(
          tr("Each trial of a comparison learns its own structures. Run one to see how much they agree."),
          compareRemedy(bench));
    // A new run takes the choice.
    titles.front() == methodBox->itemText(0) ? setItems(methodBox, titles) : setItems(methodBox, titles, 0);
    const auto& [run, index] = rows[methodBox->currentIndex()];
    const MethodResult& method = run.result->methods[index];
    lendNameKeys(view, figures::nameKeysOf(*run.result, run.id));
    protocol->setText(datasetName(run.result->experiment.data) + " · " + qt(describe(run.result->protocol)));

    const StructureSet* grid = firstGrid(method);
    const bool divided = grid && grid->space.structureCount() > grid->space.perPatch;
    const bool sameLayout =
        divided && bench.workspace.corpus() && grid->space.layout == bench.explorer.grid().space.layout;
    const int patch = sameLayout ? bench.explorer.patch() : 0;
    pooled->setVisible(divided);
    trials->setVisible(grid != nullptr);
    trials->showFigures(
        {figures::trialStructuresFigure(method, patch),
         figures::pickFrequencyFigure(*run.result, pooled->isChecked() ? std::nullopt : std::optional(patch))});
    rest->setVisible(!grid || divided);
    rest->showFigures(figures::figuresOf(method.trials.front().learned, method.title));
  });
  return view;
}

}  // namespace lbpw::ui
