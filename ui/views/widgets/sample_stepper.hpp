#pragma once

#include "ui/models/workspace.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Names the current sample, steps to the next or last one, and scrubs through the frames of a clip.
QWidget* makeSampleStepper(Workspace& workspace, QBoxLayout::Direction direction);

}  // namespace lbpw::ui
