#include "ui/models/structure_editor.hpp"

#include <algorithm>

namespace lbpw::ui {

/// Holds the state that is not in force; doing and undoing are then the same swap.
class StructureEditor::Change : public QUndoCommand {
 public:
  Change(const QString& what, StructureEditor& editor, std::vector<EditedStructure> edited, int current)
      : QUndoCommand(what), editor_(editor), edited_(std::move(edited)), current_(current) {}

  void undo() override { redo(); }
  void redo() override {
    std::swap(editor_.current_, current_);
    editor_.workspace_.setEdited(std::exchange(edited_, editor_.workspace_.edited()));
  }

 private:
  StructureEditor& editor_;
  std::vector<EditedStructure> edited_;
  int current_;
};

StructureEditor::StructureEditor(Workspace& workspace) : workspace_(workspace) {
  connect(&workspace_, &Workspace::editedChanged, this, &StructureEditor::changed);
  connect(&workspace_, &Workspace::replaced, this, [this] {
    history_.clear();
    current_ = int(workspace_.edited().size()) - 1;
  });
}

const EditedStructure* StructureEditor::currentIn(const PatternSpace& space) const {
  if (current_ < 0) return nullptr;
  const EditedStructure& current = workspace_.edited().at(current_);
  return current.set.space == space ? &current : nullptr;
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
  edited.push_back({name, std::move(set)});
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

void StructureEditor::remove() {
  std::vector<EditedStructure> edited = workspace_.edited();
  edited.erase(edited.begin() + current_);
  const int last = int(edited.size()) - 1;
  commit(tr("delete structure"), std::move(edited), last);
}

void StructureEditor::commit(const QString& what, std::vector<EditedStructure> edited, int current) {
  history_.push(new Change(what, *this, std::move(edited), current));
}

}  // namespace lbpw::ui
