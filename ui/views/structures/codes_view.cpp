#include <algorithm>

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/structures/structure_views.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {

QWidget* makeCodesView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* codes = view->await<CodeView, ExploredStructure::Key, int, int>(Lane::Instant);
  QComboBox* chooser = makeStructureChooser(view);
  auto* image = new FigurePanel("codeImage");
  auto* histogram = new FigurePanel("codeHistogram", tr("Histogram: click a bin to light up its pixels"));
  QHBoxLayout* bar =
      row({chooser, {makeSampleStepper(bench.workspace, QBoxLayout::LeftToRight), 1}, makePatchChooser(bench)});
  appendTo(view->content(), {bar, {image, 3}, {histogram, 2}});
  const auto lit = std::make_shared<std::optional<std::uint32_t>>();
  for (const FigurePanel* panel : {image, histogram}) {
    panel->view()->setClickable(true);
    QObject::connect(panel->view(), &figures::FigureWidget::partClicked, view, [=](const figures::Part& part) {
      const auto code = std::uint32_t(part.index);
      *lit = *lit == code ? std::nullopt : std::optional(code);
      view->invalidate();
    });
  }
  view->follow({&bench.workspace.cursor});
  view->onLab([=, &bench, before = Structure()](const StructureLab& settingsLab) mutable {
    const ExploredStructure chosen = chooseStructure(chooser, bench.explorer, settingsLab);
    const StructureLab lab = chosen.lab.value_or(settingsLab);
    const Structure structure = chosen.panel.structure;
    if (std::exchange(before, structure) != structure) lit->reset();

    // The lab numbers its samples without those that are too small for it.
    const Workspace& workspace = bench.workspace;
    const std::vector<Sample>& usable = lab.corpus().dataset().samples;
    const auto found = std::ranges::find(usable, workspace.corpus()->dataset().samples[workspace.cursor().sample]);
    if (found == usable.end()) {
      histogram->showEmpty({});
      return image->showEmpty(tr("This sample is too small for the neighbourhood and patches. Step to another."));
    }

    const int sample = int(found - usable.begin());
    const int frame = workspace.cursor().frame;
    const int index = chosen.index;
    const CodeView* coded = codes->get({chosen.key(), sample, frame}, tr("Compute codes"), [=](const Job& job) {
      return viewCodes(lab, sample, frame, structure, index, job);
    });
    if (coded) {
      image->showFigure(figures::codeImageFigure(*coded, *lit));
      histogram->showFigure(figures::codeHistogramFigure(*coded, *lit));
    } else if (!codes->problem().isEmpty() || !codes->latest()) {
      showWaiting(*image, *codes, tr("Computing codes…"));
      histogram->showEmpty({});
    }
  });
  return view;
}

}  // namespace lbpw::ui
