#include "ui/models/structure_editor.hpp"

#include <algorithm>
#include <utility>

#include "ui/models/learned_structures.hpp"

namespace lbpw::ui {

StructureEditor::StructureEditor(Workspace& workspace) : workspace_(workspace) {
  connect(&workspace_.edited, &Part::changed, this, &StructureEditor::changed);
  connect(&workspace_, &Workspace::replaced, this, [this] { current_ = int(workspace_.edited().size()) - 1; });
}

const EditedStructure* StructureEditor::currentIn(const PatternSpace& space) const {
  if (current_ < 0) return nullptr;
  const EditedStructure& current = workspace_.edited().at(current_);
  return isSameSpace(current.set.space, space) ? &current : nullptr;
}

void StructureEditor::choose(int index) {
  current_ = index;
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
  StructureSet& set = edited.at(current_).set;
  Structure& structure = set.structures.at(index);
  const bool removed = std::erase(structure, neighbour) > 0;
  if (!removed && int(structure.size()) == set.space.mostBits()) return false;
  if (!removed) structure.push_back(neighbour);
  commit(removed ? tr("remove neighbour") : tr("add neighbour"), std::move(edited), current_);
  return true;
}

void StructureEditor::spread(int index) {
  std::vector<EditedStructure> edited = workspace_.edited();
  std::vector<Structure>& structures = edited.at(current_).set.structures;
  std::ranges::fill(structures, Structure(structures.at(index)));
  commit(tr("use for every patch"), std::move(edited), current_);
}

void StructureEditor::rename(const std::string& name) {
  std::vector<EditedStructure> edited = workspace_.edited();
  if (name.empty() || std::exchange(edited.at(current_).name, name) == name) return;
  for (int number = 2; std::ranges::count(edited, edited[current_].name, &EditedStructure::name) > 1; ++number)
    edited[current_].name = name + ' ' + std::to_string(number);
  commit(tr("rename structure"), std::move(edited), current_);
}

void StructureEditor::setNote(const std::string& note) {
  std::vector<EditedStructure> edited = workspace_.edited();
  if (std::exchange(edited.at(current_).note, note) != note) commit(tr("change note"), std::move(edited), current_);
}

void StructureEditor::remove() {
  std::vector<EditedStructure> edited = workspace_.edited();
  edited.erase(edited.begin() + current_);
  const int last = int(edited.size()) - 1;
  commit(tr("delete structure"), std::move(edited), last);
}

void StructureEditor::commit(const QString& what, std::vector<EditedStructure> edited, int current) {
  const auto becoming = [this](std::vector<EditedStructure> state, int chosen) {
    return [this, state = std::move(state), chosen] {
      current_ = chosen;
      workspace_.edited.set(state);
    };
  };
  pushEdit(workspace_.structureHistory, what, becoming(std::move(edited), current),
           becoming(workspace_.edited(), current_));
}

}  // namespace lbpw::ui
