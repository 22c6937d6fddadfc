#include "ui/figures/plots/sample_figures.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/patch_groups.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr int kMostBins = 256;

QString codeText(std::uint32_t code, int bits) { return QString("Code %1 (%2)").arg(code).arg(binaryText(code, bits)); }

Table histogramTable(const CodeCounts& histogram) {
  Table table{{"Code", "Pixels"}};
  for (std::size_t entry = 0; entry < histogram.counts.size(); ++entry) {
    table.rows.push_back({std::int64_t(histogram.code(entry)), std::int64_t(histogram.counts[entry])});
  }
  return table;
}

/// The sample and its codes as pictures, in which the pixels of `lit` inside the patch stand out.
std::array<QImage, 2> codePictures(const CodeView& view, std::optional<std::uint32_t> lit) {
  std::array<QImage, 2> pictures;
  const cv::Size size = keptSize(view.codes.size());
  for (QImage& picture : pictures) picture = QImage(size.width, size.height, QImage::Format_RGB32);
  const QRgb bright = Colours::of(Theme::Light).orange.rgb();
  const double toLevel = 255 / (std::exp2(std::max(view.bits, 1)) - 1);
  const double dimming = lit ? 0.45 : 1;
  for (int y = 0; y < size.height; ++y) {
    auto* sample = reinterpret_cast<QRgb*>(pictures[0].scanLine(y));
    auto* codes = reinterpret_cast<QRgb*>(pictures[1].scanLine(y));
    for (int x = 0; x < size.width; ++x) {
      const cv::Point at(x * view.codes.cols / size.width, y * view.codes.rows / size.height);
      const auto code = std::uint32_t(view.codes.at<int>(at));
      const bool isLit = lit == code && view.counts(at);
      const auto shade = [&](double level) { return isLit ? bright : 0xff000000 | QRgb(dimming * level) * 0x010101; };
      sample[x] = shade(view.grey.at<std::uint8_t>(at));
      codes[x] = shade(code * toLevel);
    }
  }
  return pictures;
}

void drawPatchGroup(Canvas& canvas, const QRectF& box, const PatchGroup& group, std::optional<int> selected) {
  for (const PatchGroup::Member& patch : group.members) {
    const QRectF place = within(box, patch.extent);
    frameOnPicture(canvas, place, Qt::white, 1.6);
    canvas.addPart({.kind = Part::Kind::Patch, .index = patch.index, .tip = patch.name, .area = place});
  }
  for (const PatchGroup::Member& patch : group.members) {
    if (selected != patch.index) continue;
    canvas.fill(within(box, patch.extent), withAlpha(canvas.colours().orange, 0.3));
    frameOnPicture(canvas, within(box, patch.extent), canvas.colours().orange, 2.5);
  }
}

}  // namespace

Figure sampleFigure(const cv::Mat& image) {
  if (image.empty()) return {};
  const QImage picture = imageOf(image);
  return Figure({.id = "sample",
                 .title = "Sample",
                 .aspect = aspectOf(picture),
                 .mostHeight = 760,
                 .draw =
                     [picture, size = image.size()](Canvas& canvas, const QRectF& area) {
                       drawPixels(canvas, fitted(area, aspectOf(picture)), picture, size);
                     },
                 .table =
                     [size = image.size()] {
                       return Table{{"Width", "Height"}, {{size.width, size.height}}};
                     }});
}

Figure layoutFigure(const cv::Mat& image, const Layout& layout, std::optional<int> selectedPatch) {
  if (image.empty()) return {};
  const QImage picture = imageOf(image);
  const std::vector<PatchGroup> groups = patchGroups(layout);
  const Tiling tiling{
      .count = int(groups.size()), .aspect = aspectOf(picture), .header = groups.size() > 1 ? kLine : 0, .gap = 8};
  return Figure({.id = "layout",
                 .title = "Patches",

                 .draw =
                     [=](Canvas& canvas, const QRectF& area) {
                       const std::vector<QRectF> boxes = tile(area, tiling);
                       for (std::size_t index = 0; index < groups.size(); ++index) {
                         canvas.cellText(above(boxes[index], kLine, 3), groups[index].name, {.size = kSmallTextSize});
                         canvas.image(boxes[index], picture);
                         drawPatchGroup(canvas, boxes[index], groups[index], selectedPatch);
                       }
                     },
                 .table =
                     [groups] {
                       Table table{{"Patch", "Left", "Top", "Right", "Bottom"}};
                       for (const PatchGroup& group : groups) {
                         for (const PatchGroup::Member& patch : group.members) {
                           const QRectF& extent = patch.extent;
                           table.rows.push_back({patch.name.toStdString(), extent.left(), extent.top(), extent.right(),
                                                 extent.bottom()});
                         }
                       }
                       return table;
                     },
                 .height =
                     [=](double width) {
                       return filledHeight({width, width > 600 && layout.pyramid ? 240.0 : 400.0}, tiling);
                     }});
}

Figure codeImageFigure(const CodeView& view, std::optional<std::uint32_t> litCode) {
  if (view.codes.empty()) return {};
  const std::array<QImage, 2> pictures = codePictures(view, litCode);
  const std::array<QString, 2> captions = {"Sample", litCode ? codeText(*litCode, view.bits) : "Codes"};
  const Tiling tiling{.count = 2, .aspect = aspectOf(pictures[0]), .header = kLine + 2, .gap = 10};
  const cv::Size size = view.codes.size();
  const QRectF patch(double(view.patch.x) / size.width, double(view.patch.y) / size.height,
                     double(view.patch.width) / size.width, double(view.patch.height) / size.height);
  return Figure({.id = "code-image",
                 .title = "Code image",
                 .aspect = 1.85 * tiling.aspect,
                 .mostHeight = 600,
                 .draw =
                     [=, codes = view.codes, bits = view.bits](Canvas& canvas, const QRectF& area) {
                       const std::vector<QRectF> boxes = tile(area, tiling);
                       for (int panel = 0; panel < 2; ++panel) {
                         canvas.fitText(above(boxes[panel], tiling.header), captions[panel]);
                         canvas.image(boxes[panel], pictures[panel]);
                         if (patch != QRectF(0, 0, 1, 1))
                           frameOnPicture(canvas, within(boxes[panel], patch), Qt::white, 1.2);
                         canvas.addCells(boxes[panel], size.width, size.height, [=](int x, int y) {
                           const int code = codes.at<int>(y, x);
                           return Part{.kind = Part::Kind::Pixel,
                                       .panel = panel,
                                       .index = code,
                                       .pixel = {x, y},
                                       .tip = codeText(code, bits)};
                         });
                       }
                     },
                 .table = [histogram = view.histogram] { return histogramTable(histogram); }});
}

Figure codeHistogramFigure(const CodeView& view, std::optional<std::uint32_t> litCode) {
  const CodeCounts& histogram = view.histogram;
  const bool ranked = view.bits > 8;
  std::vector<int> entries = indicesBelow(histogram.counts.size());
  if (ranked) {
    std::ranges::stable_sort(entries, std::greater<>(), [&](std::size_t entry) { return histogram.counts[entry]; });
    entries.resize(std::min<std::size_t>(entries.size(), kMostBins));
  }
  Series bins{.mark = Series::Mark::Bars, .barWidth = entries.size() > 64 ? 1 : 0.8, .kind = Part::Kind::Bin};
  Series lit{.mark = Series::Mark::MarkedBars, .style = 1, .barWidth = bins.barWidth};
  for (const std::size_t entry : entries) {
    const std::uint32_t code = histogram.code(entry);
    const double share = double(histogram.counts[entry]) / double(std::max<std::uint64_t>(histogram.total, 1));
    const double key = ranked ? double(bins.data.size() + 1) : code;
    const QString amount = QString("\n%1 pixels, %2%").arg(histogram.counts[entry]).arg(significant(100 * share));
    bins.data.push_back({key, 100 * share, codeText(code, view.bits) + amount, int(code)});
    if (litCode == code) lit.data.push_back({key, 100 * share});
  }
  Chart chart{.keys = {.label = ranked ? QString("The %1 most frequent codes, by rank").arg(entries.size()) : "Code",
                       .wholeNumbers = true},
              .values = {.label = "Pixels (%)", .fromZero = true},
              .series = {bins, lit}};
  return chartFigure("code-histogram", "Histogram of codes", std::move(chart), histogramTable(histogram), 2.2);
}

}  // namespace lbpw::figures
