#pragma once

#include <QWidget>

#include "ui/controllers/live_segmenter.hpp"

namespace lbpw::ui {

/// One class's objects: on the image, in a table that is linked to it, and as size distributions.
QWidget* objectsPage(PaintSession& session, LiveSegmenter& live);

}  // namespace lbpw::ui
