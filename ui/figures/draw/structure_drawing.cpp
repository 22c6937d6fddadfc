#include "ui/figures/draw/structure_drawing.hpp"

#include "ui/figures/draw/grid.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/test_tiles.hpp"

namespace lbpw::figures {
namespace {

/// A drawing without labels is too small for a volume's sketch.
Neighbourhood drawnPool(Neighbourhood neighbourhood, bool labels) {
  if (!labels) neighbourhood.voxels.reset();
  return neighbourhood;
}

}  // namespace

Slot structureSlot(const Neighbourhood& neighbourhood, std::size_t bits, bool labels) {
  return neighbourhood.wide ? TestTiles::slotOf(int(bits), labels) : Grid::slotOf(drawnPool(neighbourhood, labels));
}

void drawStructure(Canvas& canvas, const QRectF& box, const Neighbourhood& neighbourhood, const Structure& structure,
                   const StructureLook& how) {
  if (neighbourhood.wide) return TestTiles(box, int(structure.size()), how.labels).draw(canvas, structure, how.code);
  const Neighbourhood pool = drawnPool(neighbourhood, how.labels);
  const Grid grid(pool, fitted(box, Grid::slotOf(pool).aspect()));
  grid.drawEmpty(canvas);
  if (how.labels) grid.drawLabels(canvas);
  for (std::size_t bit = 0; bit < structure.size(); ++bit) {
    if (how.code) {
      canvas.disc(grid.cell(structure[bit]).center(), 0.42 * grid.cellSide(),
                  (*how.code >> bit & 1) != 0 ? Qt::white : Qt::black, canvas.colours().text);
    } else {
      grid.drawCell(canvas, structure[bit], how.fill ? how.fill(structure[bit]) : canvas.colours().blue,
                    QString::number(bit + 1), true);
    }
  }
}

void addStructureParts(Canvas& canvas, const QRectF& box, int panel, const PatternSpace& space,
                       const Structure& structure, const std::function<QString(const Neighbour&)>& describe) {
  const Neighbourhood& pool = space.neighbourhood;
  if (!pool.wide) return Grid(pool, fitted(box, Grid::slotOf(pool).aspect())).addParts(canvas, panel, space, describe);
  const TestTiles tiles(box, int(structure.size()), true);
  for (std::size_t bit = 0; bit < structure.size(); ++bit) {
    canvas.addPart({.kind = Part::Kind::GridCell,
                    .panel = panel,
                    .offset = structure[bit],
                    .tip = (neighbourTip(structure[bit], space) + '\n' + describe(structure[bit])).trimmed(),
                    .area = tiles.picture(int(bit))});
  }
}

}  // namespace lbpw::figures
