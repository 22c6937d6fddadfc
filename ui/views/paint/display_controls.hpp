#pragma once

#include <QPushButton>

#include "ui/controllers/paint_session.hpp"
#include "ui/views/paint/paint_canvas.hpp"

namespace lbpw::ui {

/// It opens the controls for contrast, channels and their colours.
QPushButton* displayButton(PaintSession& session);

/// Keeps the canvas up with the image on show, its display and its pixel size.
void keepShowing(PaintSession& session, PaintCanvas& canvas);

}  // namespace lbpw::ui
