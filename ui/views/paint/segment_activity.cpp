#include "ui/views/paint/segment_activity.hpp"

#include <QAction>

#include "core/tasks/painted_results.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/paint/class_list.hpp"
#include "ui/views/paint/paint_sidebar.hpp"
#include "ui/views/paint/segment_reports.hpp"

namespace lbpw::ui {
namespace {

class SegmentPage : public PaintPage {
 public:
  SegmentPage(PaintSession& session, SegmentKeeper& keeper)
      : PaintPage(session, {tr("Prediction"), tr("Outlines"), tr("Uncertainty")}, 0), keeper_(keeper) {
    follow(&keeper, &SegmentKeeper::modelChanged, &SegmentKeeper::mapChanged);
    connect(&session, &PaintSession::paintingChanged, this, [this] { keeper_.setFocus(canvas_->middlePixel()); });
    footer_->addWidget(suggest_);
    suggest_->setToolTip(tr("Go to the widest stretch of doubt (N)"));
    connect(suggest_, &QPushButton::clicked, this, [this] {
      if (const std::optional<cv::Point> doubt = keeper_.doubt()) canvas_->reveal(*doubt);
    });
    addKey("N", [this] { suggest_->click(); });
  }

 protected:
  void refresh() override {
    PaintPage::refresh();
    suggest_->setEnabled(!markers().empty());
  }

  void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const override {
    const Segmentation& map = keeper_.map();
    const ClassLegend& legend = session_.painting().legend;
    if (way == 0) tintLabels(view, area, map.labels, legend, opacity);
    if (way == 1) outlineLabels(view, area, map.labels, legend, std::min(1.0, 2.5 * opacity));
    if (way == 2) tintHeat(view, area, map.certainty, 255, 0, std::min(1.0, 2 * opacity));
  }

  std::vector<PaintCanvas::Marker> markers() const override {
    const std::optional<cv::Point>& doubt = keeper_.doubt();
    if (!doubt || session_.storedModel()) return {};
    return {{*doubt, 20, tr("A stroke here helps most")}};
  }

  QString status() const override {
    const Segmenter* model = keeper_.model();
    if (!keeper_.obstacle().isEmpty() && (model != nullptr || !session_.painting().strokes.empty()))
      return keeper_.obstacle();
    if (model == nullptr)
      return keeper_.working() ? tr("Learning…") : tr("Paint a stroke for each of at least two classes.");
    const QString plan = qt(model->plan().text());
    if (session_.storedModel()) return tr("This model uses %1.").arg(plan);
    if (keeper_.settled()) return tr("Held-out labels chose %1.").arg(plan);
    return (keeper_.working() ? tr("Using %1. Validating…")
                              : tr("Using %1. Stopped before validation; Ctrl+R goes on."))
        .arg(plan);
  }

  const TextureCodes* codes() const override {
    return keeper_.model() != nullptr ? &keeper_.model()->codes() : nullptr;
  }

 private:
  SegmentKeeper& keeper_;
  QPushButton* suggest_ = makeButton(tr("Where next?"), "whereNext", ButtonRole::Quiet);
};

}  // namespace

Activity::Offer SegmentActivity::offer() {
  return {
      .task = nameOf(TaskKind::Segment),
      .title = tr("Segment images"),
      .summary = tr("Paint a stroke on each kind of region, and have every pixel labelled as you go. It needs images; "
                    "masks or polygons are welcome."),
      .takesImages = true,
      .samples = {{tr("Sample"), "segmentSample", [this] { session_.openSample(); }}}};
}

Activity::Views SegmentActivity::makeViews() {
  auto* page = new SegmentPage(session_, keeper_);
  std::vector<QAction*> actions = makeActions(guarded(page));
  const auto noteOn = [this](int image) {
    const lbpw::Sample& sample = session_.samples()[image];
    const std::size_t strokes = session_.painting().strokesOn(sample.path).size();
    return strokes > 0 ? countText(strokes, tr("stroke"), tr("strokes")) : QString();
  };
  auto* sidebar = new PaintSidebar(session_, new ClassList(session_, *page), actions, noteOn);
  actions.push_back(makeAction(tr("&Learn again"), "learnAgain", {}, [this] { keeper_.learn(); }));
  actions.back()->setShortcut(tr("Ctrl+R"));
  connect(&session_, &PaintSession::replaced, page, [this, page] { showPage(page); });
  return {{{tr("Paint"), page, tr("Label regions, and watch the rest follow")},
           {tr("Areas"), guarded(new AreasPage(session_, keeper_)), tr("Each class's share of each image")},
           {tr("Compare"), guarded(new SelectorsPage(session_)), tr("The selectors on the same strokes")}},
          sidebar,
          actions};
}

std::vector<QAction*> SegmentActivity::makeActions(QWidget* view) {
  const auto named = [this] { return keeper_.model()->withLegend(session_.painting().legend); };
  QAction* maps =
      makeAction(tr("Export &maps…"), "exportMaps", tr("A label image for every image, and their area shares"),
                 [=, this] { exportMaps(named(), view); });
  QAction* model = makeAction(tr("Save m&odel…"), "savePixelModel", tr("For other images, here or with lbpw predict"),
                              [=, this] { saveModel(named(), view); });
  QAction* strokes = makeAction(tr("Export &strokes…"), "exportStrokes", tr("As label images in which 0 is unlabelled"),
                                [=, this] { exportStrokes(view); });
  const auto enable = [=, this] {
    maps->setEnabled(keeper_.settled() && session_.data() != nullptr);
    model->setEnabled(keeper_.settled());
    strokes->setEnabled(session_.data() != nullptr && !session_.painting().strokes.empty());
  };
  connect(&keeper_, &SegmentKeeper::modelChanged, this, enable);
  enable();
  return {maps, model, strokes};
}

void SegmentActivity::exportStrokes(QWidget* view) {
  const std::filesystem::path folder = askForOutputFolder(view, tr("Export strokes"));
  if (folder.empty() || session_.data() == nullptr) return;
  const std::vector<std::filesystem::path> files = scribbleFiles(*session_.data(), session_.painting(), folder);
  if (!confirmReplacing(view, files)) return;
  const auto write = [data = *session_.data(), painting = session_.painting(), folder, files,
                      check = outputCheckFor(view)](const Job& job) {
    std::ranges::for_each(files, check);
    writeScribbles(data, painting, folder, job);
  };
  session_.jobs().start(tr("Exporting strokes"), Lane::Queued, this, write);
}

}  // namespace lbpw::ui
