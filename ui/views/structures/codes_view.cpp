#include "ui/views/structures/codes_view.hpp"

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {

CodesView::CodesView(Workbench& bench)
    : LabView(bench), codes_(bench.jobs, Lane::Instant), chooser_(makeComboBox("codeStructure", 12)) {
  chooser_->setToolTip(tr("Any structure that is on show under Side by side"));
  QHBoxLayout* bar =
      row({chooser_, new SampleStepper(bench.workspace, QBoxLayout::LeftToRight), new PatchChooser(bench)});
  bar->setStretch(1, 1);
  content()->addLayout(bar);
  content()->addWidget(image_, 3);
  content()->addWidget(histogram_, 2);
  for (const FigurePanel* panel : {image_, histogram_}) {
    panel->view()->setClickable(true);
    connect(panel->view(), &figures::FigureWidget::partClicked, this, &CodesView::light);
  }
  connect(chooser_, &QComboBox::activated, this, &LiveView::invalidate);
  follow(&bench.workspace, &Workspace::sampleChanged);
  await(codes_);
}

void CodesView::light(const figures::Part& part) {
  const auto code = std::uint32_t(part.index);
  lit_ = lit_ == code ? std::nullopt : std::optional(code);
  invalidate();
}

void CodesView::fillFrom(const StructureLab& lab) {
  std::vector<figures::StructurePanel> panels = explorer().panels();
  std::erase_if(panels, [](const figures::StructurePanel& panel) { return panel.structure.empty(); });
  panels.push_back({tr("Square 3×3").toStdString(), squareRing()});
  QStringList titles;
  for (const figures::StructurePanel& panel : panels) titles << qt(panel.title);
  setItems(chooser_, titles, int(std::max<qsizetype>(0, titles.indexOf(chooser_->currentText()))));
  const Structure structure = panels[chooser_->currentIndex()].structure;
  if (std::exchange(structure_, structure) != structure) lit_.reset();

  // The lab numbers its samples without those that are too small for it.
  const Workspace& workspace = bench().workspace;
  const std::string& file = workspace.corpus()->dataset().samples[workspace.sample()].path.native();
  const std::vector<Sample>& usable = lab.corpus().dataset().samples;
  const auto found = std::ranges::find_if(usable, [&](const Sample& sample) { return sample.path.native() == file; });
  if (found == usable.end()) {
    histogram_->showEmpty({});
    return image_->showEmpty(tr("This sample is too small for the neighbourhood and patches. Step to another."));
  }

  const int sample = int(found - usable.begin());
  const int frame = workspace.frame();
  const int index = explorer().structureIndex();
  const CodeView* view =
      codes_.get({explorer().labVersion(), sample, frame, index, structure}, tr("Compute codes"),
                 [=](const Job& job) { return viewCodes(lab, sample, frame, structure, index, job); });
  if (view) {
    image_->showFigure(figures::codeImageFigure(*view, lit_));
    histogram_->showFigure(figures::codeHistogramFigure(*view, lit_));
  } else if (!codes_.problem().isEmpty() || !codes_.latest()) {
    showWaiting(*image_, codes_, tr("Computing codes…"));
    histogram_->showEmpty({});
  }
}

}  // namespace lbpw::ui
