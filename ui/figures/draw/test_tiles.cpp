#include "ui/figures/draw/test_tiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

// In the cells of a square pool beside it.
constexpr double kTilePitch = 2.1;
constexpr double kTileSide = 1.94;
constexpr double kTileLine = 0.62;
constexpr double kTileRowGap = 0.16;
/// Light and dark points must show on it in either theme.
constexpr QRgb kTileGround = 0xa9aeb5;

double tileHeight(bool labelled) { return kTilePitch + (labelled ? 2 * kTileLine + kTileRowGap : 0); }

/// As a share of the tile's side.
double placeOfOffset(int pixels) {
  return pixels == 0 ? 0 : std::copysign(0.16 + 0.058 * std::log2(std::abs(pixels)), pixels);
}

/// The colours of more and of less.
std::array<QColor, 2> polesOf(Channel channel) {
  if (channel == Channel::Grey) return {Qt::white, Qt::black};
  return channel == Channel::RedGreen ? std::array<QColor, 2>{0xe8501a, 0x00704f}
                                      : std::array<QColor, 2>{0xf0e442, 0x0059b3};
}

/// Row by row: a ring that sets the bit. + is above the rest, - below, and . does not matter.
std::string_view ringExample(BitKind kind) {
  switch (kind) {
    case BitKind::Edge:
      return "-.+-.+-.+";
    case BitKind::Lighter:
      return "..+......";
    case BitKind::Darker:
      return "..-......";
    case BitKind::Ridge:
      return "-+--+--+-";
    case BitKind::Valley:
      return "+-++-++-+";
    default:
      return "+-+-.-+-+";
  }
}

void drawTestPicture(Canvas& canvas, const QRectF& box, const Neighbour& test) {
  const double side = box.width();
  const double dot = side * (0.062 + 0.025 * std::log2(test.scale));
  const QColor ink(0x50555c);
  const auto [more, less] = polesOf(test.channel);
  canvas.fill(box, kTileGround);
  if (test.strong) {
    const double rim = std::max(0.035 * side, 0.8);
    canvas.outline(box.adjusted(rim / 2, rim / 2, -rim / 2, -rim / 2), canvas.colours().text, rim);
  }
  const double thin = std::clamp(0.015 * side, 0.4, 1.0);
  if (test.isRing()) {
    const double reach = side * placeOfOffset(test.dx * test.scale);
    canvas.outline({box.center() - QPointF(reach, reach), QSizeF(2 * reach, 2 * reach)}, ink, thin);
    const std::string_view example = ringExample(test.kind);
    for (int point = 0; point < 9; ++point) {
      const auto [row, column] = std::div(point, 3);
      const QColor fill = example[point] == '.' ? QColor(kTileGround) : example[point] == '+' ? more : less;
      canvas.disc(box.center() + reach * QPointF(column - 1, row - 1), dot, fill, ink);
    }
    return;
  }
  const QPointF place =
      box.center() + side * QPointF(placeOfOffset(test.dx * test.scale), placeOfOffset(test.dy * test.scale));
  if (test.kind != BitKind::Level) {
    // In another frame, the same place would hide the centre.
    const double centre = place == box.center() ? 1.7 * dot : dot;
    canvas.line(box.center(), place, ink, 1.5 * thin);
    canvas.disc(box.center(), centre, test.channel == Channel::Grey ? QColor(kTileGround) : less, ink);
  }
  canvas.disc(place, dot, test.kind == BitKind::Sign && test.channel == Channel::Grey ? QColor(0xdfe2e6) : more, ink);
  if (test.kind != BitKind::Magnitude) return;
  constexpr int kQuarterTurn = 90 * 16;
  canvas.painter().setBrush(less);
  canvas.painter().drawPie(QRectF(place - QPointF(dot, dot), QSizeF(2 * dot, 2 * dot)), kQuarterTurn, 2 * kQuarterTurn);
}

QString placeLabel(const Neighbour& test) {
  const QString scale = QString("s%1").arg(test.scale);
  if (test.isRing()) return QString("r%1 ").arg(test.dx * test.scale) + scale;
  if (test.dx == 0 && test.dy == 0) return test.dt == 0 ? scale : frameText(test.dt).remove(' ') + ' ' + scale;
  const QString frame = test.dt == 0 ? QString() : ' ' + frameText(test.dt).remove(' ');
  return fixed(test.dx * test.scale, 0) + ',' + fixed(test.dy * test.scale, 0) + frame + ' ' + scale;
}

}  // namespace

Slot TestTiles::slotOf(int tests, bool labelled) {
  const int columns = tests <= 12 ? std::clamp(tests, 2, 4) : tests <= 18 ? 6 : 8;
  const int rows = std::max(1, (tests + columns - 1) / columns);
  return {{columns * kTilePitch, rows * tileHeight(labelled)}, {}, 20, 52};
}

TestTiles::TestTiles(const QRectF& box, int tests, bool labelled) : labelled_(labelled) {
  arrange(box, tests);
  if (!labelled || kTileLine * unit_ + 1 >= 0.95 * look().leastTextSize) return;
  noteCramped();
  labelled_ = false;
  arrange(box, tests);
}

void TestTiles::arrange(const QRectF& box, int tests) {
  unit_ = 0;
  const auto rowsFor = [tests](int columns) { return (tests + columns - 1) / columns; };
  for (int columns = 1; columns <= tests; ++columns) {
    const double unit =
        std::min(box.width() / (columns * kTilePitch), box.height() / (rowsFor(columns) * tileHeight(labelled_)));
    if (unit <= 1.001 * unit_) continue;
    unit_ = unit;
    columns_ = columns;
  }
  origin_ = box.center() - QPointF(columns_ * kTilePitch, rowsFor(columns_) * tileHeight(labelled_)) * unit_ / 2;
}

QRectF TestTiles::picture(int bit) const {
  const auto [row, column] = std::div(bit, columns_);
  QRectF box(0, 0, kTileSide * unit_, kTileSide * unit_);
  box.moveCenter(origin_ + QPointF((column + 0.5) * kTilePitch, (row + 0.5) * tileHeight(labelled_)) * unit_);
  return box;
}

void TestTiles::draw(Canvas& canvas, const Structure& structure, std::optional<std::uint32_t> code,
                     const QStringList& tags) const {
  const double line = std::min(kTileLine * unit_ + 1, kLine + 2);
  const int size = std::clamp(int(0.42 * unit_), kLeastTextSize + 1, kTextSize);
  for (int bit = 0; bit < int(structure.size()); ++bit) {
    const Neighbour& test = structure[bit];
    const QRectF box = picture(bit);
    drawTestPicture(canvas, box, test);
    if (code && (*code >> bit & 1) == 0) {
      canvas.fill(box, withAlpha(canvas.colours().paper, 0.8));
      canvas.line(box.bottomLeft(), box.topRight(), canvas.colours().faint, 0.7);
    }
    if (!labelled_) continue;
    const QString kind = test.kind == BitKind::Magnitude && box.width() < 64 ? "magn." : kindTitle(test.kind).toLower();
    canvas.cellText(above(box, line), tags.value(bit, QString::number(bit + 1)) + ' ' + kind + (test.strong ? "+" : ""),
                    {.size = size, .bold = true});
    canvas.cellText(below(box, line), placeLabel(test), {.size = size, .colour = canvas.colours().faint});
  }
}

std::vector<LegendEntry> testLegend(Canvas* canvas, std::span<const Neighbour> tests, bool labelled) {
  std::vector<LegendEntry> entries;
  const auto letter = [&](const QString& sign, const QString& name) {
    entries.push_back({name, [=](const QRectF& key) {
                         canvas->text(key, sign, {.size = kSmallTextSize, .bold = true, .align = Qt::AlignRight});
                       }});
  };
  if (labelled && std::ranges::any_of(tests, &Neighbour::isRing)) letter("r", "Reach of the ring (px)");
  if (labelled && !tests.empty()) letter("s", "Scale (px)");
  if (std::ranges::any_of(tests, &Neighbour::strong)) {
    entries.push_back({labelled ? "+ Strong threshold" : "Strong threshold", [=](const QRectF& key) {
                         canvas->fill(key.adjusted(10, 2, 0, -2), kTileGround);
                         canvas->outline(key.adjusted(10, 2, 0, -2), canvas->colours().text, 1.3);
                       }});
  }
  for (const Channel channel : {Channel::RedGreen, Channel::YellowBlue}) {
    if (std::ranges::count(tests, channel, &Neighbour::channel) == 0) continue;
    entries.push_back({channelTitle(channel), [=](const QRectF& key) {
                         canvas->disc(key.center() + QPointF(-2, 0), 4, polesOf(channel)[0]);
                         canvas->disc(key.center() + QPointF(7, 0), 4, polesOf(channel)[1]);
                       }});
  }
  return entries;
}

}  // namespace lbpw::figures
