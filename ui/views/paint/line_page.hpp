#pragma once

#include "core/analysis/drift.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Watches a folder with the inspector in hand: the last parts, counts, the score's trend, and a warning of drift.
class LinePage : public LiveView {
 public:
  explicit LinePage(Workbench& bench);

 protected:
  void refresh() override;

 private:
  /// Goes on where the folder's log ends.
  void watch();
  void add(const Prediction& part, const std::optional<Drift>& drift);

  Workbench& bench_;
  JobSlot watching_;
  std::filesystem::path folder_;
  std::shared_ptr<const AnyModel> model_;  ///< The one that watches.
  std::vector<Prediction> parts_;          ///< The latest, oldest first.
  std::array<int, 3> counts_{};            ///< By verdict.
  QString note_;
  QString warning_;
  QPushButton* toggle_ = makeButton({}, "watch", ButtonRole::Primary);
  QLabel* countsLabel_ = makeLabel({}, TextRole::Heading);
  QLabel* noteLabel_ = makeParagraph({}, TextRole::Muted);
  QLabel* warningLabel_ = makeParagraph({}, TextRole::Problem);
  FigurePanel* trend_ = new FigurePanel("scoreTrend", tr("Scores of the last parts"));
  TextTableModel rows_{{tr("File"), tr("Verdict"), tr("Score"), tr("Finding")}};
  Gallery* rejects_;
};

}  // namespace lbpw::ui
