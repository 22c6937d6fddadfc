#include <algorithm>
#include <map>

#include "ui/figures/draw/decorations.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/model_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr double kTimelineLane = 26;
constexpr double kTimelineAxis = 2 * kLine + 10;
constexpr std::size_t kMostTimelineLanes = 16;

/// A bar for each prediction, as high as it is sure, in the lane of its class.
class TimelineDrawing {
 public:
  explicit TimelineDrawing(Timeline timeline) : timeline_(std::move(timeline)), segments_(timeline_.segments()) {
    std::map<int, int> frames;
    for (const Timeline::Segment& segment : segments_) frames[segment.label] += segment.frames.count;
    for (const auto& [label, count] : frames) lanes_.push_back(label);
    std::ranges::stable_sort(lanes_, std::greater{}, [&](int label) { return frames[label]; });
    others_ = lanes_.size() > kMostTimelineLanes;
    if (others_) lanes_.resize(kMostTimelineLanes - 1);
    unfamiliar_ = std::ranges::count(timeline_.found.predictions, std::optional(false), &Prediction::familiar) > 0;
  }

  int laneCount() const { return int(lanes_.size()) + int(others_) + int(unfamiliar_); }

  void draw(Canvas& canvas, QRectF area) const {
    auto names = mapped(lanes_, [&](int label) { return shownName(textOf(timeline_.classes[label])); });
    if (others_) names.emplace_back("Other classes");
    if (unfamiliar_) names.emplace_back("Unfamiliar");
    takeBottom(area, kTimelineAxis);
    const double margin = std::min(widestText(names) + 10, 0.35 * area.width());
    QRectF plot = area.adjusted(margin, 0, -16, 0);
    plot.setHeight(std::min(plot.height(), 2.5 * kTimelineLane * laneCount()));
    plot.moveCenter({plot.center().x(), area.center().y()});
    for (int lane = 0; lane < laneCount(); ++lane) {
      const QRectF strip = boxOf(plot, lane, {0, timeline_.frames});
      canvas.fill(strip, canvas.colours().well);
      canvas.fitText({area.left(), strip.top(), margin - 8, strip.height()}, names[lane],
                     {.align = Qt::AlignRight | Qt::AlignVCenter});
    }
    drawBars(canvas, plot);
    drawAxis(canvas, plot);
  }

  Table table() const {
    Table numbers{{"Frame", "Frames", "Class", "Confidence", "Familiar"}};
    for (const Prediction& prediction : timeline_.found.predictions) {
      const FrameSpan span = prediction.frames.value_or(FrameSpan{});
      numbers.rows.push_back({span.first, span.count, timeline_.classes[prediction.label],
                              Rounded{prediction.confidence, 6},
                              prediction.familiar ? Cell(std::int64_t{*prediction.familiar}) : Cell()});
    }
    return numbers;
  }

 private:
  int laneOf(int label) const { return int(std::ranges::find(lanes_, label) - lanes_.begin()); }

  QRectF boxOf(const QRectF& plot, int lane, const FrameSpan& span) const {
    const double height = plot.height() / laneCount();
    const double perFrame = plot.width() / timeline_.frames;
    return {plot.left() + span.first * perFrame, plot.top() + lane * height + 2, std::max(0.75, span.count * perFrame),
            height - 4};
  }

  void drawBars(Canvas& canvas, const QRectF& plot) const {
    std::map<int, std::vector<QRectF>> bars;
    std::vector<QRectF> strange;
    const std::vector<Prediction>& all = timeline_.found.predictions;
    for (std::size_t index = 0; index < all.size(); ++index) {
      QRectF bar = boxOf(plot, laneOf(all[index].label), timeline_.shareOf(index));
      bar.setTop(bar.bottom() - all[index].confidence * bar.height());
      bars[all[index].label].push_back(bar);
      if (all[index].familiar == false) strange.push_back(boxOf(plot, laneCount() - 1, timeline_.shareOf(index)));
    }
    for (const auto& [label, boxes] : bars) canvas.fill(boxes, classColour(label));
    canvas.fill(strange, canvas.colours().faint);
    for (int index = 0; const auto& [frames, label, confidence] : segments_) {
      const QString detail = QString("\nFrames %1 to %2, %3 sure")
                                 .arg(frames.first)
                                 .arg(frames.first + frames.count - 1)
                                 .arg(percent(confidence));
      canvas.addPart({.kind = Part::Kind::Bar,
                      .index = index++,
                      .tip = textOf(timeline_.classes[label]) + detail,
                      .area = boxOf(plot, laneOf(label), frames)});
    }
  }

  void drawAxis(Canvas& canvas, const QRectF& plot) const {
    const int step = std::max(1, int(roundStep(0, timeline_.frames, plot.width() / 80)));
    canvas.line(plot.bottomLeft(), plot.bottomRight(), canvas.colours().faint);
    for (int frame = 0; frame <= timeline_.frames; frame += step) {
      const double x = plot.left() + plot.width() * frame / timeline_.frames;
      canvas.line({x, plot.bottom()}, {x, plot.bottom() + 4}, canvas.colours().faint);
      canvas.text({x - 30, plot.bottom() + 5, 60, kLine}, QString::number(frame));
    }
    canvas.fitText({plot.left(), plot.bottom() + kLine + 8, plot.width(), kLine},
                   "Frame (a full bar is a sure answer)");
  }

  Timeline timeline_;
  std::vector<Timeline::Segment> segments_;
  std::vector<int> lanes_;  ///< The classes that have their own, the most frequent first.
  bool others_ = false;
  bool unfamiliar_ = false;
};

}  // namespace

Figure timelineFigure(const Timeline& timeline) {
  if (timeline.found.predictions.empty()) return {};
  const auto drawing = std::make_shared<const TimelineDrawing>(timeline);
  const double height = drawing->laneCount() * kTimelineLane + kTimelineAxis + 12;
  return Figure({.id = "timeline",
                 .title = "Timeline",
                 .aspect = 3,
                 .leastHeight = height,
                 .mostHeight = 1.6 * height,
                 .draw = [drawing](Canvas& canvas, const QRectF& area) { drawing->draw(canvas, area); },
                 .table = [drawing] { return drawing->table(); }});
}

}  // namespace lbpw::figures
