#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// A button that computes `awaited` again after a failure or a cancellation; none while it is on its way.
template <class Value, class... Inputs>
Remedy retryOf(Awaited<Value, Inputs...>& awaited) {
  if (awaited.problem().isEmpty()) return {};
  return {tr("Try again"), [&awaited] { awaited.forget(); }};
}

/// Shows in `panel` why `awaited` has no value: `waiting`, or what went wrong.
template <class Panel, class Value, class... Inputs>
void showWaiting(Panel& panel, Awaited<Value, Inputs...>& awaited, const QString& waiting) {
  panel.showEmpty(awaited.problem().isEmpty() ? waiting : awaited.problem(), retryOf(awaited));
}

/// What a view of results says while there are none, and the button that starts a comparison if one can be started.
QString noRunsText(const Workbench& bench);
Remedy compareRemedy(Workbench& bench);

/// A view of the explorer's statistics. Until they are there, it says why not.
class LabView : public GatedView {
 public:
  explicit LabView(Workbench& bench);

  using GatedView::content;
  /// Says how a part of it shows the lab of the settings.
  void onLab(std::function<void(const StructureLab&)> show) { parts_.push_back(std::move(show)); }
  /// A value whose arrival refreshes the view. It is given up when the dataset changes, even while that is hidden.
  template <class Value, class... Inputs>
  Awaited<Value, Inputs...>* await(Lane lane = Lane::Background) {
    auto* value = new Awaited<Value, Inputs...>(bench_.jobs, lane);
    value->setParent(this);
    follow(value, &JobSlot::ended);
    connect(&bench_.workspace.corpus, &Part::changed, value, [value] { value->forget(); });
    return value;
  }

 protected:
  Workbench& bench_;
  StructureExplorer& explorer_ = bench_.explorer;

 private:
  void fill() final;

  std::vector<std::function<void(const StructureLab&)>> parts_;
};

}  // namespace lbpw::ui
