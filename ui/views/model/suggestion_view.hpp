#pragma once

#include <QStackedLayout>

#include "ui/controllers/model_keeper.hpp"
#include "ui/views/model/nearest_strip.hpp"
#include "ui/views/model/prediction_table.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// Of a folder of unlabelled files, those whose labels would teach the model most.
class SuggestionView : public LiveView {
  Q_OBJECT

 public:
  SuggestionView(const ModelKeeper& keeper, JobQueue& jobs, ThumbnailCache& thumbnails);

  void setFiles(std::vector<std::filesystem::path> paths);

 private:
  void refresh() override;
  void askForFolder();
  void list(Predictions found);
  void showChosen();
  void say(const QString& text, Remedy remedy = {});

  const ModelKeeper& keeper_;
  JobSlot slot_;
  std::vector<std::filesystem::path> paths_;
  std::shared_ptr<const Predictions> listed_;
  TextTableModel rows_{predictionHeadings()};

  QStackedLayout* stack_ = new QStackedLayout;
  EmptyState* empty_ = new EmptyState;
  QTableView* table_ = makeTable("suggestions", &rows_);
  QSpinBox* count_ = makeSpinBox("suggestionCount", 1, 1000);
  QPushButton* save_ = makeButton(tr("Save as CSV…"), "saveSuggestions", ButtonRole::Quiet);
  NearestStrip* nearest_;
};

}  // namespace lbpw::ui
