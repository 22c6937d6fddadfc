#include "ui/views/settings/sidebar.hpp"

#include <QAction>

#include "core/evaluation/check.hpp"
#include "core/evaluation/preset.hpp"
#include "ui/models/text.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/settings/method_list.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

QPushButton* sidebarButton(QAction* action, const char* name, ButtonRole role) {
  QPushButton* button = makeButton(action->iconText(), name, role);
  // Taking the focus completes a value that is still being typed.
  button->setFocusPolicy(Qt::StrongFocus);
  button->setMinimumHeight(role == ButtonRole::Primary ? 38 : 32);
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

std::vector<const Preset*> presetsFor(MediaKind kind) {
  std::vector<const Preset*> presets;
  for (const Preset& preset : allPresets())
    if (preset.kind == kind) presets.push_back(&preset);
  return presets;
}

/// As with a preset, the methods, sweeps and seed are free.
bool hasTheDefaults(const Experiment& settings, MediaKind kind) {
  Experiment usual = defaultExperiment(kind, settings.data);
  usual.methods = settings.methods;
  usual.sweeps = settings.sweeps;
  usual.seed = settings.seed;
  return usual == settings;
}

QString factsOf(const Corpus& corpus) {
  const bool clips = corpus.kind() == MediaKind::Clip;
  return Sidebar::tr("%1 in %2")
      .arg(clips ? countText(corpus.size(), Sidebar::tr("clip"), Sidebar::tr("clips"))
                 : countText(corpus.size(), Sidebar::tr("image"), Sidebar::tr("images")),
           countText(corpus.classCount(), Sidebar::tr("class"), Sidebar::tr("classes")));
}

}  // namespace

Sidebar::Sidebar(Workbench& bench, QAction* compare, QAction* findBest)
    : bench_(bench), preset_(makeComboBox("preset", 8)) {
  name_->setObjectName("datasetName");
  facts_->setObjectName("datasetFacts");
  problem_->setObjectName("settingsProblem");
  notes_->setObjectName("settingsNotes");
  preset_->setPlaceholderText(tr("Your own settings"));
  QVBoxLayout* head = column({name_, facts_});
  head->setSpacing(2);
  head->setContentsMargins(14, 12, 14, 10);

  QVBoxLayout* form = column({makeLabel(tr("Start from"), TextRole::Heading)});
  form->setSpacing(0);
  form->setContentsMargins(14, 10, 14, 0);
  form->addSpacing(6);
  form->addWidget(preset_);
  form->addSpacing(kGap);
  form->addWidget(new MethodList(bench.workspace));
  form->addSpacing(kGap + 2);
  for (QWidget* section : experimentSections(bench.workspace)) form->addWidget(section);
  form->addStretch(1);

  QVBoxLayout* foot = column({problem_, notes_, sidebarButton(compare, "compare", ButtonRole::Primary),
                              sidebarButton(findBest, "findBest", ButtonRole::Ordinary)});
  foot->setSpacing(6);
  foot->setContentsMargins(14, 10, 14, 10);
  setLayout(column({widgetOf(head), makeRule(), scrolling(form), makeRule(), widgetOf(foot)}));
  layout()->setSpacing(0);

  connect(preset_, &QComboBox::activated, this, &Sidebar::applyPreset);
  connect(&bench.workspace, &Workspace::settingsChanged, this, &Sidebar::load);
  connect(&bench.workspace, &Workspace::corpusChanged, this, &Sidebar::load);
  connect(&bench.datasets, &DatasetOpener::busyChanged, this, &Sidebar::load);
}

void Sidebar::load() {
  const Experiment& settings = bench_.workspace.settings();
  const Corpus* corpus = bench_.workspace.corpus();
  name_->setText(datasetName(settings.data));
  name_->setToolTip(plainTip(shown(settings.data.path)));
  facts_->setText(corpus ? factsOf(*corpus) : bench_.datasets.busy() ? tr("Reading…") : tr("Could not be read"));
  problem_->setText(corpus ? problemWith(settings, corpus->kind()) : QString());
  problem_->setHidden(problem_->text().isEmpty());
  const bool runnable = corpus && problem_->isHidden();
  notes_->setText(runnable ? sentencesText(checkExperiment(settings, corpus->kind())) : QString());
  notes_->setHidden(notes_->text().isEmpty());
  if (!corpus) return;

  const std::vector<const Preset*> presets = presetsFor(corpus->kind());
  QStringList titles{tr("The defaults for this dataset")};
  for (const Preset* preset : presets) titles << qt(preset->title);
  setItems(preset_, titles, hasTheDefaults(settings, corpus->kind()) ? 0 : -1);
  for (int choice = 1; const Preset* preset : presets) {
    preset_->setItemData(choice, plainTip(qt(preset->summary)), Qt::ToolTipRole);
    if (preset->name == settings.preset && followsPreset(settings)) preset_->setCurrentIndex(choice);
    ++choice;
  }
  preset_->setToolTip(preset_->currentIndex() > 0 ? preset_->currentData(Qt::ToolTipRole).toString()
                                                  : tr("A preset holds a paper's settings and protocol"));
}

void Sidebar::applyPreset(int choice) {
  const Corpus* corpus = bench_.workspace.corpus();
  if (!corpus) return;
  const DataSource& data = bench_.workspace.settings().data;
  bench_.workspace.setSettings(
      choice == 0 ? defaultExperiment(corpus->kind(), data)
                  : experimentFrom(*presetsFor(corpus->kind()).at(choice - 1), data, corpus->dataset().bringsSplit()));
}

}  // namespace lbpw::ui
