#include "ui/views/structures/codes_view.hpp"

#include <algorithm>

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {

CodesView::CodesView(Workbench& bench)
    : LabView(bench), codes_(bench.jobs, Lane::Instant), chooser_(makeStructureChooser(this)) {
  QHBoxLayout* bar =
      row({chooser_, {new SampleStepper(bench.workspace, QBoxLayout::LeftToRight), 1}, new PatchChooser(bench)});
  appendTo(content(), {bar, {image_, 3}, {histogram_, 2}});
  for (const FigurePanel* panel : {image_, histogram_}) {
    panel->view()->setClickable(true);
    connect(panel->view(), &figures::FigureWidget::partClicked, this, &CodesView::light);
  }
  follow({&bench.workspace.cursor});
  await(codes_);
}

void CodesView::light(const figures::Part& part) {
  const auto code = std::uint32_t(part.index);
  lit_ = lit_ == code ? std::nullopt : std::optional(code);
  invalidate();
}

void CodesView::fillFrom(const StructureLab& settingsLab) {
  const ExploredStructure chosen = chooseStructure(chooser_, explorer(), settingsLab);
  const StructureLab lab = chosen.lab.value_or(settingsLab);
  const Structure structure = chosen.panel.structure;
  if (std::exchange(structure_, structure) != structure) lit_.reset();

  // The lab numbers its samples without those that are too small for it.
  const Workspace& workspace = bench().workspace;
  const std::vector<Sample>& usable = lab.corpus().dataset().samples;
  const auto found = std::ranges::find(usable, workspace.corpus()->dataset().samples[workspace.cursor().sample]);
  if (found == usable.end()) {
    histogram_->showEmpty({});
    return image_->showEmpty(tr("This sample is too small for the neighbourhood and patches. Step to another."));
  }

  const int sample = int(found - usable.begin());
  const int frame = workspace.cursor().frame;
  const int index = chosen.index;
  const CodeView* view = codes_.get({chosen.key(), sample, frame}, tr("Compute codes"), [=](const Job& job) {
    return viewCodes(lab, sample, frame, structure, index, job);
  });
  if (view) {
    image_->showFigure(figures::codeImageFigure(*view, lit_));
    histogram_->showFigure(figures::codeHistogramFigure(*view, lit_));
  } else if (!codes_.problem().isEmpty() || !codes_.latest()) {
    showWaiting(*image_, codes_, tr("Computing codes…"));
    histogram_->showEmpty({});
  }
}

}  // namespace lbpw::ui
