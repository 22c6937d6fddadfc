#pragma once

#include <QPainter>
#include <span>

#include "ui/figures/draw/colours.hpp"
#include "ui/figures/draw/look.hpp"

namespace lbpw::figures {

constexpr int kTextSize = 12;
constexpr int kSmallTextSize = 11;
/// The share of its width to which a number in a cell may be condensed.
constexpr double kNarrowestText = 0.6;
/// The height of a line of ordinary text.
constexpr double kLine = 16;

struct TextStyle {
  int size = kTextSize;
  bool bold = false;
  QColor colour;  ///< If invalid, the theme's.
  Qt::Alignment align = Qt::AlignCenter;
};

/// The size at which text of `size` is really drawn and measured: never below the look's least.
int legibleSize(int size);
/// In the look's family. Unhinted, so that text measures the same on every device and at every scale.
QFont figureFont(int size = kTextSize, bool bold = false);
double textWidth(const QString& text, int size = kTextSize, bool bold = false);
double widestText(std::span<const QString> texts, int size = kTextSize);
/// `text` broken to `width`. What `mostLines` cannot hold loses the middle of its last line to an ellipsis.
QStringList wrapText(const QString& text, double width, int mostLines, int size = kTextSize, bool bold = false);

/// What a figure draws on, and where it notes its parts. Nothing may rely on clipping, which Qt's SVG lacks.
class Canvas {
 public:
  /// `scale` is the device's pixels to one of the figure's units.
  Canvas(QPaintDevice& device, Theme theme, double scale);

  QPainter& painter() { return *painter_; }
  const Colours& colours() const { return colours_; }
  bool isVector() const;

  /// One line, wherever `style.align` puts it relative to `box`.
  void text(const QRectF& box, const QString& text, const TextStyle& style = {});
  /// Stays inside `box`: made a little smaller, then wrapped.
  void fitText(const QRectF& box, const QString& text, TextStyle style = {});
  /// Centred, as large as fits up to `style.size`, then condensed; left out if it would be too small to read.
  void cellText(const QRectF& cell, const QString& text, TextStyle style = {});
  /// Reads upwards from, or with `Qt::AlignRight` up to, `anchor`.
  void turnedText(QPointF anchor, const QString& text, const TextStyle& style, double degrees = 90);

  /// Sharp-edged, so that neighbours meet without a seam.
  void fill(std::span<const QRectF> boxes, const QColor& colour);
  void fill(const QRectF& box, const QColor& colour) { fill({&box, 1}, colour); }
  void outline(const QRectF& box, const QColor& colour, double width = 1);
  void line(QPointF from, QPointF to, const QColor& colour, double width = 1);
  void disc(QPointF centre, double radius, const QColor& colour, const QColor& edge = Qt::transparent);
  /// With a rim of paper, so that it shows on any ground. Its middle bends `bow` to the right.
  void arrow(QPointF from, QPointF to, const QColor& colour, double width, double bow = 0);
  /// Enlarged pixels stay square.
  void image(const QRectF& box, const QImage& image);

  /// Of the parts whose `area` holds a place, the one with the nearest centre is found.
  void addPart(Part part) { parts_.push_back(std::move(part)); }
  /// For parts too many to list: `describe` gets the cell of a `columns` × `rows` grid over `box`.
  void addCells(const QRectF& box, int columns, int rows, std::function<Part(int column, int row)> describe);
  void addFinder(PartFinder finder) { finders_.push_back(std::move(finder)); }
  PartFinder takeFinder();

 private:
  std::shared_ptr<QPainter> painter_;
  const Colours& colours_;
  std::vector<Part> parts_;
  std::vector<PartFinder> finders_;
};

}  // namespace lbpw::figures
