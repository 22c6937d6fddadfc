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
  QVBoxLayout* head = column({name_, facts_}, 2);
  head->setContentsMargins(14, 12, 14, 10);

  QVBoxLayout* form = column({makeLabel(tr("Start from"), TextRole::Heading)}, 0);
  form->setContentsMargins(14, 10, 14, 0);
  form->addSpacing(6);
  form->addWidget(preset_);
  form->addSpacing(kGap);
  form->addWidget(new MethodList(bench.workspace));
  form->addSpacing(kGap + 2);
  for (QWidget* section : experimentSections(bench.workspace)) form->addWidget(section);
  form->addStretch(1);

  QVBoxLayout* foot =
      column({problem_, notes_, buttonFor(compare, ButtonRole::Primary), buttonFor(findBest, ButtonRole::Ordinary)});
  foot->itemAt(2)->widget()->setMinimumHeight(38);
  foot->setSpacing(6);
  foot->setContentsMargins(14, 10, 14, 10);
  setLayout(column({widgetOf(head), makeRule(), scrolling(form), makeRule(), widgetOf(foot)}, 0));

  connect(preset_, &QComboBox::activated, this, &Sidebar::applyPreset);
  follow({&bench.workspace.settings, &bench.workspace.corpus});
  follow(&bench.datasets, &DatasetOpener::busyChanged);
}

void Sidebar::refresh() {
  const Experiment& settings = bench_.workspace.settings();
  const auto corpus = bench_.workspace.corpus();
  name_->setText(datasetName(settings.data));
  name_->setToolTip(plainTip(shown(settings.data.path)));
  facts_->setText(corpus ? factsOf(*corpus) : bench_.datasets.busy() ? tr("Reading…") : tr("Could not be read"));
  showText(problem_, corpus ? problemWith(settings, corpus->kind()) : QString());
  const bool runnable = corpus && problem_->isHidden();
  showText(notes_, runnable ? sentencesText(checkExperiment(settings, corpus->kind())) : QString());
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
  const auto corpus = bench_.workspace.corpus();
  if (!corpus) return;
  const DataSource& data = bench_.workspace.settings().data;
  bench_.workspace.settings.set(
      choice == 0 ? defaultExperiment(corpus->kind(), data)
                  : experimentFrom(*presetsFor(corpus->kind()).at(choice - 1), data, corpus->dataset().bringsSplit()));
}

}  // namespace lbpw::ui
