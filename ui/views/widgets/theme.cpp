#include "ui/views/widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QSettings>
#include <QToolTip>
#include <QWidget>
#include <array>
#include <clocale>

namespace lbpw::ui {
namespace {

constexpr const char* kAppearanceKey = "appearance";

struct ThemeColour {
  QPalette::ColorRole role;
  QRgb light;
  QRgb dark;
};

constexpr std::array<ThemeColour, 20> kThemeColours{{
    {QPalette::Window, 0xf3f4f6, 0x17191d},
    {QPalette::Base, 0xffffff, 0x212429},
    {QPalette::AlternateBase, 0xf8f9fa, 0x262a30},
    {QPalette::Button, 0xffffff, 0x2b2f36},
    {QPalette::ToolTipBase, 0xffffff, 0x2b2f36},
    {QPalette::WindowText, 0x1d2430, 0xe4e7ec},
    {QPalette::Text, 0x1d2430, 0xe4e7ec},
    {QPalette::ButtonText, 0x1d2430, 0xe4e7ec},
    {QPalette::ToolTipText, 0x1d2430, 0xe4e7ec},
    {QPalette::PlaceholderText, 0x626b7a, 0x9aa3b1},
    {QPalette::Dark, 0x626b7a, 0x9aa3b1},        // Muted text.
    {QPalette::Mid, 0xc5cad3, 0x4a505a},         // The outlines of controls.
    {QPalette::Midlight, 0xe1e4e9, 0x33373f},    // Hairlines.
    {QPalette::Light, 0xe6f0fa, 0x23384d},       // A tint of the accent, behind what is chosen.
    {QPalette::BrightText, 0xb3261e, 0xff8f85},  // Problems.
    {QPalette::Shadow, 0x9aa3b1, 0x000000},
    {QPalette::Highlight, 0x1668b0, 0x2f7cc4},
    {QPalette::HighlightedText, 0xffffff, 0xffffff},
    {QPalette::Link, 0x1668b0, 0x7db8f0},
    {QPalette::LinkVisited, 0x0f5291, 0x4190d9},  // The accent under the pointer.
}};

QPalette themePalette(bool dark) {
  QPalette palette;
  for (const ThemeColour& colour : kThemeColours) palette.setColor(colour.role, dark ? colour.dark : colour.light);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
    palette.setColor(QPalette::Disabled, role, dark ? 0x6b7380 : 0xa0a7b2);
  return palette;
}

/// Qt 6.4 tells of the desktop's colour scheme only through the palette that it falls back to.
bool desktopIsDark() {
  QApplication::setPalette(QPalette());
  const QPalette desktop = QApplication::palette();
  return desktop.window().color().lightness() < desktop.windowText().color().lightness();
}

void applyAppearance(Appearance appearance) {
  const QPalette palette =
      themePalette(appearance == Appearance::System ? desktopIsDark() : appearance == Appearance::Dark);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  // A style sheet reads the palette only when it is set.
  for (QWidget* window : QApplication::topLevelWidgets())
    if (!window->parent() && !window->styleSheet().isEmpty()) applyStyleSheet(*window);
}

}  // namespace

void nameApplication() {
  QApplication::setOrganizationName("lbp-workbench");
  QApplication::setApplicationName("lbp-workbench");
  QApplication::setApplicationDisplayName("LBP Workbench");
  QApplication::setApplicationVersion(LBPW_VERSION);
  QApplication::setDesktopFileName("lbp-workbench");
}

void prepareApplication() {
  // Qt has just taken the C locale from the environment, under which libraries would write decimal commas.
  std::setlocale(LC_NUMERIC, "C");
  // Forms show numbers as the command line takes them.
  QLocale::setDefault(QLocale::c());
  nameApplication();
  QApplication::setWindowIcon(QIcon(":/icons/lbp-workbench.svg"));
  QApplication::setStyle(makeFlatStyle());
  applyAppearance(chosenAppearance());
}

void applyStyleSheet(QWidget& window) {
  QFile sheet(":/window.qss");
  if (sheet.open(QIODevice::ReadOnly)) window.setStyleSheet(QString::fromUtf8(sheet.readAll()));
}

Appearance chosenAppearance() { return Appearance(std::clamp(QSettings().value(kAppearanceKey).toInt(), 0, 2)); }

void chooseAppearance(Appearance appearance) {
  QSettings().setValue(kAppearanceKey, int(appearance));
  applyAppearance(appearance);
}

}  // namespace lbpw::ui
