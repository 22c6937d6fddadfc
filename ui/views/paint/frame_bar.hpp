#pragma once

#include <QWidget>

#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// Sliders and keys for the section and the time on show. It is hidden for a single image.
QWidget* makeFrameBar(PaintSession& session);

}  // namespace lbpw::ui
