#pragma once

#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Changes the workspace's edited structures, with undo. One of them is the current one.
class StructureEditor : public Part {
 public:
  explicit StructureEditor(Workspace& workspace);

  /// Null unless the current one was made for `space`, apart from its thresholds.
  const EditedStructure* currentIn(const PatternSpace& space) const;
  int currentIndex() const;  ///< Below 0 if there is none.
  void choose(int index);

  /// Adds `set` under a new name, as the current one. Of several structures of a patch it keeps the first.
  void create(StructureSet set);
  /// Takes `neighbour` out of structure number `index`, or adds it as the last bit.
  /// Returns false, changing nothing, if the code has no room for it.
  bool toggle(int index, const Neighbour& neighbour);
  /// Gives every patch structure number `index`.
  void spread(int index);
  /// An empty name changes nothing, and one that another structure has gets a number.
  void rename(const std::string& name);
  void setNote(const std::string& note);
  void remove();

 private:
  void commit(const QString& what, std::vector<EditedStructure> edited, int current);

  Workspace& workspace_;
};

}  // namespace lbpw::ui
