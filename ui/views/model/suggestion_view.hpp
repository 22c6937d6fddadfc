#pragma once

#include "ui/views/model/prediction_list.hpp"
#include "ui/views/widgets/dialogs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Of a folder of unlabelled files, those whose labels would teach the model most.
class SuggestionView : public LiveView {
 public:
  explicit SuggestionView(Workbench& bench);

  void setFiles(const Paths& paths);

 private:
  void refresh() override;

  Workbench& bench_;
  JobSlot slot_;
  Paths paths_;
  PredictionList* list_;
  QSpinBox* count_ = makeSpinBox("suggestionCount", 1, 1000);
  QPushButton* choose_ = makeButton(tr("Choose folder…"), "suggestFrom", ButtonRole::Quiet);
};

}  // namespace lbpw::ui
