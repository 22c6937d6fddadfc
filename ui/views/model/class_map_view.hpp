#pragma once

#include "ui/controllers/model_keeper.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// A large image classified window by window.
class ClassMapView : public LiveView {
  Q_OBJECT

 public:
  ClassMapView(const ModelKeeper& keeper, JobQueue& jobs);

  const std::filesystem::path& file() const { return file_; }
  void setFile(std::filesystem::path file);

 private:
  void refresh() override;
  void askForImage();

  const ModelKeeper& keeper_;
  JobSlot slot_;
  std::filesystem::path file_;
  FigurePanel* panel_ = new FigurePanel("classMap", tr("Class map"));
  QSpinBox* window_ = makeSpinBox("mapWindow", 0, 10000);
  QSpinBox* stride_ = makeSpinBox("mapStride", 0, 10000);
};

}  // namespace lbpw::ui
