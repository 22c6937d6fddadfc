#include "ui/models/run_list.hpp"

#include <algorithm>

namespace lbpw::ui {

const Run* RunList::find(int id) const {
  const auto found = std::ranges::find((*this)(), id, &Run::id);
  return found == (*this)().end() ? nullptr : &*found;
}

void RunList::put(const Run& run) {
  if (removed_.contains(run.id)) return;
  change([&](std::vector<Run>& runs) {
    const auto found = std::ranges::find(runs, run.id, &Run::id);
    (found == runs.end() ? runs.emplace_back() : *found) = run;
  });
}

void RunList::remove(int id) {
  removed_.insert(id);
  emit removed(id);
  change([&](std::vector<Run>& runs) { std::erase_if(runs, [&](const Run& run) { return run.id == id; }); });
}

}  // namespace lbpw::ui
