#pragma once

#include <set>

#include "core/evaluation/result.hpp"
#include "ui/models/part.hpp"

namespace lbpw::ui {

/// One press of Compare. Its result grows as methods finish.
struct Run {
  int id = 0;  ///< Counts from 1; shown as the run's number.
  std::shared_ptr<const ExperimentResult> result;
};

/// The runs of any task, oldest first.
class RunList : public Watched<std::vector<Run>> {
  Q_OBJECT

 public:
  const Run* find(int id) const;
  int reserveId() { return ++lastId_; }
  /// Adds the run, or replaces the one with its id. A run that was removed stays away.
  void put(const Run& run);
  void remove(int id);

 signals:
  void removed(int id);

 private:
  friend class Workspace;
  int lastId_ = 0;
  std::set<int> removed_;
};

}  // namespace lbpw::ui
