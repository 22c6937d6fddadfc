#pragma once

#include <QSlider>

#include "ui/models/workspace.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// Names the current sample, steps to the next or last one, and scrubs through the frames of a clip.
class SampleStepper : public LiveView {
 public:
  SampleStepper(Workspace& workspace, QBoxLayout::Direction direction);

 private:
  void refresh() override;

  Workspace& workspace_;
  QLabel* name_ = makeElidedLabel();
  QLabel* frameNumber_ = makeLabel({}, TextRole::Muted);
  QSlider* frame_;
  QWidget* scrubber_;
};

}  // namespace lbpw::ui
