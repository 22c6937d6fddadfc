#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/views/widgets/gated_view.hpp"

namespace lbpw::ui {

/// A button that computes `awaited` again after a failure or a cancellation; none while it is on its way.
template <class Value, class... Inputs>
Remedy retryOf(Awaited<Value, Inputs...>& awaited) {
  if (awaited.problem().isEmpty()) return {};
  return {QObject::tr("Try again"), [&awaited] { awaited.forget(); }};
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
 protected:
  explicit LabView(Workbench& bench);

  virtual void fillFrom(const StructureLab& lab) = 0;
  /// Refreshes when one of `values` arrives, and gives them up when the dataset changes, even while hidden.
  template <class... Values>
  void await(Values&... values) {
    (follow(&values, &JobSlot::ended), ...);
    (connect(&bench_.workspace.corpus, &Part::changed, &values, [&values] { values.forget(); }), ...);
  }
  Workbench& bench() const { return bench_; }
  StructureExplorer& explorer() const { return bench_.explorer; }

 private:
  void fill() final;

  Workbench& bench_;
};

}  // namespace lbpw::ui
