#include "ui/models/structure_editor.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "ui/models/learned_structures.hpp"

namespace lbpw::ui {

StructureEditor::StructureEditor(Workspace& workspace) : workspace_(workspace) {
  connect(&workspace_.edited, &Part::changed, this, &StructureEditor::changed);
}

int StructureEditor::currentIndex() const {
  const int last = int(workspace_.edited().size()) - 1;
  return std::min(numberIn<int>(workspace_.viewState("structure")).value_or(last), last);
}

const EditedStructure* StructureEditor::currentIn(const PatternSpace& space) const {
  if (currentIndex() < 0) return nullptr;
  const EditedStructure& current = workspace_.edited().at(currentIndex());
  return isSameSpace(current.set.space, space) ? &current : nullptr;
}

void StructureEditor::choose(int index) {
  workspace_.view["structure"] = std::to_string(index);
  emit changed();
}

void StructureEditor::create(StructureSet set) {
  std::vector<EditedStructure> edited = workspace_.edited();
  std::string name;
  for (int number = 1; name.empty() || std::ranges::count(edited, name, &EditedStructure::name) > 0; ++number)
    name = tr("Edited %1").arg(number).toStdString();
  const int last = int(edited.size());
  StructureSet& kept = edited.emplace_back(EditedStructure{name, {set.space.withOneStructure()}}).set;
  for (std::size_t index = 0; index < set.structures.size(); index += set.space.perPatch)
    kept.structures.push_back(std::move(set.structures[index]));
  commit(tr("new structure"), std::move(edited), last);
}

bool StructureEditor::toggle(int index, const Neighbour& neighbour) {
  std::vector<EditedStructure> edited = workspace_.edited();
  StructureSet& set = edited.at(currentIndex()).set;
  Structure& structure = set.structures.at(index);
  const bool removed = std::erase(structure, neighbour) > 0;
  if (!removed && int(structure.size()) == set.space.mostBits()) return false;
  if (!removed) structure.push_back(neighbour);
  commit(removed ? tr("remove neighbour") : tr("add neighbour"), std::move(edited), currentIndex());
  return true;
}

void StructureEditor::spread(int index) {
  std::vector<EditedStructure> edited = workspace_.edited();
  std::vector<Structure>& structures = edited.at(currentIndex()).set.structures;
  std::ranges::fill(structures, Structure(structures.at(index)));
  commit(tr("use for every patch"), std::move(edited), currentIndex());
}

void StructureEditor::rename(const std::string& name) {
  std::vector<EditedStructure> edited = workspace_.edited();
  if (name.empty() || std::exchange(edited.at(currentIndex()).name, name) == name) return;
  for (int number = 2; std::ranges::count(edited, edited[currentIndex()].name, &EditedStructure::name) > 1; ++number)
    edited[currentIndex()].name = name + ' ' + std::to_string(number);
  commit(tr("rename structure"), std::move(edited), currentIndex());
}

void StructureEditor::setNote(const std::string& note) {
  std::vector<EditedStructure> edited = workspace_.edited();
  if (std::exchange(edited.at(currentIndex()).note, note) != note)
    commit(tr("change note"), std::move(edited), currentIndex());
}

void StructureEditor::remove() {
  std::vector<EditedStructure> edited = workspace_.edited();
  edited.erase(edited.begin() + currentIndex());
  const int last = int(edited.size()) - 1;
  commit(tr("delete structure"), std::move(edited), last);
}

void StructureEditor::commit(const QString& what, std::vector<EditedStructure> edited, int current) {
  const auto becoming = [this](std::vector<EditedStructure> state, int chosen) {
    return [this, state = std::move(state), chosen] {
      workspace_.view["structure"] = std::to_string(chosen);
      workspace_.edited.set(state);
    };
  };
  pushEdit(workspace_.structureHistory, what, becoming(std::move(edited), current),
           becoming(workspace_.edited(), currentIndex()));
}

}  // namespace lbpw::ui
