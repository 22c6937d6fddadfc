#include "ui/figures/draw/grid.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kSliceGap = 0.5;  ///< In cells.

int sideOf(const Neighbourhood& neighbourhood) { return 2 * neighbourhood.radius + 1; }

QString groupName(const Layout& layout, const Patch& patch, const QRectF& extent, bool shifted) {
  if (layout.pyramid) {
    return QString("Level %1%2").arg(std::lround(-std::log2(extent.width()))).arg(shifted ? ", shifted" : "");
  }
  if (layout.slices == 1) return {};
  return QString("Time slice %1").arg(patch.t.from * layout.slices / patch.t.parts + 1);
}

}  // namespace

double Grid::aspectOf(const Neighbourhood& neighbourhood) {
  const int gaps = 2 * neighbourhood.timeRadius;
  return gaps + 1 + gaps * kSliceGap / sideOf(neighbourhood);
}

Grid::Grid(const Neighbourhood& neighbourhood, const QRectF& box)
    : neighbourhood_(neighbourhood), origin_(box.topLeft()), cell_(box.height() / sideOf(neighbourhood)) {}

QRectF Grid::slice(int dt) const {
  const double side = sideOf(neighbourhood_) * cell_;
  return {origin_.x() + (dt + neighbourhood_.timeRadius) * (side + kSliceGap * cell_), origin_.y(), side, side};
}

QRectF Grid::cell(const Neighbour& offset) const {
  const QPointF place(offset.dx + neighbourhood_.radius, offset.dy + neighbourhood_.radius);
  return {slice(offset.dt).topLeft() + place * cell_, QSizeF(cell_, cell_)};
}

QRectF Grid::face(const Neighbour& offset) const {
  const double inset = std::clamp(0.03 * cell_, 0.3, 0.5);
  return cell(offset).adjusted(inset, inset, -inset, -inset);
}

void Grid::drawEmpty(Canvas& canvas) const {
  const Colours& colours = canvas.colours();
  std::vector<QRectF> faces = {face({})};
  for (const Neighbour& offset : neighbourhood_.candidates()) faces.push_back(face(offset));
  for (int dt = -neighbourhood_.timeRadius; dt <= neighbourhood_.timeRadius; ++dt) {
    canvas.fill(slice(dt), colours.rule);
    canvas.outline(slice(dt), colours.faint, 0.7);
  }
  canvas.fill(faces, colours.well);
  const QPointF centre = cell({}).center();
  const double arm = 0.17 * cell_;
  for (const QPointF reach : {QPointF(arm, arm), QPointF(arm, -arm)}) {
    canvas.line(centre - reach, centre + reach, colours.faint, std::clamp(0.05 * cell_, 0.6, 2.0));
  }
}

void Grid::drawCell(Canvas& canvas, const Neighbour& offset, const QColor& fill, const QString& text, bool bold) const {
  canvas.fill(face(offset), fill);
  const int size = std::clamp(int((bold ? 0.45 : 0.3) * cell_), kLeastTextSize + 2, bold ? 18 : kTextSize);
  canvas.cellText(cell(offset), text, {.size = size, .bold = bold, .colour = inkOn(fill)});
}

void Grid::drawPointer(Canvas& canvas, const Neighbour& from, const Neighbour& to, const QColor& colour) const {
  const QLineF aim = QLineF(cell(from).center(), cell(to).center()).unitVector();
  const QPointF along(aim.dx(), aim.dy());
  const QPointF tip = aim.p1() + along * 0.47 * cell_ / std::max(std::abs(along.x()), std::abs(along.y()));
  const QPointF base = tip - along * 0.14 * cell_;
  const QPointF across = QPointF(-along.y(), along.x()) * 0.055 * cell_;
  canvas.painter().setPen(Qt::NoPen);
  canvas.painter().setBrush(colour);
  canvas.painter().drawPolygon(QPolygonF({base + across, tip, base - across}));
}

void Grid::drawStructure(Canvas& canvas, const Structure& structure, const QColor& fill) const {
  for (std::size_t bit = 0; bit < structure.size(); ++bit) {
    drawCell(canvas, structure[bit], fill, QString::number(bit + 1), true);
  }
}

void Grid::drawSliceNames(Canvas& canvas) const {
  if (neighbourhood_.timeRadius == 0) return;
  for (int dt = -neighbourhood_.timeRadius; dt <= neighbourhood_.timeRadius; ++dt) {
    const QString time = dt == 0 ? "t" : QString(dt < 0 ? "t − %1" : "t + %1").arg(std::abs(dt));
    canvas.cellText(below(slice(dt), kLine), slice(dt).width() > 64 ? "Frame " + time : time,
                    {.size = kSmallTextSize, .colour = canvas.colours().faint});
  }
}

void Grid::addParts(Canvas& canvas, int panel, const std::function<QString(const Neighbour&)>& describe) const {
  for (const Neighbour& offset : neighbourhood_.candidates()) {
    canvas.addPart({.kind = Part::Kind::GridCell,
                    .panel = panel,
                    .offset = offset,
                    .tip = "Neighbour " + offsetText(offset, neighbourhood_) + '\n' + describe(offset),
                    .area = cell(offset)});
  }
}

std::vector<PatchGroup> patchGroups(const Layout& layout) {
  std::vector<PatchGroup> groups;
  const std::vector<Patch>& patches = layout.patches();
  for (int index = 0; index < int(patches.size()); ++index) {
    const Patch& patch = patches[index];
    const QRectF extent(QPointF(double(patch.x.from) / patch.x.parts, double(patch.y.from) / patch.y.parts),
                        QPointF(double(patch.x.to) / patch.x.parts, double(patch.y.to) / patch.y.parts));
    const int width = patch.x.to - patch.x.from;
    const QString name = groupName(layout, patch, extent, patch.x.from % width != 0);
    auto group = std::ranges::find(groups, name, &PatchGroup::name);
    if (group == groups.end()) group = groups.insert(group, {name});
    const int row = patch.y.from / (patch.y.to - patch.y.from);
    const int column = patch.x.from / width;
    group->members.push_back({index, row, column, extent, textOf(patch.name)});
    group->rows = std::max(group->rows, row + 1);
    group->columns = std::max(group->columns, column + 1);
  }
  return groups;
}

}  // namespace lbpw::figures
