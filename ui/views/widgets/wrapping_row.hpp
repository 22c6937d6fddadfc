#pragma once

#include <QBoxLayout>
#include <initializer_list>

namespace lbpw::ui {

/// A `row` of controls that goes on in further lines where it is too narrow for them. A null widget is a stretch.
QHBoxLayout* wrappingRow(std::initializer_list<QWidget*> widgets = {});

}  // namespace lbpw::ui
