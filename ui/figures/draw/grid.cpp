#include "ui/figures/draw/grid.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ui/figures/draw/neighbour_text.hpp"

namespace lbpw::figures {
namespace {

constexpr double kSquareGap = 0.5;  ///< In cells.
/// A cell of the wide pool, in those of a square one beside it.
constexpr double kWideCell = 0.5;

/// In cells; 0 without a sketch.
double sketchHeight(const Neighbourhood& neighbourhood) {
  return neighbourhood.voxels && !neighbourhood.wide && neighbourhood.timeRadius > 0 ? 3.6 : 0;
}

/// The room for naming a table's rows. Only grey has rings of several reaches.
double tableLabelWidth(Channel channel) { return channel == Channel::Grey ? 1.3 : 0.6; }

std::optional<BitKind> columnKind(const Neighbour& neighbour) {
  return neighbour.isRing() || neighbour.kind == BitKind::Level ? std::nullopt : std::optional(neighbour.kind);
}

}  // namespace

Slot Grid::slotOf(const Neighbourhood& neighbourhood) {
  const QSizeF size = Grid(neighbourhood, {}).size_;
  const double frameNames = neighbourhood.timeRadius > 0 ? kLine : 0;
  if (const double sketch = sketchHeight(neighbourhood); sketch > 0)
    return {size + QSizeF(0, sketch), {0, 0, 0, frameNames}, 24, 64};
  if (!neighbourhood.wide) return {size, {0, 0, 0, frameNames}, 18, 80};
  return {size * kWideCell, {kLine, 2.5 * kLine, 0, frameNames}, 13 / kWideCell, 40 / kWideCell};
}

Grid::Grid(const Neighbourhood& neighbourhood, const QRectF& box)
    : neighbourhood_(neighbourhood), candidates_(neighbourhood.candidates()), origin_(box.topLeft()) {
  for (const Neighbour& candidate : candidates_) {
    if (!columnOf(candidate)) columns_.push_back({candidate.channel, columnKind(candidate), candidate.dt});
    Column& column = columns_[columnOf(candidate) - columns_.data()];
    const int side = 2 * std::max(std::abs(candidate.dx), std::abs(candidate.dy)) + 1;
    if (!column.kind && std::ranges::count(column.tabled, candidate.kind) == 0) column.tabled.push_back(candidate.kind);
    const QPoint last = placeIn(column, candidate);
    column.size = column.size.expandedTo(column.kind ? QSize(side, side) : QSize(last.x() + 1, last.y() + 1));
    column.scales.insert(candidate.scale);
    scales_.insert(candidate.scale);
  }
  std::ranges::sort(columns_, {}, [](const Column& one) { return std::tuple(one.channel, one.kind, one.dt); });
  double right = -kSquareGap;
  for (Column& column : columns_) {
    const bool nextKind = neighbourhood.timeRadius > 0 && column.dt == -neighbourhood.timeRadius && right > 0;
    column.left = right + (nextKind ? 2 : 1) * kSquareGap + (column.kind ? 0 : tableLabelWidth(column.channel));
    right = column.left + column.size.width();
  }
  size_ = {right, double(scales_.size()) * (2 * neighbourhood.steps() + 1 + kSquareGap) - kSquareGap};
  const double sketch = sketchHeight(neighbourhood);
  cell_ = box.height() / (size_.height() + sketch);
  origin_.ry() += sketch * cell_;
  if (neighbourhood.voxels && sketch > 0 && !box.isEmpty())
    sketch_.emplace(neighbourhood, *neighbourhood.voxels, QRectF(box.topLeft(), QSizeF(box.width(), sketch * cell_)));
}

const Grid::Column* Grid::columnOf(const Neighbour& neighbour) const {
  const auto found = std::ranges::find_if(columns_, [&, kind = columnKind(neighbour)](const Column& one) {
    return one.dt == neighbour.dt && one.channel == neighbour.channel && one.kind == kind;
  });
  return found == columns_.end() ? nullptr : &*found;
}

QPoint Grid::placeIn(const Column& column, const Neighbour& neighbour) {
  if (column.kind) return QPoint(neighbour.dx, neighbour.dy) + QPoint(1, 1) * (column.size.width() / 2);
  // Down a table, each reach has a plain and a strong test.
  return {int(std::ranges::find(column.tabled, neighbour.kind) - column.tabled.begin()),
          2 * std::max(neighbour.dx - 1, 0) + int(neighbour.strong)};
}

QRectF Grid::block(const Column& column, int scale) const {
  const int side = 2 * neighbourhood_.steps() + 1;
  const auto row = double(std::distance(scales_.begin(), scales_.find(scale)));
  const QPointF corner(column.left, row * (side + kSquareGap) + std::ceil((side - column.size.height()) / 2.0));
  return {origin_ + corner * cell_, QSizeF(column.size) * cell_};
}

QRectF Grid::span(const std::function<bool(const Column&)>& belongs) const {
  QRectF all;
  for (const Column& column : columns_) {
    if (belongs(column)) all |= block(column, *column.scales.begin());
  }
  all.setTop(origin_.y());
  return all;
}

QRectF Grid::cell(const Neighbour& neighbour) const {
  const Column* column = columnOf(neighbour);
  if (!column) return {};
  const QPointF place = placeIn(*column, neighbour);
  return {block(*column, neighbour.scale).topLeft() + place * cell_, QSizeF(cell_, cell_)};
}

Neighbour Grid::next(const Neighbour& from, QPoint direction) const {
  constexpr double kDetourCost = 100;
  Neighbour nearest = from;
  double least = INFINITY;
  for (const Neighbour& candidate : candidates_) {
    const QPointF way = cell(candidate).center() - cell(from).center();
    const double ahead = QPointF::dotProduct(way, direction);
    const double cost = ahead + kDetourCost * (way - ahead * QPointF(direction)).manhattanLength();
    if (ahead < cell_ / 2 || cost >= least) continue;
    least = cost;
    nearest = candidate;
  }
  return nearest;
}

QRectF Grid::face(const QRectF& cell) const {
  const double inset = std::clamp(0.03 * cell_, 0.3, 0.5);
  return cell.adjusted(inset, inset, -inset, -inset);
}

void Grid::drawEmpty(Canvas& canvas) const {
  const Colours& colours = canvas.colours();
  std::vector<QRectF> faces;
  std::vector<QRectF> centres;
  faces.reserve(candidates_.size());
  for (const Neighbour& candidate : candidates_) faces.push_back(face(cell(candidate)));
  for (const Column& column : columns_) {
    for (const int scale : column.scales) {
      canvas.fill(block(column, scale), colours.rule);
      canvas.outline(block(column, scale), colours.faint, 0.7);
      if (column.dt == 0 && column.kind) centres.push_back(face(cell({0, 0, 0, scale, *column.kind, column.channel})));
    }
  }
  canvas.fill(faces, colours.well);
  canvas.fill(centres, colours.well);
  for (const QRectF& centre : centres) drawCentreMark(canvas, centre.center(), cell_);
  if (sketch_) sketch_->drawEmpty(canvas);
}

void Grid::drawTableLabels(Canvas& canvas, const Column& table) const {
  const TextStyle style{.size = std::clamp(int(0.6 * cell_), kLeastTextSize, kSmallTextSize),
                        .colour = canvas.colours().faint,
                        .align = Qt::AlignLeft};
  const QRectF top = block(table, *table.scales.begin());
  for (int kind = 0; kind < table.size.width() && cell_ >= 0.9 * legibleSize(style.size); ++kind)
    canvas.turnedText({top.left() + (kind + 0.5) * cell_, top.top() - 3}, kindTitle(table.tabled[kind]), style);
  const double width = tableLabelWidth(table.channel) * cell_;
  for (const Neighbour& test : candidates_) {
    if (test.kind != table.tabled.front() || test.channel != table.channel) continue;
    const QString reach = test.channel == Channel::Grey ? QString("r%1").arg(test.dx * test.scale) : QString();
    canvas.cellText({cell(test).topLeft() - QPointF(width, 0), QSizeF(width, cell_)}, reach + (test.strong ? "+" : ""),
                    {.size = style.size, .colour = style.colour});
  }
}

void Grid::drawLabels(Canvas& canvas) const {
  const TextStyle style{.size = kSmallTextSize, .colour = canvas.colours().faint};
  const double bottom = origin_.y() + size_.height() * cell_;
  if (sketch_) sketch_->drawAxes(canvas);
  for (const Column& column : columns_) {
    if (!column.kind) {
      drawTableLabels(canvas, column);
      continue;
    }
    if (neighbourhood_.timeRadius > 0) {
      const QRectF top = block(column, *column.scales.begin());
      const bool spelled = !neighbourhood_.wide && top.width() > 72;
      const QString name = (spelled ? "Frame " : "") + frameText(column.dt);
      canvas.cellText({top.left(), bottom, top.width(), kLine}, neighbourhood_.voxels ? sectionText(column.dt) : name,
                      style);
    }
    if (!neighbourhood_.wide || column.dt != 0) continue;
    const QRectF kind =
        span([&](const Column& one) { return one.channel == column.channel && one.kind == column.kind; });
    canvas.cellText(above(kind, kLine),
                    kind.width() < 50 && column.kind == BitKind::Magnitude ? "Magn." : kindTitle(*column.kind), style);
    if (neighbourhood_.colour && column.kind == BitKind::Sign) {
      const QRectF channel = span([&](const Column& one) { return one.channel == column.channel && one.kind; });
      canvas.cellText(above(channel, kLine).translated(0, -kLine), channelTitle(column.channel),
                      {.size = kSmallTextSize});
    }
  }
  if (!neighbourhood_.wide) return;
  for (const int scale : scales_) {
    canvas.turnedText({origin_.x() - kLine / 2 - 1, block(columns_.front(), scale).center().y()},
                      QString(cell_ > 8 ? "Scale %1" : "s%1").arg(scale), {.size = kSmallTextSize});
  }
}

void Grid::drawCell(Canvas& canvas, const Neighbour& neighbour, const QColor& fill, const QString& text,
                    bool bold) const {
  canvas.fill(face(cell(neighbour)), fill);
  if (sketch_) sketch_->drawNeighbour(canvas, neighbour, fill);
  const int size = std::clamp(int((bold ? 0.45 : 0.3) * cell_), kLeastTextSize + 2, bold ? 18 : kTextSize);
  canvas.cellText(cell(neighbour), text, {.size = size, .bold = bold, .colour = inkOn(fill)});
}

void Grid::addParts(Canvas& canvas, int panel, const PatternSpace& space,
                    const std::function<QString(const Neighbour&)>& describe) const {
  for (const Neighbour& candidate : candidates_) {
    canvas.addPart({.kind = Part::Kind::GridCell,
                    .panel = panel,
                    .offset = candidate,
                    .tip = neighbourTip(candidate, space) + '\n' + describe(candidate),
                    .area = cell(candidate)});
  }
}

void drawCentreMark(Canvas& canvas, QPointF centre, double cellSide) {
  const double arm = 0.17 * cellSide;
  for (const QPointF reach : {QPointF(arm, arm), QPointF(arm, -arm)})
    canvas.line(centre - reach, centre + reach, canvas.colours().faint, std::clamp(0.05 * cellSide, 0.6, 2.0));
}

}  // namespace lbpw::figures
