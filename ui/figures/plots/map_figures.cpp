// A model's answers laid over the image that they are about.
#include <QPainterPath>
#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/pictures.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/sample_figures.hpp"

namespace lbpw::figures {
namespace {

void drawEvidence(Canvas& canvas, QRectF area, const EvidenceMap& map, const QImage& picture) {
  const Tiling tiling{.count = 2, .aspect = aspectOf(picture), .header = kLine + 4, .gap = 10};
  takeBottom(area, kColourBarHeight);
  const std::vector<QRectF> boxes = tile(area, tiling);
  const QRectF& box = boxes[1];
  canvas.fitText(above(boxes[0], tiling.header), "Sample");
  canvas.fitText(above(box, tiling.header), "Evidence for " + textOf(map.className));
  for (const QRectF& place : boxes) canvas.image(place, picture);

  const HeatScale scale = HeatScale::around0(cv::norm(map.evidence, cv::NORM_INF));
  const cv::Mat_<float> evidence = map.evidence;
  const QSizeF size(box.width() / evidence.cols, box.height() / evidence.rows);
  for (int row = 0; row < evidence.rows; ++row) {
    for (int column = 0; column < evidence.cols; ++column) {
      const QRectF cell(box.topLeft() + QPointF(column * size.width(), row * size.height()), size);
      const double share = 2 * scale.place(evidence(row, column)) - 1;
      const QColor fill = canvas.colours().signedHeat(share);
      canvas.fill(cell, withAlpha(fill, 0.72));
      if (std::abs(share) > 0.3) canvas.cellText(cell, share > 0 ? "+" : "−", {.colour = inkOn(fill)});
    }
  }
  canvas.addCells(box, evidence.cols, evidence.rows, [evidence, name = textOf(map.className)](int column, int row) {
    const float value = evidence(row, column);
    return Part{.kind = Part::Kind::Cell,
                .row = row,
                .column = column,
                .tip = significant(std::abs(value)) + (value < 0 ? " against " : " for ") + name};
  });
  drawColourBar(canvas, below(extentOf(boxes, area, tiling), kColourBarHeight), scale,
                "Against (−) and for (+) the class");
}

struct ClassMapDrawing {
  ClassMap map;
  QImage picture = imageOf(map.grey);
  std::vector<int> xs = windowEdges(map.left, map.window.width, map.imageSize.width);
  std::vector<int> ys = windowEdges(map.top, map.window.height, map.imageSize.height);

  /// A class that occurs. Its number, as in a label image, stands in each of its regions, since colours alone cannot
  /// tell many apart.
  struct Occurrence {
    int label = 0;
    int windows = 0;
    std::vector<cv::Point> middles;
  };
  std::vector<Occurrence> occurrences = findOccurrences();

  std::vector<Occurrence> findOccurrences() const {
    std::vector<Occurrence> found;
    for (int label = 0; label < int(map.classes.size()); ++label) {
      const cv::Mat mask = map.labels == label;
      const int windows = cv::countNonZero(mask);
      if (windows == 0) continue;
      cv::Mat_<int> regions;
      std::vector<cv::Point> middles(cv::connectedComponents(mask, regions, 4) - 1, {-1, -1});
      cv::Mat padded;
      cv::Mat_<float> depth;
      cv::copyMakeBorder(mask, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
      cv::distanceTransform(padded, depth, cv::DIST_L2, 3);
      for (cv::Point at; at.y < mask.rows; ++at.y) {
        for (at.x = 0; at.x < mask.cols; ++at.x) {
          if (regions(at) == 0) continue;
          cv::Point& middle = middles[regions(at) - 1];
          if (depth(at + cv::Point(1, 1)) > depth(middle + cv::Point(1, 1))) middle = at;
        }
      }
      found.push_back({label, windows, std::move(middles)});
    }
    std::ranges::stable_sort(found, std::greater<>(), &Occurrence::windows);
    return found;
  }

  QRectF cell(const QRectF& box, int column, int row) const {
    const auto share = [&](int x, int y) { return QPointF(double(xs[x]) / xs.back(), double(ys[y]) / ys.back()); };
    return within(box, {share(column, row), share(column + 1, row + 1)});
  }

  bool isUnfamiliar(int row, int column) const {
    return !map.unfamiliar.empty() && map.unfamiliar.at<std::uint8_t>(row, column) != 0;
  }

  void drawRegions(Canvas& canvas, const QRectF& box) const {
    const cv::Mat_<int> labels = map.labels;
    std::map<int, QPainterPath> regions;
    QList<QLineF> borders;
    QList<QLineF> strokes;
    for (int row = 0; row < labels.rows; ++row) {
      for (int column = 0, runStart = 0; column < labels.cols; ++column) {
        const QRectF place = cell(box, column, row);
        if (isUnfamiliar(row, column)) strokes << QLineF(place.bottomLeft(), place.topRight());
        if (row > 0 && labels(row - 1, column) != labels(row, column))
          borders << QLineF(place.topLeft(), place.topRight());
        if (column + 1 < labels.cols && labels(row, column + 1) == labels(row, column)) continue;
        regions[labels(row, column)].addRect(cell(box, runStart, row) | place);
        if (column + 1 < labels.cols) borders << QLineF(place.topRight(), place.bottomRight());
        runStart = column + 1;
      }
    }
    for (const Occurrence& one : occurrences)
      canvas.painter().fillPath(regions[one.label], withAlpha(classColour(one.label), 0.5));
    canvas.painter().setPen(QPen(Qt::black, 0.8));
    canvas.painter().drawLines(strokes);
    canvas.painter().setPen(QPen(Qt::white, 0.8));
    canvas.painter().drawLines(borders);
  }

  /// Returns where the picture is.
  QRectF draw(Canvas& canvas, QRectF area) const {
    constexpr int kMostNamed = 24;
    std::vector<LegendEntry> legend;
    for (int rank = 0; rank < std::min(int(occurrences.size()), kMostNamed); ++rank) {
      const int label = occurrences[rank].label;
      legend.push_back(swatchEntry(canvas, textOf(map.classes[label]), classColour(label), QString::number(label)));
      legend.back().detail = " (" + percent(double(occurrences[rank].windows) / double(map.labels.total())) + ')';
    }
    if (!map.unfamiliar.empty() && cv::countNonZero(map.unfamiliar) > 0) {
      legend.push_back({"Unfamiliar", [&canvas](const QRectF& key) {
                          canvas.line(key.bottomLeft(), key.topRight(), canvas.colours().text);
                        }});
    }
    if (occurrences.size() > kMostNamed) {
      legend.push_back({QString("and %1 rarer classes").arg(occurrences.size() - kMostNamed), [](const QRectF&) {}});
    }
    takeBottom(area, legendHeight(legend, area.width()) + 6);
    const QRectF box = fitted(area, aspectOf(picture));
    canvas.image(box, picture);
    drawRegions(canvas, box);
    for (const auto& [label, windows, middles] : occurrences) {
      for (const cv::Point& middle : middles) {
        const QRectF place = cell(box, middle.x, middle.y);
        const double radius = std::min({9.0, place.width() / 2, place.height() / 2});
        if (radius < 4.5) continue;
        canvas.disc(place.center(), radius, classColour(label), Qt::white);
        canvas.cellText(place, QString::number(label),
                        {.size = std::max(kLeastTextSize, int(1.2 * radius)), .colour = inkOn(classColour(label))});
      }
    }
    drawLegend(canvas, {area.left(), box.bottom() + 6, area.width(), 0}, legend);
    return box;
  }

  Part partAt(const QRectF& box, QPointF place) const {
    const auto indexIn = [](const std::vector<int>& edges, double share) {
      return int(std::upper_bound(edges.begin() + 1, edges.end() - 1, share * edges.back()) - edges.begin()) - 1;
    };
    const int column = indexIn(xs, (place.x() - box.left()) / box.width());
    const int row = indexIn(ys, (place.y() - box.top()) / box.height());
    const int label = map.labels.at<int>(row, column);
    return {.kind = Part::Kind::Cell,
            .index = label,
            .row = row,
            .column = column,
            .tip = label == ClassMap::kNoClass
                       ? QString("No data")
                       : textOf(map.classes[label]) + "\nConfidence " + percent(map.confidence.at<float>(row, column)) +
                             (isUnfamiliar(row, column) ? "\nUnfamiliar" : ""),
            .area = cell(box, column, row)};
  }

  Table table() const {
    Table numbers{{"Left", "Top", "Width", "Height", "Class", "Confidence", "Familiar"}};
    for (int row = 0; row < map.labels.rows; ++row) {
      for (int column = 0; column < map.labels.cols; ++column) {
        if (map.labels.at<int>(row, column) == ClassMap::kNoClass) continue;
        numbers.rows.push_back({map.left[column], map.top[row], map.window.width, map.window.height,
                                map.classes[map.labels.at<int>(row, column)],
                                Rounded{map.confidence.at<float>(row, column), 6},
                                map.unfamiliar.empty() ? Cell() : Cell(std::int64_t{!isUnfamiliar(row, column)})});
      }
    }
    return numbers;
  }
};

}  // namespace

Figure evidenceFigure(const EvidenceMap& map) {
  if (map.grey.empty() || map.evidence.empty()) return {};
  const QImage picture = imageOf(map.grey);
  return Figure({.id = "evidence",
                 .title = "Evidence for " + textOf(map.className),
                 .aspect = 1.7 * aspectOf(picture),
                 .leastHeight = 240,
                 .mostHeight = 640,
                 .draw = [=](Canvas& canvas, const QRectF& area) { drawEvidence(canvas, area, map, picture); },
                 .table =
                     [evidence = map.evidence] {
                       Table table{{"Row", "Column", "Evidence"}};
                       for (int row = 0; row < evidence.rows; ++row) {
                         for (int column = 0; column < evidence.cols; ++column) {
                           table.rows.push_back({row, column, double(evidence.at<float>(row, column))});
                         }
                       }
                       return table;
                     }});
}

Figure classMapFigure(const ClassMap& map) {
  if (map.grey.empty() || map.labels.empty()) return {};
  const auto drawing = std::make_shared<const ClassMapDrawing>(ClassMapDrawing{map});
  return Figure({.id = "class-map",
                 .title = "Class map",
                 .aspect = 0.9 * aspectOf(drawing->picture),
                 .leastHeight = 200 + 8.0 * double(std::min<std::size_t>(drawing->occurrences.size(), 24)),
                 .mostHeight = 800,
                 .draw =
                     [drawing](Canvas& canvas, const QRectF& area) {
                       const QRectF box = drawing->draw(canvas, area);
                       canvas.addFinder([drawing, box](QPointF place) {
                         return box.contains(place) ? std::optional(drawing->partAt(box, place)) : std::nullopt;
                       });
                     },
                 .table = [drawing] { return drawing->table(); }});
}

}  // namespace lbpw::figures
