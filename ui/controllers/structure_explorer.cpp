#include "ui/controllers/structure_explorer.hpp"

#include <QStringList>
#include <algorithm>

#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

QStringList shownSelectorNames(const Workspace& workspace) {
  return qt(workspace.viewState("selectors", "mcmi,mmcmi")).split(',', Qt::SkipEmptyParts);
}

}  // namespace

StructureExplorer::StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor)
    : workspace_(workspace), editor_(editor), lab_(jobs, Lane::Background), joint_(jobs, Lane::Background) {
  connect(&lab_, &JobSlot::ended, this, &StructureExplorer::changed);
  connect(&joint_, &JobSlot::ended, this, &StructureExplorer::changed);
  connect(&editor_, &StructureEditor::changed, this, &StructureExplorer::changed);
  connect(&workspace_, &Workspace::settingsChanged, this, &StructureExplorer::changed);
  connect(&workspace_, &Workspace::replaced, this, [this] { patch_ = 0; });
  connect(&workspace_, &Workspace::corpusChanged, this, &StructureExplorer::retry);
}

void StructureExplorer::retry() {
  joint_.forget();
  lab_.forget();
  lab();
}

const StructureLab* StructureExplorer::lab() {
  if (!workspace_.corpus() || !grid().problem.isEmpty()) return nullptr;
  const PatternSpace space = grid().space;
  const std::uint64_t seed = workspace_.settings().seed;
  const StructureLab* made = lab_.get(
      {space, seed}, tr("Count neighbour pairs"),
      [corpus = *workspace_.corpus(), space, seed](const Job& job) { return StructureLab(corpus, space, seed, job); });
  // Between any two labs there is a call that finds none.
  if (!made) ++labVersion_;
  return made;
}

GridSettings StructureExplorer::grid() const {
  return gridSettingsOf(workspace_.settings(), workspace_.corpus()->kind());
}

int StructureExplorer::patch() const { return patch_ < int(grid().space.layout.patches().size()) ? patch_ : 0; }

void StructureExplorer::setPatch(int patch) {
  patch_ = patch;
  emit changed();
}

void StructureExplorer::usePyramid() {
  Experiment settings = workspace_.settings();
  settings.shared["layout"] = Layout{.pyramid = true}.name();
  settings.shared.erase("shared");
  workspace_.setSettings(settings);
}

std::vector<Selector> StructureExplorer::selectors() const {
  const QStringList names = shownSelectorNames(workspace_);
  std::vector<Selector> chosen;
  for (const SelectorInfo& info : allSelectors())
    if (names.contains(qt(info.name))) chosen.push_back(info.selector);
  return chosen;
}

void StructureExplorer::setShown(Selector selector, bool shown) {
  QStringList names = shownSelectorNames(workspace_);
  const QString name = qt(infoOf(selector).name);
  names.removeAll(name);
  if (shown) names.append(name);
  workspace_.setViewState("selectors", names.join(',').toStdString());
  if (selector == Selector::Joint) joint_.forget();
  emit changed();
}

std::vector<figures::StructurePanel> StructureExplorer::panels() {
  const StructureLab& ready = *lab();
  const int index = structureIndex();
  std::vector<figures::StructurePanel> panels;
  for (const Selector selector : selectors()) {
    figures::StructurePanel panel =
        selector == Selector::Joint ? jointPanel(ready)
                                    : figures::StructurePanel{.selection = ready.select(selector, grid().bits, index)};
    panel.title = infoOf(selector).title;
    panel.structure = structureOf(panel.selection);
    panels.push_back(std::move(panel));
  }
  if (const EditedStructure* edited = editor_.currentIn(ready.space()))
    panels.push_back({.title = edited->name, .structure = edited->set.structures.at(index)});
  return panels;
}

figures::StructurePanel StructureExplorer::jointPanel(const StructureLab& lab) {
  const int bits = grid().bits;
  const int index = structureIndex();
  const Selection* found = joint_.get({labVersion_, bits, index}, tr("Search for the joint structure"),
                                      [=](const Job& job) { return lab.select(Selector::Joint, bits, index, job); });
  if (found) return {.selection = *found};
  return {.note = (joint_.problem().isEmpty() ? tr("Searching…") : joint_.problem()).toStdString()};
}

std::vector<Structure> structuresIn(const std::vector<figures::StructurePanel>& panels) {
  std::vector<Structure> structures(panels.size());
  std::ranges::transform(panels, structures.begin(), &figures::StructurePanel::structure);
  return structures;
}

}  // namespace lbpw::ui
