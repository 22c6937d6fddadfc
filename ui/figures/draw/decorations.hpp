#pragma once

#include "ui/figures/draw/canvas.hpp"

// What figures have around their data: tiles, legends and colour bars.
namespace lbpw::figures {

/// Cuts a strip off `area` and returns it.
QRectF takeTop(QRectF& area, double height);
QRectF takeBottom(QRectF& area, double height);
/// The largest box of this shape in the middle of `area`.
QRectF fitted(const QRectF& area, double aspect);
/// A strip `height` high just above or below `box`, and `extra` wider on each side.
QRectF above(const QRectF& box, double height, double extra = 0);
QRectF below(const QRectF& box, double height, double extra = 0);

constexpr double kRowGap = 8;

struct Tiling {
  int count = 1;
  double aspect = 1;
  double header = 0;  ///< Kept free above each tile.
  double footer = 0;
  double gap = 16;  ///< Between columns, at least.
  double mostHeight = 1e9;
};

/// Equal boxes in rows, as large as `area` allows.
std::vector<QRectF> tile(const QRectF& area, const Tiling& tiling);
/// The height that the tiles fill in an area of this size, with a little to spare.
double filledHeight(QSizeF area, const Tiling& tiling);
/// `tiles` with their headers and footers, across the whole width of `area`.
QRectF extentOf(const std::vector<QRectF>& tiles, const QRectF& area, const Tiling& tiling);

struct LegendEntry {
  QString name;
  std::function<void(const QRectF&)> drawKey;
  QString detail;  ///< Follows the name, whatever the user calls it.
};

LegendEntry swatchEntry(Canvas& canvas, const QString& name, const QColor& colour, const QString& mark = {});
double legendHeight(const std::vector<LegendEntry>& entries, double width);
/// In centred rows from the top of `area`.
void drawLegend(Canvas& canvas, const QRectF& area, const std::vector<LegendEntry>& entries);

/// Turns values into colours.
struct HeatScale {
  double low = 0;
  double high = 1;
  bool signedValues = false;  ///< Then `low` is −`high`.
  bool roots = false;         ///< Colour follows the square root, which lets small values show.

  static HeatScale around0(double most) { return {-most, most, true}; }
  /// In [0, 1] along the scale.
  double place(double value) const;
  QColor colourAt(const Colours& colours, double place) const;
  QColor colour(const Colours& colours, double value) const { return colourAt(colours, place(value)); }
};

/// The round step that gives about `count` ticks from `low` to `high`.
double roundStep(double low, double high, double count);
int decimalsOf(double step);

constexpr double kColourBarHeight = 42;
/// A horizontal bar with ticks and `label`, in the middle of a `strip` that is kColourBarHeight high.
void drawColourBar(Canvas& canvas, const QRectF& strip, const HeatScale& scale, const QString& label,
                   bool wholeNumbers = false);
/// The same turned upwards, at the right of the box that it is `beside`.
void drawUprightColourBar(Canvas& canvas, const QRectF& beside, const HeatScale& scale, const QString& label,
                          bool wholeNumbers);

}  // namespace lbpw::figures
