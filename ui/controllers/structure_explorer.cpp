#include "ui/controllers/structure_explorer.hpp"

#include <QStringList>
#include <algorithm>

#include "core/base/text.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

QStringList shownSelectorNames(const Workspace& workspace) {
  return qt(workspace.viewState("selectors", "mcmi,mmcmi")).split(',', Qt::SkipEmptyParts);
}

}  // namespace

std::vector<Selector> selectorsInOrder() {
  std::vector<Selector> order{Selector::Mcmi, Selector::Mmcmi, Selector::SampleMi};
  for (const SelectorInfo& info : allSelectors())
    if (std::ranges::count(order, info.selector) == 0) order.push_back(info.selector);
  return order;
}

StructureExplorer::StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor)
    : workspace_(workspace), editor_(editor), lab_(jobs, Lane::Background), wideLab_(jobs, Lane::Background) {
  for (const SelectorInfo& info : allSelectors()) {
    if (!info.needsPixels) continue;
    const AwaitedSearch& search = searches_.try_emplace(info.selector, jobs, Lane::Background).first->second;
    connect(&search, &JobSlot::ended, this, &StructureExplorer::changed);
  }
  for (const AwaitedLab* lab : {&lab_, &wideLab_}) connect(lab, &JobSlot::ended, this, &StructureExplorer::changed);
  connect(&editor_, &StructureEditor::changed, this, &StructureExplorer::changed);
  connect(&workspace_.settings, &Part::changed, this, &StructureExplorer::changed);
  connect(&workspace_.corpus, &Part::changed, this, &StructureExplorer::retry);
}

void StructureExplorer::retry() {
  for (auto& [selector, search] : searches_) search.forget();
  wideLab_.forget();
  lab_.forget();
  lab();
}

const StructureLab* StructureExplorer::lab(Pool pool) {
  if (!workspace_.corpus() || workspace_.task() != TaskKind::Classify || !grid().problem.isEmpty()) return nullptr;
  const PatternSpace asked = space(pool);
  const std::uint64_t seed = workspace_.settings().seed;
  return (needsOwnLab(pool) ? wideLab_ : lab_)
      .get({asked, seed}, tr("Count neighbour pairs"), [corpus = *workspace_.corpus(), asked, seed](const Job& job) {
        return StructureLab(corpus, asked, seed, job);
      });
}

QString StructureExplorer::problem(Pool pool) const {
  return grid().problem.isEmpty() ? (needsOwnLab(pool) ? wideLab_ : lab_).problem() : grid().problem;
}

GridSettings StructureExplorer::grid() const {
  return gridSettingsOf(workspace_.settings(), workspace_.corpus()->kind());
}

ParameterValues StructureExplorer::sampleMiValues() const {
  const Experiment& settings = workspace_.settings();
  const auto compared = std::ranges::find(settings.methods, infoOf(Selector::SampleMi).name, &MethodSpec::name);
  ParameterValues values = compared == settings.methods.end() ? ParameterValues() : compared->values;
  values.insert(settings.shared.begin(), settings.shared.end());
  values.insert({{"neighbourhood", "wide"}, {"structures", "1"}});
  return values;
}

PatternSpace StructureExplorer::space(Pool pool) const {
  PatternSpace asked = grid().space;
  if (pool == Pool::Settings) return asked;
  asked.neighbourhood = Neighbourhood::parse("wide");
  asked.coding = Coding::Binary;
  asked.perPatch = std::clamp(numberIn<int>(sampleMiValues().at("structures")).value_or(1), 1, kMostPerPatch);
  return asked;
}

Pool StructureExplorer::poolOf(Selector selector) const {
  return selector == Selector::SampleMi && sampleMiValues().at("neighbourhood") == "wide" ? Pool::Wide : Pool::Settings;
}

std::optional<Pool> StructureExplorer::editedPool() const {
  for (const Pool pool : {Pool::Settings, Pool::Wide})
    if (editor_.currentIn(space(pool))) return pool;
  return std::nullopt;
}

int StructureExplorer::patch() const {
  const int chosen = numberIn<int>(workspace_.viewState("patch")).value_or(0);
  return chosen >= 0 && chosen < int(grid().space.layout.patches().size()) ? chosen : 0;
}

void StructureExplorer::setPatch(int patch) {
  workspace_.view["patch"] = std::to_string(patch);
  emit changed();
}

void StructureExplorer::usePyramid() {
  workspace_.settings.change([](Experiment& settings) {
    settings.shared["layout"] = Layout{.pyramid = true}.name();
    settings.shared.erase("shared");
  });
}

StudySettings StructureExplorer::studySettings(int bits, int trials, Pool pool) const {
  return studyOf(space(pool), patch(), bits, trials, workspace_.settings().seed);
}

std::vector<Selector> StructureExplorer::selectors() const {
  const QStringList names = shownSelectorNames(workspace_);
  std::vector<Selector> chosen = selectorsInOrder();
  std::erase_if(chosen, [&](Selector selector) { return !names.contains(qt(infoOf(selector).name)); });
  return chosen;
}

void StructureExplorer::setShown(Selector selector, bool shown) {
  QStringList names = shownSelectorNames(workspace_);
  const QString name = qt(infoOf(selector).name);
  names.removeAll(name);
  if (shown) names.append(name);
  workspace_.view["selectors"] = names.join(',').toStdString();
  if (searches_.contains(selector)) searches_.at(selector).forget();
  if (poolOf(selector) == Pool::Wide && !wideLab_.problem().isEmpty()) wideLab_.forget();
  emit changed();
}

std::vector<ExploredStructure> StructureExplorer::structures() {
  std::vector<ExploredStructure> all;
  for (const Selector selector : selectors()) addSelected(all, selector);
  const std::optional<Pool> pool = editedPool();
  if (!pool) return all;
  const StructureLab* ready = lab(*pool);
  if (!ready) {
    all.push_back(waitingFor(editor_.currentIn(space(*pool))->name, *pool, problem(*pool)));
  } else if (const EditedStructure* edited = editor_.currentIn(ready->space())) {
    all.push_back(
        {{.title = edited->name, .structure = edited->set.structures.at(structureIndex()), .space = ready->space()},
         *ready,
         structureIndex(*pool)});
  }
  return all;
}

ExploredStructure StructureExplorer::waitingFor(const std::string& title, Pool pool, const QString& problem) const {
  return {{.title = title,
           .note = (problem.isEmpty() ? tr("Searching…") : problem).toStdString(),
           .space = space(pool).suitedTo(workspace_.corpus()->kind())}};
}

void StructureExplorer::addSelected(std::vector<ExploredStructure>& structures, Selector selector) {
  const SelectorInfo& info = infoOf(selector);
  const Pool pool = poolOf(selector);
  const StructureLab* ready = lab(pool);
  if (!ready) return structures.push_back(waitingFor(info.title, pool, problem(pool)));
  const int bits = grid().bits;
  const int first = structureIndex(pool);
  const auto search = [=, own = *ready](const Job& job) {
    std::vector<SelectionHistory> histories(own.space().perPatch);
    for (int k = 0; k < int(histories.size()); ++k) histories[k] = own.history(selector, bits, first + k, job);
    return histories;
  };
  std::vector<SelectionHistory> found;
  if (info.needsPixels) {
    AwaitedSearch& awaited = searches_.at(selector);
    const auto* arrived = awaited.get({ready->id(), bits, first}, tr("Search with %1").arg(qt(info.title)), search);
    if (!arrived) return structures.push_back(waitingFor(info.title, pool, awaited.problem()));
    found = *arrived;
  } else {
    found = search({});
  }
  for (int k = 0; k < int(found.size()); ++k) {
    const std::string title = figures::numberedTitle(info.title, k, int(found.size()));
    structures.push_back(
        {{title, structureOf(found[k].selection), found[k].selection, {}, ready->space(), found[k].rounds},
         *ready,
         first + k});
  }
}

}  // namespace lbpw::ui
