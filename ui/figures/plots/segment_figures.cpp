#include "ui/figures/plots/segment_figures.hpp"

#include <algorithm>

#include "core/dataset/labels/label_export.hpp"
#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

/// Tests of one kind differ only in their offsets, which a square shows best.
void drawPixelStructure(Canvas& canvas, const QRectF& box, const TextureCodes::Chosen& chosen, int panel, double most) {
  const Structure& structure = chosen.structure;
  const BitKind kind = structure.front().kind;
  const bool square =
      kind < BitKind::Level && std::ranges::count(structure, kind, &Neighbour::kind) == std::ssize(structure);
  Structure offsets(structure.size());
  std::ranges::transform(structure, offsets.begin(), [](const Neighbour& at) { return Neighbour{at.dx, at.dy}; });
  Neighbourhood wide = Neighbourhood::parse("wide");
  wide.colour = true;
  drawStructure(canvas, box, square ? Neighbourhood() : wide, square ? offsets : structure);

  QString tip = textOf(partOfPool(structure));
  for (std::size_t bit = 0; bit < structure.size(); ++bit) {
    tip += QString("\n%1: %2 (%3, %4) gains %5 bits")
               .arg(bit + 1)
               .arg(textOf(structure[bit].kindName()), fixed(structure[bit].dx, 0), fixed(structure[bit].dy, 0),
                    significant(chosen.gains[bit]));
  }
  canvas.addPart({.kind = Part::Kind::Patch, .index = panel, .tip = tip, .area = box});
  canvas.cellText(above(box, kLine, 4), textOf(partOfPool(structure)).remove("scale ").replace(",", "×"),
                  {kSmallTextSize});
  canvas.fill(QRectF(box.left(), box.bottom() + 2, box.width() * chosen.information / most, 3),
              canvas.colours().orange);
  canvas.cellText(below(box, kLine, 4).translated(0, 5), fixed(chosen.information, 3) + " bits",
                  {kSmallTextSize, false, canvas.colours().faint});
}

/// In a corner of `box`, which shows a picture of so many `columns`.
void drawScaleBar(Canvas& canvas, const QRectF& box, int columns, const PixelSize& size) {
  const ScaleBar bar = scaleBarFor(size, columns / 4.0);
  const double length = bar.pixels * box.width() / columns;
  const QRectF ground(box.left() + 6, box.bottom() - kLine - 16, std::max(length, textWidth(textOf(bar.text))) + 12,
                      kLine + 10);
  canvas.fill(ground, Qt::black);
  canvas.fill(QRectF(ground.center().x() - length / 2, ground.bottom() - 7, length, 3), Qt::white);
  canvas.text(ground.adjusted(0, 0, 0, -8), textOf(bar.text), {.colour = Qt::white});
}

}  // namespace

Figure pixelStructuresFigure(const std::vector<TextureCodes::Chosen>& structures) {
  const auto draw = [structures](Canvas& canvas, const QRectF& area) {
    const double most =
        std::max(1e-6, std::ranges::max(structures, {}, &TextureCodes::Chosen::information).information);
    const std::vector<QRectF> boxes = tile(area, {int(structures.size()), 1, kLine, kLine + 5, 10, 150});
    for (int panel = 0; panel < int(boxes.size()); ++panel)
      drawPixelStructure(canvas, boxes[panel], structures[panel], panel, most);
  };
  const auto table = [structures] {
    Table numbers{{"part", "information (bits)", "bit", "kind", "dx", "dy", "gain (bits)"}};
    for (const auto& [structure, gains, information] : structures) {
      for (std::size_t bit = 0; bit < structure.size(); ++bit) {
        const Neighbour& at = structure[bit];
        numbers.rows.push_back({partOfPool(structure), information, std::int64_t(bit + 1), at.kindName(),
                                std::int64_t(at.dx), std::int64_t(at.dy), gains[bit]});
      }
    }
    return numbers;
  };
  return Figure({.id = "pixel-structures",
                 .title = "Structures learned from pixels",
                 .aspect = structures.size() > 4 ? 1.0 : 2.4,
                 .leastHeight = structures.size() > 4 ? 420.0 : 130.0,
                 .draw = draw,
                 .table = table});
}

Figure segmentationFigure(const ViewedPicture& picture, const cv::Mat& labels, const ClassLegend& legend,
                          const std::string& name, const PixelSize& size) {
  const cv::Rect whole({}, picture.size());
  cv::Mat view = picture.view(whole, keptSize(whole.size()));
  tintLabels(view, whole, labels, legend, 0.4);
  outlineLabels(view, whole, labels, legend, 1);
  const QImage image = imageOf(view);
  const auto draw = [image, legend, size, columns = whole.width](Canvas& canvas, QRectF area) {
    std::vector<LegendEntry> entries;
    entries.reserve(legend.classes.size());
    for (const PixelClass& one : legend.classes)
      entries.push_back(swatchEntry(canvas, textOf(one.name), QColor(one.colour)));
    const double height = legendHeight(entries, area.width());
    takeBottom(area, height + kRowGap);
    const QRectF box = fitted(area, aspectOf(image));
    canvas.image(box, image);
    if (size.known()) drawScaleBar(canvas, box, columns, size);
    drawLegend(canvas, {area.left(), box.bottom() + kRowGap, area.width(), height}, entries);
  };
  const auto table = [labels, legend] {
    Table numbers{{"class", "share (%)"}};
    const std::vector<double> shares = areaShares(classAreas(labels, legend.size()));
    for (int label = 0; label < legend.size(); ++label)
      numbers.rows.push_back({legend.classes[label].name, 100 * shares[label]});
    return numbers;
  };
  return Figure({.id = "segmentation",
                 .title = "Segmentation of " + textOf(name),
                 .aspect = 0.92 * aspectOf(image),
                 .draw = draw,
                 .table = table});
}

}  // namespace lbpw::figures
