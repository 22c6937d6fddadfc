#include "ui/figures/plots/segment_figures.hpp"

#include <algorithm>

#include "core/dataset/labels/label_export.hpp"
#include "ui/figures/draw/canvas.hpp"
#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/matrix.hpp"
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

struct RatedRow {
  std::string name;
  double value = 0;
  std::optional<Interval> interval;
};

/// Shares are shown as percentages.
Figure ratedRowsFigure(const std::string& id, const QString& title, const std::string& what, const QString& axis,
                       const std::vector<RatedRow>& rows, bool shares = true) {
  const double factor = shares ? 100 : 1;
  Chart chart{.values = {.label = axis, .fromZero = true, .ceiling = shares ? 100 : 1e300},
              .series = {{.mark = Series::Mark::Markers}}};
  Table table{{what, axis.toStdString(), "95% low", "95% high"}};
  for (const auto& [name, value, interval] : rows) {
    const QString note = fixed(value * factor, shares ? 1 : 3);
    Datum datum{double(chart.rows.size()), value * factor, textOf(name) + ": " + note};
    if (interval) datum.interval = {interval->low * factor, interval->high * factor};
    chart.series.front().data.push_back(datum);
    chart.rows.push_back(textOf(name));
    chart.rowNotes.push_back(note);
    table.rows.push_back({name, value * factor, interval ? Cell(interval->low * factor) : Cell(),
                          interval ? Cell(interval->high * factor) : Cell()});
  }
  if (std::ranges::none_of(rows, [](const RatedRow& row) { return row.interval.has_value(); })) {
    chart.series.front().mark = Series::Mark::Bars;
    table.columns.resize(2);
    for (std::vector<Cell>& row : table.rows) row.resize(2);
  }
  return chartFigure(id, title, std::move(chart), std::move(table));
}

Figure pixelConfusionFigure(const SegmentResult& result, const ClassLegend& legend) {
  MatrixPlot plot{.panels = {{textOf(result.codes.title())}},
                  .rowAxis = "True class",
                  .columnAxis = "Predicted class",
                  .scale = {.high = 100, .roots = true},
                  .scaleLabel = "Share of the true class's pixels (%)"};
  for (int label = 0; label < legend.size(); ++label) {
    plot.names.push_back(textOf(legend.classes[label].name));
    const double all = std::max(1.0, result.confusion.pixelsOf(label));
    for (const double pixels : result.confusion.counts()[label])
      plot.panels.front().values.push_back(100 * pixels / all);
  }
  plot.print = [](double value) { return value < 0.05 ? QString() : fixed(value, value < 0.5 ? 1 : 0); };
  plot.tip = [names = plot.names, values = plot.panels.front().values](int, int row, int column) {
    return QString("True: %1\nPredicted: %2\n%3% of the class")
        .arg(names[row], names[column], fixed(values[row * names.size() + column], 1));
  };
  return matrixFigure("pixel-confusion", "Confusion of test pixels", std::move(plot));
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
                          const std::string& name) {
  const cv::Rect whole({}, picture.size());
  cv::Mat view = picture.view(whole, keptSize(whole.size()));
  tintLabels(view, whole, labels, legend, 0.4);
  outlineLabels(view, whole, labels, legend, 1);
  const QImage image = imageOf(view);
  const auto draw = [image, legend](Canvas& canvas, QRectF area) {
    std::vector<LegendEntry> entries;
    entries.reserve(legend.classes.size());
    for (const PixelClass& one : legend.classes)
      entries.push_back(swatchEntry(canvas, textOf(one.name), QColor(one.colour)));
    const double height = legendHeight(entries, area.width());
    takeBottom(area, height + kRowGap);
    const QRectF box = fitted(area, aspectOf(image));
    canvas.image(box, image);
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

std::vector<Figure> figuresOf(const std::vector<SegmentResult>& results, const ClassLegend& legend) {
  if (results.empty()) return {};
  std::vector<RatedRow> methods;
  methods.reserve(results.size());
  for (const SegmentResult& one : results)
    methods.push_back({one.codes.title(), one.confusion.meanIou(), one.meanIouInterval});
  std::vector<RatedRow> classes;
  for (int label = 0; label < legend.size(); ++label) {
    if (const std::optional<double> iou = results.front().confusion.iou(label))
      classes.push_back({legend.classes[label].name, *iou});
  }
  return {ratedRowsFigure("mean-iou", "On the test images", "method", "Mean IoU (%)", methods),
          ratedRowsFigure("class-iou", "Each class, with " + textOf(results.front().codes.title()), "class", "IoU (%)",
                          classes),
          pixelConfusionFigure(results.front(), legend)};
}

std::vector<Figure> figuresOf(const std::vector<SelectorTrial>& trials, const ClassLegend& legend) {
  std::vector<RatedRow> information;
  std::vector<RatedRow> heldOut;
  std::vector<SegmentResult> tested;
  for (const SelectorTrial& trial : trials) {
    if (trial.codes.choice != CodeChoice::None) information.push_back({trial.codes.title(), trial.information});
    heldOut.push_back({trial.codes.title(), trial.heldOutIou});
    if (trial.tested) tested.push_back(*trial.tested);
  }
  std::vector<Figure> all = figuresOf(tested, legend);
  all.insert(all.begin(), {ratedRowsFigure("pixel-information", "What a structure says about the class", "method",
                                           "Mean information (bits)", information, false),
                           ratedRowsFigure("held-out-iou", "On held-out labels, which also chose the plan", "method",
                                           "Mean IoU (%)", heldOut)});
  return all;
}

}  // namespace lbpw::figures
