#include "ui/figures/draw/canvas.hpp"

#include <QFontMetricsF>
#include <QPaintEngine>
#include <QPainterPath>
#include <QTextLayout>
#include <algorithm>
#include <cmath>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

/// Calls `visit(run, font, drop)` for each stretch of ordinary or lowered text.
template <class Visit>
void forEachTextRun(const QString& text, const QFont& font, const Visit& visit) {
  if (!text.contains(kLowerText)) return visit(text, font, 0.0);
  QFont small = font;
  small.setPixelSize(int(std::lround(0.75 * font.pixelSize())));
  const QStringList runs = QString(text).replace(kRaiseText, kLowerText).split(kLowerText);
  for (qsizetype run = 0; run < runs.size(); ++run)
    visit(runs[run], run % 2 ? small : font, run % 2 ? 0.2 * font.pixelSize() : 0.0);
}

double widthInFont(const QString& text, const QFont& font) {
  double width = 0;
  forEachTextRun(text, font, [&](const QString& run, const QFont& own, double /*drop*/) {
    width += QFontMetricsF(own).horizontalAdvance(run);
  });
  return width;
}

}  // namespace

int legibleSize(int size) { return std::max(size, look().leastTextSize); }

QFont figureFont(int size, bool bold) {
  // Every system that opens an SVG has Arial or a font of the same widths.
  const bool chosen = look().styling && !look().styling->font.empty();
  QFont font(chosen ? QString::fromStdString(look().styling->font) : QString("Arial"));
  font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setPixelSize(legibleSize(size));
  font.setBold(bold);
  return font;
}

double textWidth(const QString& text, int size, bool bold) { return widthInFont(text, figureFont(size, bold)); }

double widestText(std::span<const QString> texts, int size) {
  const QFont font = figureFont(size);
  double widest = 0;
  for (const QString& text : texts) widest = std::max(widest, widthInFont(text, font));
  return widest;
}

QStringList wrapText(const QString& text, double width, int mostLines, int size, bool bold) {
  const QFont font = figureFont(size, bold);
  const QFontMetricsF metrics(font);
  if (widthInFont(text, font) <= width + 0.01) return {text};

  QTextLayout layout(text, font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  layout.beginLayout();
  QStringList lines;
  for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
    line.setLineWidth(width);
    if (lines.size() + 1 >= mostLines) {
      lines << metrics.elidedText(text.mid(line.textStart()), Qt::ElideMiddle, width);
      if (line.textStart() + line.textLength() < text.size()) noteCramped();
      break;
    }
    lines << text.mid(line.textStart(), line.textLength()).trimmed();
  }
  layout.endLayout();
  return lines;
}

Canvas::Canvas(QPaintDevice& device, Theme theme, double scale)
    : painter_(openChartPainter(device)), colours_(Colours::of(theme)) {
  painter_->setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  painter_->scale(scale, scale);
}

bool Canvas::isVector() const { return painter_->paintEngine()->type() != QPaintEngine::Raster; }

void Canvas::text(const QRectF& box, const QString& text, const TextStyle& style) {
  if (text.isEmpty()) return;
  constexpr double kCapitalHeight = 0.72;
  const double slack = style.align & Qt::AlignLeft ? 0 : box.width() - textWidth(text, style.size, style.bold);
  painter_->setPen(style.colour.isValid() ? style.colour : colours_.text);
  QPointF pen(box.left() + (style.align & Qt::AlignRight ? slack : slack / 2),
              box.center().y() + kCapitalHeight * legibleSize(style.size) / 2);
  forEachTextRun(text, figureFont(style.size, style.bold), [&](const QString& run, const QFont& font, double drop) {
    painter_->setFont(font);
    painter_->drawText(pen + QPointF(0, drop), run);
    if (run.size() < text.size()) pen.rx() += QFontMetricsF(font).horizontalAdvance(run);
  });
}

void Canvas::fitText(const QRectF& box, const QString& text, TextStyle style) {
  style.size = legibleSize(style.size);
  const int least = legibleSize(std::min(style.size, std::max(style.size - 2, 9)));
  while (style.size > least && textWidth(text, style.size, style.bold) > box.width()) --style.size;
  const double pitch = 1.15 * style.size;
  const QStringList lines = wrapText(text, box.width(), int(box.height() / pitch), style.size, style.bold);
  QRectF row(box.left(), box.center().y() - pitch * lines.size() / 2, box.width(), pitch);
  for (const QString& line : lines) {
    this->text(row, line, style);
    row.translate(0, pitch);
  }
}

void Canvas::cellText(const QRectF& cell, const QString& text, TextStyle style) {
  if (text.isEmpty()) return;
  if (cell.height() < 0.95 * look().leastTextSize) return noteCramped();
  const int ordinary = legibleSize(kTextSize);
  const double fitting = (cell.width() - 1) * ordinary / textWidth(text, ordinary, style.bold);
  style.size = legibleSize(int(std::min({double(style.size), 0.9 * cell.height(), fitting})));
  const double squeeze = fitting / style.size;
  if (squeeze >= 1) return this->text(cell, text, style);
  if (squeeze < kNarrowestText) return noteCramped();
  painter_->save();
  painter_->translate(cell.center());
  painter_->scale(squeeze, 1);
  this->text({}, text, style);
  painter_->restore();
}

void Canvas::turnedText(QPointF anchor, const QString& text, const TextStyle& style, double degrees) {
  painter_->save();
  painter_->translate(anchor);
  painter_->rotate(-degrees);
  this->text({}, text, style);
  painter_->restore();
}

void Canvas::fill(std::span<const QRectF> boxes, const QColor& colour) {
  if (!isVector()) {
    painter_->setRenderHint(QPainter::Antialiasing, false);
    for (const QRectF& box : boxes) painter_->fillRect(box, colour);
    painter_->setRenderHint(QPainter::Antialiasing, true);
  } else if (!boxes.empty()) {
    painter_->setPen(Qt::NoPen);
    painter_->setBrush(colour);
    painter_->drawRects(boxes.data(), int(boxes.size()));
  }
}

void Canvas::outline(const QRectF& box, const QColor& colour, double width) {
  painter_->setPen(QPen(colour, width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter_->setBrush(Qt::NoBrush);
  painter_->drawRect(box);
}

void Canvas::line(QPointF from, QPointF to, const QColor& colour, double width) {
  painter_->setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
  painter_->drawLine(from, to);
}

void Canvas::disc(QPointF centre, double radius, const QColor& colour, const QColor& edge) {
  painter_->setPen(edge.alpha() == 0 ? QPen(Qt::NoPen) : QPen(edge, 0.6));
  painter_->setBrush(colour);
  painter_->drawEllipse(centre, radius, radius);
}

void Canvas::arrow(QPointF from, QPointF to, const QColor& colour, double width, double bow) {
  const auto unit = [](QPointF vector) { return vector / std::hypot(vector.x(), vector.y()); };
  const auto rightOf = [](QPointF vector) { return QPointF(-vector.y(), vector.x()); };
  const double length = QLineF(from, to).length();
  if (length == 0) return;
  const QPointF pull = (from + to) / 2 + 2 * bow * rightOf(unit(to - from));
  const QPointF along = unit(to - pull);
  const QPointF neck = to - along * std::min(4.5 * width, length / 2);
  QPainterPath shaft(from);
  shaft.quadTo(pull, neck);
  const QPolygonF head({neck + rightOf(along) * 2 * width, to, neck - rightOf(along) * 2 * width});
  for (const auto& [ink, rim] : {std::pair(colours_.paper, 1.6), std::pair(colour, 0.1)}) {
    painter_->setBrush(Qt::NoBrush);
    painter_->setPen(QPen(ink, width + rim, Qt::SolidLine, Qt::FlatCap));
    painter_->drawPath(shaft);
    painter_->setBrush(ink);
    painter_->setPen(QPen(ink, rim, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter_->drawPolygon(head);
  }
}

void Canvas::image(const QRectF& box, const QImage& image) {
  if (image.isNull() || box.isEmpty()) return;
  if (isVector()) {
    // Viewers smooth what they enlarge, so a small picture is enlarged for them.
    constexpr int kSharpSide = 512;
    const int factor = std::max(1, kSharpSide / std::max(image.width(), image.height()));
    painter_->setRenderHint(QPainter::LosslessImageRendering);
    painter_->drawImage(box, image.scaled(image.size() * factor));
    return;
  }
  const QSize shown = painter_->deviceTransform().mapRect(box).size().toSize().expandedTo({1, 1});
  painter_->setRenderHint(QPainter::SmoothPixmapTransform, shown.width() < 3 * image.width());
  painter_->drawImage(box, shown.width() < image.width()
                               ? image.scaled(shown, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                               : image);
}

void Canvas::addCells(const QRectF& box, int columns, int rows, std::function<Part(int, int)> describe) {
  if (box.isEmpty() || columns < 1 || rows < 1) return;
  addFinder([=, describe = std::move(describe)](QPointF place) -> std::optional<Part> {
    if (!box.contains(place)) return std::nullopt;
    const QSizeF cell(box.width() / columns, box.height() / rows);
    const int column = std::min(columns - 1, int((place.x() - box.left()) / cell.width()));
    const int row = std::min(rows - 1, int((place.y() - box.top()) / cell.height()));
    Part part = describe(column, row);
    part.area = QRectF(box.topLeft() + QPointF(column * cell.width(), row * cell.height()), cell);
    return part;
  });
}

PartFinder Canvas::takeFinder() {
  return [parts = std::move(parts_), finders = std::move(finders_)](QPointF place) -> std::optional<Part> {
    const auto distance = [&](const Part& part) { return QLineF(part.area.center(), place).length(); };
    const Part* nearest = nullptr;
    for (const Part& part : parts) {
      if (part.area.contains(place) && (!nearest || distance(part) < distance(*nearest))) nearest = &part;
    }
    if (nearest) return *nearest;
    for (const PartFinder& finder : finders) {
      if (auto part = finder(place)) return part;
    }
    return std::nullopt;
  };
}

}  // namespace lbpw::figures
