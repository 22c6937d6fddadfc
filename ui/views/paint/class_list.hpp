#pragma once

#include "ui/views/paint/paint_page.hpp"

namespace lbpw::ui {

/// The painting's classes: the chosen one is what `page` paints, and a double click renames it.
QWidget* makeClassList(PaintSession& session, PaintPage& page);

}  // namespace lbpw::ui
