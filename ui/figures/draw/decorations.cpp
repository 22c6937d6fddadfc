#include "ui/figures/draw/decorations.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kKeyWidth = 22;
constexpr double kKeyGap = 4;
constexpr double kEntryGap = 12;

/// Each entry's box, in centred rows from (0, 0).
std::vector<QRectF> flowLegend(const std::vector<LegendEntry>& entries, double width) {
  std::vector<QRectF> boxes;
  std::size_t rowStart = 0;
  QPointF next;
  const auto endRow = [&] {
    const double slack = width - boxes.back().right();
    double bottom = 0;
    for (; rowStart < boxes.size(); ++rowStart) {
      boxes[rowStart].translate(slack / 2, 0);
      bottom = std::max(bottom, boxes[rowStart].bottom());
    }
    next = {0, bottom};
  };
  for (const LegendEntry& entry : entries) {
    const double needed = kKeyWidth + kKeyGap + textWidth(shownName(entry.name) + entry.detail, kSmallTextSize) + 1;
    if (next.x() > 0 && next.x() + needed > width) endRow();
    boxes.emplace_back(next, QSizeF(std::min(needed, width), needed > width ? 1.9 * kLine : kLine));
    next.rx() += needed + kEntryGap;
  }
  if (!boxes.empty()) endRow();
  return boxes;
}

}  // namespace

QRectF takeTop(QRectF& area, double height) {
  area.setTop(area.top() + height);
  return above(area, height);
}

QRectF takeBottom(QRectF& area, double height) {
  area.setBottom(area.bottom() - height);
  return below(area, height);
}

QRectF fitted(const QRectF& area, double aspect) { return tile(area, {.aspect = aspect}).front(); }

QRectF above(const QRectF& box, double height, double extra) {
  return {box.left() - extra, box.top() - height, box.width() + 2 * extra, height};
}

QRectF below(const QRectF& box, double height, double extra) {
  return {box.left() - extra, box.bottom(), box.width() + 2 * extra, height};
}

std::vector<QRectF> tile(const QRectF& area, const Tiling& tiling) {
  const double captions = tiling.header + tiling.footer;
  const auto rowsFor = [&](int columns) { return (tiling.count + columns - 1) / columns; };
  int columns = std::max(1, tiling.count);
  double height = 1;
  for (int tried = tiling.count; tried >= 1; --tried) {
    const double byWidth = ((area.width() + tiling.gap) / tried - tiling.gap) / tiling.aspect;
    const double byHeight = (area.height() + kRowGap) / rowsFor(tried) - kRowGap - captions;
    const double reached = std::min({byWidth, byHeight, tiling.mostHeight});
    // With as many rows and as large tiles, fewer columns fill the last row better.
    if (reached > height || (reached == height && rowsFor(tried) == rowsFor(columns))) {
      height = reached;
      columns = tried;
    }
  }
  const QSizeF size(height * tiling.aspect, height);
  const double gap = std::clamp((area.width() - columns * size.width()) / (columns + 1), tiling.gap, 3 * tiling.gap);
  const QSizeF pitch(size.width() + gap, height + captions + kRowGap);
  const QPointF first =
      area.center() - QPointF(columns * pitch.width() - gap, rowsFor(columns) * pitch.height() - kRowGap) / 2;
  std::vector<QRectF> tiles;
  for (int index = 0; index < tiling.count; ++index) {
    const auto [row, column] = std::div(index, columns);
    tiles.emplace_back(first + QPointF(column * pitch.width(), row * pitch.height() + tiling.header), size);
  }
  return tiles;
}

QRectF extentOf(const std::vector<QRectF>& tiles, const QRectF& area, const Tiling& tiling) {
  if (tiles.empty()) return area;
  return {QPointF(area.left(), tiles.front().top() - tiling.header),
          QPointF(area.right(), tiles.back().bottom() + tiling.footer)};
}

double filledHeight(QSizeF area, const Tiling& tiling) {
  const QRectF room({0, 0}, area);
  return extentOf(tile(room, tiling), room, tiling).height() + 6;
}

LegendEntry swatchEntry(Canvas& canvas, const QString& name, const QColor& colour, const QString& mark) {
  return {name, [&canvas, colour, mark](const QRectF& key) {
            const QRectF swatch = key.adjusted(mark.isEmpty() ? 10 : 2, 2, 0, -2);
            canvas.fill(swatch, colour);
            canvas.cellText(swatch, mark, {.colour = inkOn(colour)});
          }};
}

double legendHeight(const std::vector<LegendEntry>& entries, double width) {
  const std::vector<QRectF> boxes = flowLegend(entries, width);
  return boxes.empty() ? 0 : boxes.back().bottom();
}

void drawLegend(Canvas& canvas, const QRectF& area, const std::vector<LegendEntry>& entries) {
  const std::vector<QRectF> boxes = flowLegend(entries, area.width());
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const QRectF box = boxes[index].translated(area.topLeft());
    entries[index].drawKey({box.left(), box.center().y() - kLine / 2, kKeyWidth, kLine});
    canvas.fitText(box.adjusted(kKeyWidth + kKeyGap, 0, 0, 0), shownName(entries[index].name) + entries[index].detail,
                   {.size = kSmallTextSize, .align = Qt::AlignLeft});
  }
}

double HeatScale::place(double value) const {
  if (!(high > low)) return signedValues ? 0.5 : 0;
  const double share = std::clamp(signedValues ? value / high : (value - low) / (high - low), -1.0, 1.0);
  const double bent = roots ? std::copysign(std::sqrt(std::abs(share)), share) : share;
  return signedValues ? (bent + 1) / 2 : std::max(bent, 0.0);
}

QColor HeatScale::colourAt(const Colours& colours, double place) const {
  return signedValues ? colours.signedHeat(2 * place - 1) : colours.heat(place);
}

double roundStep(double low, double high, double count) {
  const double exact = (high - low) / std::max(count, 1.0);
  const double decade = std::pow(10, std::floor(std::log10(exact)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= 0.75 * exact) return factor * decade;
  }
  return 10 * decade;
}

int decimalsOf(double step) { return std::clamp(int(std::ceil(-std::log10(step) - 1e-6)), 0, 12); }

void drawColourBar(Canvas& canvas, const QRectF& strip, const HeatScale& scale, const QString& label,
                   bool wholeNumbers) {
  constexpr int kShades = 48;
  constexpr int kTickSize = 10;
  const double width = std::clamp(strip.width() - 24, 10.0, 220.0);
  const QRectF bar(strip.center().x() - width / 2, strip.top() + 6, width, 7);
  for (int shade = 0; shade < kShades; ++shade) {
    // Each shade runs to the end, under the later ones, so that no viewer shows seams.
    canvas.fill(bar.adjusted(width * shade / kShades, 0, 0, 0),
                scale.colourAt(canvas.colours(), (shade + 0.5) / kShades));
  }
  canvas.outline(bar, canvas.colours().rule, 0.6);
  canvas.fitText(QRectF(strip.left(), bar.bottom() + 15, strip.width(), 14), label, {.size = kSmallTextSize});
  if (!(scale.high - scale.low > 1e-12)) return;

  const double step = std::max(roundStep(scale.low, scale.high, std::max(2.5, width / 50)), wholeNumbers ? 1.0 : 0.0);
  double taken = strip.left() - 5;
  for (auto tick = std::llround(std::ceil(scale.low / step - 1e-9)); tick * step <= scale.high + step * 1e-6; ++tick) {
    const QString text = fixed(tick * step, decimalsOf(step));
    const double x = bar.left() + width * scale.place(tick * step);
    const double half = textWidth(text, kTickSize) / 2;
    if (x - half < taken + 5 || x + half > strip.right()) continue;
    taken = x + half;
    canvas.line({x, bar.bottom()}, {x, bar.bottom() + 2}, canvas.colours().faint, 0.7);
    canvas.text({x, bar.bottom() + 3, 0, 12}, text, {.size = kTickSize, .colour = canvas.colours().faint});
  }
}

void drawUprightColourBar(Canvas& canvas, const QRectF& beside, const HeatScale& scale, const QString& label,
                          bool wholeNumbers) {
  canvas.painter().save();
  canvas.painter().translate(beside.right() + 4, beside.center().y());
  canvas.painter().rotate(-90);
  drawColourBar(canvas, {-beside.height() / 2, 0, beside.height(), kColourBarHeight}, scale, label, wholeNumbers);
  canvas.painter().restore();
}

}  // namespace lbpw::figures
