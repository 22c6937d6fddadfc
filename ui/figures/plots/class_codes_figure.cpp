#include <algorithm>
#include <cmath>

#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/test_tiles.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/sample_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr double kCodeGap = 6;
constexpr double kSharesWidth = 92;
constexpr double kCodesHeading = 22;

QString shareText(double share) { return (share < 1e-4 ? "<0.01" : fixed(100 * share, share < 0.1 ? 2 : 1)) + '%'; }

struct ClassCodesDrawing {
  ClassCodes found;
  std::vector<std::vector<QImage>> examples;

  int frames() const { return 2 * found.space.neighbourhood.timeRadius + 1; }
  double patternAspect() const {
    return structureSlot(found.space.neighbourhood, found.structure.size(), false).aspect();
  }
  /// At which a row still has two examples, or one of a clip.
  double tallestRow(double width) const {
    return (width - kSharesWidth - 3 * kCodeGap) / (patternAspect() + std::max(2, frames()));
  }

  std::vector<LegendEntry> legend(Canvas* canvas) const {
    std::vector<LegendEntry> entries;
    if (found.space.neighbourhood.wide) {
      entries = testLegend(canvas, found.structure);
      entries.push_back({"Bit is 0", [=](const QRectF& key) {
                           const QRectF box = key.adjusted(10, 2, 0, -2);
                           canvas->fill(box, canvas->colours().well);
                           canvas->line(box.bottomLeft(), box.topRight(), canvas->colours().faint, 0.7);
                         }});
      return entries;
    }
    for (const bool set : {true, false}) {
      entries.push_back({set ? "Bit is 1" : "Bit is 0", [=](const QRectF& key) {
                           canvas->disc(key.center() + QPointF(4, 0), 5.5, set ? Qt::white : Qt::black,
                                        canvas->colours().text);
                         }});
    }
    return entries;
  }
  /// Wide tests are named once, above the codes.
  double keyHeight(double width) const {
    constexpr double kKeyTile = 44;
    const double rows = std::ceil(double(found.structure.size()) / std::max(1.0, std::floor(width / kKeyTile)));
    return found.space.neighbourhood.wide ? 1.7 * kKeyTile * rows + kCodeGap : 0;
  }
  double margins(double width) const { return kCodesHeading + keyHeight(width) + legendHeight(legend(nullptr), width); }

  void drawExample(Canvas& canvas, const QRectF& box, int row, int column) const {
    const CodeExample& example = found.codes[row].examples[column];
    const Neighbourhood& pool = found.space.neighbourhood;
    canvas.image(box, examples[row][column]);
    const double pixel = box.height() / example.surroundings.rows;
    QRectF marked(0, 0, pixel, pixel);
    if (!pool.wide) marked.setSize(marked.size() * (2 * pool.radius + 1));
    marked.moveCenter(box.center());
    frameOnPicture(canvas, marked, canvas.colours().orange, 0.9);
    for (int frame = 1; frame < frames(); ++frame) {
      const double x = box.left() + frame * box.height();
      canvas.line({x, box.top()}, {x, box.bottom()}, canvas.colours().paper, 0.6);
    }
    const QString place = QString("\nPixel (%1, %2)").arg(example.pixel.x).arg(example.pixel.y) +
                          (frames() > 1 ? QString(" of frame %1").arg(example.frame + 1) : QString());
    canvas.addPart({.kind = Part::Kind::Cell,
                    .index = example.sample,
                    .row = row,
                    .column = column,
                    .tip = textOf(example.name) + place,
                    .area = box});
  }

  void drawRow(Canvas& canvas, const QRectF& strip, int row) const {
    const TellingCode& code = found.codes[row];
    const QRectF pattern(strip.topLeft(), QSizeF(patternAspect(), 1) * strip.height());
    drawStructure(canvas, pattern, found.space.neighbourhood, found.structure, {.code = code.code});
    QRectF words(pattern.right() + kCodeGap, strip.center().y() - 21, kSharesWidth, 42);
    const auto say = [&](const QString& text, bool bold, const QColor& colour) {
      canvas.fitText(takeTop(words, 14), text,
                     {.size = kSmallTextSize, .bold = bold, .colour = colour, .align = Qt::AlignLeft});
    };
    say(QString("Code %1").arg(code.code), true, {});
    say(shareText(code.share) + " of pixels", false, {});
    say("against " + shareText(code.otherShare), false, canvas.colours().faint);
    QRectF box(words.right() + kCodeGap, strip.top(), frames() * strip.height(), strip.height());
    for (int column = 0; column < int(code.examples.size()) && box.right() <= strip.right() + 0.5; ++column) {
      drawExample(canvas, box, row, column);
      box.translate(box.width() + kCodeGap, 0);
    }
  }

  void draw(Canvas& canvas, QRectF area) const {
    const auto rows = double(found.codes.size());
    const double side = std::max(
        1.0, std::min({(area.height() - margins(area.width())) / rows - kCodeGap, tallestRow(area.width()), 110.0}));
    takeTop(area, std::max(0.0, area.height() - margins(area.width()) - rows * (side + kCodeGap)) / 2);
    canvas.fitText(takeTop(area, kCodesHeading),
                   shownName(textOf(found.className)) + " against " +
                       (found.otherName ? shownName(textOf(*found.otherName)) : "all other classes"),
                   {.bold = true});
    if (found.space.neighbourhood.wide) {
      const QRectF key = takeTop(area, keyHeight(area.width())).adjusted(0, 0, 0, -kCodeGap);
      drawStructure(canvas, key, found.space.neighbourhood, found.structure, {.labels = true});
      addStructureParts(canvas, key, 0, found.space, found.structure, [](const Neighbour&) { return QString(); });
    }
    for (int row = 0; row < int(found.codes.size()); ++row)
      drawRow(canvas, takeTop(area, side + kCodeGap).adjusted(0, 0, 0, -kCodeGap), row);
    drawLegend(canvas, area, legend(&canvas));
  }

  Table table() const {
    Table numbers{
        {"Class", "Against", "Code", "Bits, the last first", "Share", "Share of the others", "Divergence (bits)"}};
    for (const TellingCode& code : found.codes) {
      numbers.rows.push_back({found.className, found.otherName.value_or("all other classes"), std::int64_t(code.code),
                              binaryText(code.code, int(found.structure.size())).toStdString(), code.share,
                              code.otherShare, code.bits});
    }
    return numbers;
  }
};

}  // namespace

Figure classCodesFigure(const ClassCodes& found) {
  if (found.codes.empty()) return {};
  const auto drawing = std::make_shared<ClassCodesDrawing>(ClassCodesDrawing{found});
  const auto pictureOf = [](const CodeExample& example) { return imageOf(example.surroundings); };
  for (const TellingCode& code : found.codes) drawing->examples.push_back(mapped(code.examples, pictureOf));
  const Figure figure({.id = "codes-" + found.className,
                       .title = "Codes that speak for a class: " + textOf(found.className),
                       .draw = [drawing](Canvas& canvas, const QRectF& area) { drawing->draw(canvas, area); },
                       .table = [drawing] { return drawing->table(); },
                       .height =
                           [drawing](double width) {
                             const double side = std::clamp(drawing->tallestRow(width), 40.0, 63.0);
                             return drawing->margins(width) + double(drawing->found.codes.size()) * (side + kCodeGap);
                           },
                       .kind = "class-codes"});
  return captioned(figure, measuredText(found.space, found.index,
                                        QString("%1 samples against %2").arg(found.samples).arg(found.otherSamples)));
}

}  // namespace lbpw::figures
