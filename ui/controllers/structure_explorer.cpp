#include "ui/controllers/structure_explorer.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/tasks/regress/binned_corpus.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

StructureExplorer::StructureExplorer(Workspace& workspace, JobQueue& jobs, StructureEditor& editor)
    : workspace_(workspace), jobs_(jobs), editor_(editor) {
  connect(&editor_, &StructureEditor::changed, this, &StructureExplorer::changed);
  connect(&workspace_.settings, &Part::changed, this, &StructureExplorer::dropUnused);
  connect(&workspace_.corpus, &Part::changed, this, &StructureExplorer::retry);
}

void StructureExplorer::retry() {
  searches_.clear();
  labs_.clear();
  lab();
  emit changed();
}

void StructureExplorer::dropUnused() {
  if (workspace_.corpus()) {
    const auto drop = [](auto& all, const auto& used) {
      all.remove_if(
          [&](const auto& one) { return std::ranges::count(used, one.first) == 0 || !one.second.problem().isEmpty(); });
    };
    drop(labs_, spacesInUse());
    drop(searches_, selectors());
  }
  emit changed();
}

template <class Key, class Slot>
Slot& StructureExplorer::slotFor(std::list<std::pair<Key, Slot>>& all, const Key& key) {
  for (auto& [known, slot] : all) {
    if (known == key) return slot;
  }
  Slot& slot =
      all.emplace_back(std::piecewise_construct, std::tuple(key), std::forward_as_tuple(jobs_, Lane::Background))
          .second;
  connect(&slot, &JobSlot::ended, this, &StructureExplorer::changed);
  return slot;
}

const StructureLab* StructureExplorer::lab(const PatternSpace& space) {
  if (!workspace_.corpus() || labelsPixels(workspace_.task()) || !grid().problem.isEmpty()) return nullptr;
  const std::uint64_t seed = workspace_.settings().seed;
  return slotFor(labs_, space)
      .get({seed}, tr("Count neighbour pairs"), [corpus = *workspace_.corpus(), space, seed](const Job& job) {
        return StructureLab(binnedCorpus(corpus), space, seed, job);
      });
}

const StructureLab* StructureExplorer::lab() { return workspace_.corpus() ? lab(grid().space) : nullptr; }

QString StructureExplorer::problem(const PatternSpace& space) const {
  const auto known = std::ranges::find_if(labs_, [&](const auto& one) { return one.first == space; });
  return grid().problem.isEmpty() && known != labs_.end() ? known->second.problem() : grid().problem;
}

GridSettings StructureExplorer::grid() const {
  return gridSettingsOf(workspace_.settings(), workspace_.corpus()->kind());
}

PatternSpace StructureExplorer::wideSpace() const {
  PatternSpace space = grid().space;
  space.neighbourhood = Neighbourhood::parse("wide");
  space.coding = Coding::Binary;
  return space;
}

std::vector<PatternSpace> StructureExplorer::spacesInUse() const {
  std::vector spaces{grid().space, wideSpace()};
  for (const ListedSelector& listed : selectors()) spaces.push_back(listed.grid.space);
  return spaces;
}

std::optional<PatternSpace> StructureExplorer::editedSpace() const {
  for (const PatternSpace& space : spacesInUse())
    if (editor_.currentIn(space)) return space;
  return std::nullopt;
}

int StructureExplorer::structureIndex(const PatternSpace& space) const {
  return space.shared || space.layout != grid().space.layout ? 0 : patch() * space.perPatch;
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

StudySettings StructureExplorer::studySettings(int bits, int trials, bool wide) const {
  return studyOf(wide ? wideSpace() : grid().space, patch(), bits, trials, workspace_.settings().seed);
}

std::vector<ListedSelector> StructureExplorer::selectors() const {
  std::vector<ListedSelector> listed;
  if (labelsPixels(workspace_.task())) return listed;
  for (const MethodSpec& method : workspace_.settings().methods) {
    const auto info = std::ranges::find(allSelectors(), method.name, &SelectorInfo::name);
    if (info == allSelectors().end()) continue;
    listed.push_back(
        {info->selector, titleOf(method), gridSettingsOf(workspace_.settings(), workspace_.corpus()->kind(), method)});
  }
  return listed;
}

std::vector<ExploredStructure> StructureExplorer::structures() {
  std::vector<ExploredStructure> all;
  for (const ListedSelector& listed : selectors()) addSelected(all, listed);
  const std::optional<PatternSpace> space = editedSpace();
  if (!space) return all;
  const StructureLab* ready = lab(*space);
  if (!ready) {
    all.push_back(waitingFor(editor_.currentIn(*space)->name, *space, problem(*space)));
  } else if (const EditedStructure* edited = editor_.currentIn(ready->space())) {
    const int index = structureIndex(*space);
    all.push_back({{.title = edited->name,
                    .structure = edited->set.structures.at(space->patchOf(index)),
                    .space = ready->space()},
                   *ready,
                   index});
  }
  return all;
}

ExploredStructure StructureExplorer::waitingFor(const std::string& title, const PatternSpace& space,
                                                const QString& problem) const {
  return {{.title = title,
           .note = (problem.isEmpty() ? tr("Searching…") : problem).toStdString(),
           .space = space.suitedTo(workspace_.corpus()->kind())}};
}

void StructureExplorer::addSelected(std::vector<ExploredStructure>& structures, const ListedSelector& listed) {
  const PatternSpace& space = listed.grid.space;
  if (!listed.grid.problem.isEmpty()) return structures.push_back(waitingFor(listed.title, space, listed.grid.problem));
  const StructureLab* ready = lab(space);
  if (!ready) return structures.push_back(waitingFor(listed.title, space, problem(space)));
  const int first = structureIndex(space);
  const auto search = [listed, first, own = *ready](const Job& job) {
    std::vector<SelectionHistory> histories(own.space().perPatch);
    for (int k = 0; k < int(histories.size()); ++k)
      histories[k] = own.history(listed.selector, listed.grid.bits, first + k, job);
    return histories;
  };
  std::vector<SelectionHistory> found;
  if (infoOf(listed.selector).needsPixels) {
    AwaitedSearch& awaited = slotFor(searches_, listed);
    const auto* arrived = awaited.get({ready->id(), first}, tr("Search with %1").arg(qt(listed.title)), search);
    if (!arrived) return structures.push_back(waitingFor(listed.title, space, awaited.problem()));
    found = *arrived;
  } else {
    try {
      found = search({});
    } catch (const Error& error) {
      return structures.push_back(waitingFor(listed.title, space, error.what()));
    }
  }
  for (int k = 0; k < int(found.size()); ++k) {
    const std::string title = figures::numberedTitle(listed.title, k, int(found.size()));
    structures.push_back(
        {{title, structureOf(found[k].selection), found[k].selection, {}, ready->space(), found[k].rounds},
         *ready,
         first + k});
  }
}

}  // namespace lbpw::ui
