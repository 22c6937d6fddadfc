#pragma once

class QStyle;
class QWidget;

namespace lbpw::ui {

enum class Appearance { System, Light, Dark };

/// Fusion without gradients, for the input fields that a style sheet could only restyle with images.
QStyle* makeFlatStyle();
/// The names and version, which also say where settings are kept.
void nameApplication();
/// The same, and the icon, style and number format. Call it once there is a QApplication.
void prepareApplication();

/// For a window that is fully built: under a style sheet, each new parent makes Qt restyle all below it.
void applyStyleSheet(QWidget& window);

/// As kept in the user's settings.
Appearance chosenAppearance();
void chooseAppearance(Appearance appearance);

}  // namespace lbpw::ui
