#include <algorithm>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/information_figures.hpp"

namespace lbpw::figures {
namespace {

/// Narrower than this, the two charts stand one above the other.
constexpr double kLeastWorthWidth = 520;

/// Its neighbours are the darker, the more information goes with them.
void drawWorthGrid(Canvas& canvas, const QRectF& box, const Neighbourhood& pool, const StructureWorth& worth) {
  const double most = std::max(std::ranges::max(worth.bits, {}, &BitWorth::information).information, 1e-12);
  const auto fill = [&](const Neighbour& neighbour) {
    const auto bit = std::ranges::find(worth.structure, neighbour) - worth.structure.begin();
    return canvas.colours().heat(0.25 + 0.75 * worth.bits[bit].information / most);
  };
  drawStructure(canvas, box, pool, worth.structure, {.fill = fill});
}

}  // namespace

Figure bitWorthFigure(const StructureWorth& worth, const std::string& title, const StructureLab& lab, int index) {
  const Neighbourhood pool = lab.space().neighbourhood;
  const int style = methodStyle(title);
  Chart information{.values = {.label = "Information lost (bits a pixel)", .fromZero = true},
                    .series = {{.mark = Series::Mark::Bars, .style = style}}};
  Chart accuracy{.values = {.label = "Accuracy lost (points)", .fromZero = true},
                 .series = {{.mark = Series::Mark::Markers, .style = style}}};
  Table table{{"Bit", "Neighbour", "Information lost (bits)", "Accuracy lost", "Interval low", "Interval high"}};
  for (int bit = 0; bit < int(worth.bits.size()); ++bit) {
    const auto& [bits, share, interval] = worth.bits[bit];
    const QString neighbour = neighbourText(worth.structure[bit], pool);
    const QString tip = QString("Without bit %1, %2\n%3 bits a pixel and %4 points of accuracy are lost")
                            .arg(bit + 1)
                            .arg(neighbour, significant(bits), fixed(100 * share, 1));
    information.rows.push_back(QString("%1: %2").arg(bit + 1).arg(neighbour));
    information.series[0].data.push_back({double(bit), bits, tip, bit});
    accuracy.series[0].data.push_back(
        {double(bit), 100 * share, tip, bit, Interval{100 * interval.low, 100 * interval.high}});
    table.rows.push_back({bit + 1, neighbour.toStdString(), bits, share, interval.low, interval.high});
  }
  accuracy.rows = information.rows;
  accuracy.series.push_back({.mark = Series::Mark::Line,
                             .style = Series::kFaint,
                             .data = {{-0.45, 0}, {double(worth.bits.size()) - 0.55, 0}}});

  const auto draw = [=](Canvas& canvas, QRectF area) {
    QRectF second = area;
    if (area.width() < kLeastWorthWidth) {
      area = takeTop(second, area.height() / 2);
    } else {
      const double side = pool.wide ? 0 : 0.22 * area.width();
      if (side > 0) drawWorthGrid(canvas, {area.left(), area.top(), side - 16, area.height() - 30}, pool, worth);
      area.adjust(side, 0, -(area.width() - side) / 2, 0);
      second.setLeft(area.right());
    }
    drawChart(canvas, area, information);
    drawChart(canvas, second, accuracy);
  };
  const double height = 60 + (pool.wide ? 28 : 20) * double(worth.bits.size());
  const Figure figure({.id = "bit-worth-" + title,
                       .title = "What each bit is worth: " + textOf(title),
                       .draw = draw,
                       .table = [table] { return table; },
                       .height = [height](double width) { return width < kLeastWorthWidth ? 2 * height : height; }});
  return captioned(figure, QString("With all bits: %1 bits a pixel, and %2 right in cross-validation among %3 samples. "
                                   "Bars on the points are 95% intervals. %4")
                               .arg(significant(worth.information), percent(worth.accuracy))
                               .arg(worth.samples)
                               .arg(measuredText(lab, index)));
}

}  // namespace lbpw::figures
