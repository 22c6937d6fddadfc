#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {
namespace {

std::vector<const Preset*> presetsFor(MediaKind kind) {
  std::vector<const Preset*> presets;
  for (const Preset& preset : allPresets())
    if (preset.kind == kind) presets.push_back(&preset);
  return presets;
}

/// As with a preset, the methods, sweeps and seed are free.
bool hasTheDefaults(const Experiment& settings, MediaKind kind) {
  Experiment usual = defaultExperiment(kind, settings.data, settings.taskKind());
  usual.methods = settings.methods;
  usual.sweeps = settings.sweeps;
  usual.cross = settings.cross;
  usual.reference = settings.reference;
  usual.seed = settings.seed;
  return usual == settings;
}

void applyPreset(Workspace& workspace, int choice) {
  const auto corpus = workspace.corpus();
  if (!corpus) return;
  const DataSource& data = workspace.settings().data;
  workspace.settings.set(
      choice == 0 ? defaultExperiment(corpus->kind(), data, workspace.task())
                  : experimentFrom(*presetsFor(corpus->kind()).at(choice - 1), data, corpus->dataset().bringsSplit()));
}

}  // namespace

QWidget* makeSidebar(Workbench& bench, QAction* compare, QAction* findBest) {
  QLabel* problem = makeParagraph({}, TextRole::Problem, "settingsProblem");
  QLabel* notes = makeParagraph({}, TextRole::Muted, "settingsNotes");
  QComboBox* box = makeComboBox("preset", 8);
  box->setPlaceholderText(tr("Your own settings"));
  QObject::connect(box, &QComboBox::activated, box, [&bench](int choice) { applyPreset(bench.workspace, choice); });

  QWidget* presetRow = widgetOf(column({makeLabel(tr("Start from")), box}, 4, {0, 0, 0, kGap}));
  QVBoxLayout* form = column({makeDatasetList(bench)}, 0, {14, 8, 14, 0});
  form->addSpacing(6);
  form->addWidget(makeMethodList(bench.workspace));
  form->addSpacing(kGap);
  for (QWidget* section : experimentSections(bench.workspace, presetRow)) form->addWidget(section);
  form->addStretch(1);

  QPushButton* run = buttonFor(compare, ButtonRole::Primary);
  run->setMinimumHeight(38);
  QWidget* foot =
      widgetOf(column({problem, notes, run, buttonFor(findBest, ButtonRole::Ordinary)}, 6, {14, 10, 14, 10}));

  auto* view = new LiveView(column({scrolling(form), makeRule(), foot}, 0));
  view->follow({&bench.workspace.settings, &bench.workspace.corpus});
  view->onRefresh([=, &bench] {
    const Experiment& settings = bench.workspace.settings();
    const auto corpus = bench.workspace.corpus();
    showText(problem, corpus ? problemWith(settings, corpus->kind()) : QString());
    const bool runnable = corpus && problem->isHidden();
    showText(notes, runnable ? sentencesText(checkExperiment(settings, corpus->kind())) : QString());
    if (!corpus) return;

    const auto presets = bench.workspace.regresses() ? std::vector<const Preset*>() : presetsFor(corpus->kind());
    QStringList titles{tr("The defaults for this dataset")};
    for (const Preset* preset : presets) titles << qt(preset->title);
    setItems(box, titles, hasTheDefaults(settings, corpus->kind()) ? 0 : -1);
    for (int choice = 1; const Preset* preset : presets) {
      box->setItemData(choice, plainTip(qt(preset->summary)), Qt::ToolTipRole);
      if (preset->name == settings.preset && followsPreset(settings)) box->setCurrentIndex(choice);
      ++choice;
    }
    box->setToolTip(box->currentIndex() > 0 ? box->currentData(Qt::ToolTipRole).toString()
                                            : tr("A preset holds a paper's settings and protocol"));
  });
  return view;
}

}  // namespace lbpw::ui
