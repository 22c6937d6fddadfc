#include <algorithm>

#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/structures/structure_views.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {

QWidget* makeCodesView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* codes = view->await<CodeView, ExploredStructure::Key, int, int>(Lane::Instant);
  QComboBox* chooser = makeComboBox("codeStructure", 10, {}, tr("Any structure that is on show under Selection"));
  // The user's choice outlasts the while in which it is searched for again.
  const auto wanted = std::make_shared<QString>();
  QObject::connect(chooser, &QComboBox::textActivated, view, [=](const QString& title) {
    *wanted = title;
    view->invalidate();
  });
  const auto chosenIn = [=, &explorer = bench.explorer](const StructureLab& lab) {
    std::vector<ExploredStructure> offered = filtered(explorer.structures(), &ExploredStructure::known);
    offered.push_back({{tr("Square 3×3").toStdString(), squareRing()}, lab, explorer.structureIndex(lab.space())});
    const QStringList titles = qt(mapped(offered, [](const ExploredStructure& one) { return one.panel.title; }));
    setItems(chooser, titles, int(std::max<qsizetype>(0, titles.indexOf(*wanted))));
    return offered[chooser->currentIndex()];
  };
  auto* image = new FigurePanel("codeImage");
  auto* histogram = new FigurePanel("codeHistogram", tr("Histogram: click a bin to light up its pixels"));
  QWidget* rbm = underHeading(tr("RBM-LBP, step by step"), atLeast(560, makeRbmPage(bench.workspace, bench.jobs)));
  view->content()->addLayout(row({chooser, {makeSampleStepper(bench.workspace, QBoxLayout::LeftToRight), 1}}));
  appendTo(addSheet(view->content()),
           {rbm, atLeast(290, image), atLeast(190, histogram), makeClassCodes(*view, chosenIn)});
  view->follow({&bench.workspace.runs});
  view->onLab([rbm, &workspace = bench.workspace](const StructureLab& /*lab*/) {
    const auto hasRbm = [](const Experiment& one) {
      return std::ranges::count(one.methods, "rbm-lbp", &MethodSpec::name) > 0;
    };
    rbm->setVisible(hasRbm(workspace.settings()) || std::ranges::any_of(workspace.runs(), [&](const Run& run) {
                      return hasRbm(run.result->experiment);
                    }));
  });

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
    const ExploredStructure chosen = chosenIn(settingsLab);
    const StructureLab lab = chosen.lab.value_or(settingsLab);
    const Structure structure = chosen.panel.structure;
    if (std::exchange(before, structure) != structure) lit->reset();

    // The lab numbers its samples without those that are too small for it.
    const Workspace& workspace = bench.workspace;
    const std::vector<Sample>& usable = lab.corpus().dataset().samples;
    const auto found = std::ranges::find_if(usable, [&](const Sample& one) {
      const Sample& chosen = workspace.corpus()->dataset().samples[workspace.cursor().sample];
      return one.path == chosen.path && one.region == chosen.region;
    });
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
