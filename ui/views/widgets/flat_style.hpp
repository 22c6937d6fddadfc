#pragma once

class QStyle;

namespace lbpw::ui {

/// Fusion without gradients, for the input fields that a style sheet could only restyle with images.
QStyle* makeFlatStyle();

}  // namespace lbpw::ui
