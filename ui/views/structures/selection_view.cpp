#include <algorithm>

#include "core/analysis/accuracy_study.hpp"
#include "ui/controllers/sample_frame.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

QString informationNote(const MeasuredInformation& information) {
  const double margin = (information.interval.high - information.interval.low) / 2;
  return QString::number(information.bits, 'f', 4) + " ± " + bitsText(margin) + tr(" a pixel");
}

/// Work that applies `measure` to each known structure.
template <class Value, class Measure>
auto measuringEach(const std::vector<ExploredStructure>& structures, Measure measure) {
  return [=](const Job& job) {
    std::vector<Value> all(structures.size());
    for (std::size_t one = 0; one < all.size(); ++one) {
      const auto& [panel, lab, index] = structures[one];
      if (lab && structures[one].known())
        all[one] = std::invoke(measure, *lab, panel.structure, index, job.step(one, all.size()));
    }
    return all;
  };
}

using AwaitedKeys = std::vector<ExploredStructure::Key>;

/// The patches drawn over the current sample, to click on.
QWidget* makePatchPicker(Workbench& bench) {
  auto* panel = new FigurePanel("patchPicker", tr("Patches"));
  QPushButton* divide = makeButton(
      tr("Divide into a pyramid"), "divide", [&bench] { bench.explorer.usePyramid(); }, ButtonRole::Ordinary,
      tr("Learn a structure for each of 31 patches"));
  panel->body()->addWidget(divide);
  QObject::connect(panel->view(), &figures::FigureWidget::partClicked, panel,
                   [&bench](const figures::Part& part) { bench.explorer.setPatch(part.index); });
  const auto frame = std::make_shared<SampleFrame>(bench.workspace, bench.jobs);
  auto* view = new LiveView(column({panel}));
  view->setMinimumWidth(190);
  view->setMaximumWidth(290);
  view->follow({&bench.explorer, &bench.workspace.cursor});
  view->follow(frame.get(), &JobSlot::ended);
  view->onRefresh([=, &bench] {
    if (!bench.workspace.corpus()) return;
    const Layout layout = bench.explorer.grid().space.layout;
    const bool whole = layout.patches().size() == 1;
    panel->setTitle(whole ? tr("One patch") : tr("Click a patch"));
    panel->view()->setClickable(!whole);
    divide->setVisible(whole);
    const cv::Mat* picture = frame->picture(bench.workspace.settings().preprocessing);
    if (!picture) return panel->showEmpty(frame->problem());
    panel->showFigure(
        figures::layoutFigure(*picture, layout, whole ? std::nullopt : std::optional(bench.explorer.patch())));
  });
  return view;
}

void noteInformation(std::vector<ExploredStructure>& structures, const StructureExplorer& explorer,
                     Awaited<std::vector<MeasuredInformation>, AwaitedKeys>& information,
                     Awaited<std::vector<double>, AwaitedKeys>& scores) {
  const auto* measured = information.get({keysOf(structures)}, tr("Measure information"),
                                         measuringEach<MeasuredInformation>(structures, &StructureLab::measure));
  // Beside Sample-MI, each structure is also judged by what that selector maximises.
  const bool bySamples = std::ranges::count(explorer.selectors(), Selector::SampleMi, &ListedSelector::selector) > 0;
  const auto* ofSamples = !bySamples || !measured
                              ? nullptr
                              : scores.get({keysOf(structures)}, tr("Measure sample scores"),
                                           measuringEach<double>(structures, &StructureLab::sampleInformation));
  const auto waiting = [](const QString& problem) { return problem.isEmpty() ? tr("Measuring…") : tr("Not measured"); };
  for (std::size_t one = 0; one < structures.size(); ++one) {
    if (!structures[one].known()) continue;
    QString note = measured ? informationNote((*measured)[one]) : waiting(information.problem());
    if (bySamples) {
      const bool whole = structures[one].panel.structure.size() <= kMostPredictedBits;
      note +=
          '\n' +
          (ofSamples ? (whole ? tr("Sample score %1") : tr("Last 8: sample score %1")).arg((*ofSamples)[one], 0, 'f', 2)
                     : waiting(information.problem() + scores.problem()));
    }
    structures[one].panel.note = note.toStdString();
  }
}

/// Every patch's structure, for each selector. It is hidden while one structure serves the whole sample.
QWidget* makeAllPatches(LabView& view, Workbench& bench) {
  auto* awaited = view.await<std::vector<StructureSet>, std::vector<std::tuple<Selector, std::uint64_t, int>>>();
  auto* board = new FigureBoard("allPatches", FigureBoard::OnSheet{440});
  board->setClickable(true);
  QObject::connect(board, &FigureBoard::partClicked, board,
                   [&bench](const figures::Part& part) { bench.explorer.setPatch(part.index); });
  view.onLab([=, &bench, &explorer = bench.explorer](const StructureLab& /*lab*/) {
    const auto isDivided = [](const PatternSpace& space) { return space.structureCount() > space.perPatch; };
    std::vector<std::pair<ListedSelector, StructureLab>> divided;
    std::vector<std::tuple<Selector, std::uint64_t, int>> key;
    for (const ListedSelector& listed : explorer.selectors()) {
      const StructureLab* own = isDivided(listed.grid.space) ? explorer.lab(listed.grid.space) : nullptr;
      if (!own) continue;
      divided.emplace_back(listed, *own);
      key.emplace_back(listed.selector, own->id(), listed.grid.bits);
    }
    const EditedStructure* edited = bench.editor.currentIn(explorer.editedSpace().value_or(explorer.grid().space));
    board->setVisible(!divided.empty() || (edited && isDivided(edited->set.space)));
    if (board->isHidden()) return;
    const auto* sets = awaited->get({key}, tr("Select for every patch"), [divided](const Job& job) {
      std::vector<StructureSet> all;
      all.reserve(divided.size());
      for (const auto& [listed, own] : divided)
        all.push_back(selectAll(own, listed.selector, listed.grid.bits, job.step(all.size(), divided.size())));
      return all;
    });
    if (!sets) return showWaiting(*board, *awaited, tr("Selecting for every patch…"));
    auto overviews = mapped(indicesBelow(sets->size()), [&](int one) {
      return figures::structureOverviewFigure((*sets)[one], divided[one].first.title, explorer.patch());
    });
    if (edited) overviews.push_back(figures::structureOverviewFigure(edited->set, edited->name, explorer.patch()));
    board->showFigures(overviews);
  });
  return board;
}

}  // namespace

QWidget* makeSelectionView(Workbench& bench) {
  auto* view = new LabView(bench);
  auto* measured = view->await<std::vector<MeasuredInformation>, AwaitedKeys>();
  auto* scored = view->await<std::vector<double>, AwaitedKeys>();
  auto* panel = new FigurePanel("structures");
  QWidget* picker = makePatchPicker(bench);
  QSlider* slider = makeSlider("step");
  slider->setRange(0, 0);
  slider->setPageStep(1);
  slider->setAccessibleName(tr("Step of the selection"));
  slider->setToolTip(tr("Drag left to see each round: every open candidate's score, and what it was conditioned on"));
  QLabel* stepName = makeLabel({}, TextRole::Body, "stepName");
  stepName->setMinimumWidth(view->fontMetrics().horizontalAdvance(tr("Round 00 of 00 ")));
  panel->body()->addLayout(row({makeLabel(tr("Step through"), TextRole::Muted), slider, stepName}));
  appendTo(addSheet(view->content()),
           {{atLeast(500, widgetOf(row({{panel, 5}, {picker, 2}}))), 1}, makeAllPatches(*view, bench)});
  view->follow(slider, &QSlider::valueChanged);
  view->onLab([=, &bench](const StructureLab& lab) {
    std::vector<ExploredStructure> structures = bench.explorer.structures();
    // A wide structure needs the room more than a lone patch does.
    const auto isWide = [](const ExploredStructure& one) {
      return one.panel.space && one.panel.space->neighbourhood.wide;
    };
    picker->setVisible(lab.space().layout.patches().size() > 1 || std::ranges::none_of(structures, isWide));
    int rounds = bench.explorer.grid().bits;
    for (const ExploredStructure& one : structures) rounds = std::max(rounds, int(one.panel.rounds.size()));
    // The slider's end stands for the finished structures.
    const bool finished = slider->value() >= std::min(slider->maximum(), rounds);
    const std::optional<int> step = finished ? std::nullopt : std::optional(slider->value());
    const QSignalBlocker quiet(slider);
    slider->setRange(0, rounds);
    slider->setValue(step.value_or(rounds));
    stepName->setText(step ? tr("Round %1 of %2").arg(*step + 1).arg(rounds) : tr("Finished"));

    if (structures.empty()) return panel->showEmpty(noSelectorText());
    if (!step) noteInformation(structures, bench.explorer, *measured, *scored);
    const figures::Figure figure =
        figures::structuresFigure(lab.space().neighbourhood, mapped(structures, &ExploredStructure::panel), step);
    panel->showFigure(figures::captioned(figure, measuredText(structures)));
  });
  return view;
}

}  // namespace lbpw::ui
