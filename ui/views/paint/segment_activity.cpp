#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/painted_results.hpp"
#include "core/tasks/pixel_task.hpp"
#include "ui/controllers/live_segmenter.hpp"
#include "ui/figures/plots/segment_figures.hpp"
#include "ui/figures/plots/size_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/paint/class_list.hpp"
#include "ui/views/paint/objects_page.hpp"
#include "ui/views/paint/orthogonal_views.hpp"
#include "ui/views/paint/paint_sidebar.hpp"
#include "ui/views/structures/lab_view.hpp"

namespace lbpw::ui {
namespace {

class SegmentPage : public PaintPage {
 public:
  SegmentPage(PaintSession& session, LiveSegmenter& live)
      : PaintPage(session, {tr("Prediction"), tr("Outlines"), tr("Uncertainty")}, 0), live_(live) {
    follow({&live});
    connect(canvas_, &PaintCanvas::stroked, this, [this] { live_.setFocus(canvas_->middlePixel()); });
    setBesideStacks(cuts_);
    follow(cuts_, &OrthogonalViews::placeChanged);
    connect(canvas_, &PaintCanvas::picked, cuts_, &OrthogonalViews::setPlace);
    connect(canvas_, &PaintCanvas::stroked, cuts_,
            [this](const Stroke& stroke) { cuts_->setPlace(stroke.points.back()); });
    footer_->addWidget(suggest_);
    suggest_->setToolTip(tr("Go to the widest stretch of doubt (N)"));
    connect(suggest_, &QPushButton::clicked, this, [this] {
      if (const std::optional<cv::Point> doubt = live_.doubt()) canvas_->reveal(*doubt);
    });
    addKey("N", [this] { suggest_->click(); });
  }

 protected:
  void refresh() override {
    PaintPage::refresh();
    suggest_->setEnabled(live_.doubt() && session_.learns());
    if (const auto now = overlay(); std::exchange(overlay_, now) != now) cuts_->invalidate();
  }

  void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const override {
    drawMap(view, area, live_.map(), way, opacity);
  }

  void drawMap(cv::Mat& view, cv::Rect area, const Segmentation& map, int way, double opacity) const {
    const ClassLegend& legend = session_.painting().legend;
    if (way == 0) tintLabels(view, area, map.labels, legend, opacity);
    if (way == 1) outlineLabels(view, area, map.labels, legend, std::min(1.0, 2.5 * opacity));
    if (way == 2) tintHeat(view, area, map.certainty, 255, 0, std::min(1.0, 2 * opacity));
  }

  std::vector<PaintCanvas::Marker> markers() const override {
    const std::optional<cv::Point>& doubt = live_.doubt();
    std::vector<PaintCanvas::Marker> all;
    if (doubt && session_.learns()) all.push_back({*doubt, 20, tr("A stroke here helps most")});
    if (!session_.shown().stack) return all;
    // Ticks at the edges show where the two cuts run, and hide nothing.
    const cv::Point last = cv::Point(session_.shown().picture.size()) - cv::Point(1, 1);
    const cv::Point place = cuts_->place();
    const int tick = std::max(2, std::min(last.x, last.y) / 25);
    for (const int x : {0, last.x - tick}) all.push_back({.outline = {{x, place.y}, {x + tick, place.y}}});
    for (const int y : {0, last.y - tick}) all.push_back({.outline = {{place.x, y}, {place.x, y + tick}}});
    return all;
  }

  QString status() const override {
    const Segmenter* model = live_.model();
    if (!live_.obstacle().isEmpty() && (model != nullptr || !session_.painting().strokes.empty()))
      return live_.obstacle();
    if (model == nullptr)
      return live_.working() ? tr("Learning…") : tr("Paint a stroke for each of at least two classes.");
    const QString steps = qt(model->description());
    if (live_.settled()) return tr("This model uses %1.").arg(steps);
    return (live_.working() ? tr("A draft from %1. Refining…") : tr("A draft from %1. Stopped; Ctrl+R goes on."))
        .arg(steps);
  }

 private:
  LiveSegmenter& live_;
  QPushButton* suggest_ = makeButton(tr("Where next?"), "whereNext", ButtonRole::Quiet);
  std::pair<int, double> overlay_;
  OrthogonalViews* cuts_ =
      new OrthogonalViews(session_, live_, [this](cv::Mat& view, cv::Rect area, const cv::Mat& labels) {
        drawMap(view, area, {labels}, overlay().first, overlay().second);
      });
};

/// Each class's share of each image, and the image on show with its map.
class AreasPage : public LiveView {
 public:
  AreasPage(PaintSession& session, LiveSegmenter& live)
      : session_(session), live_(live), shares_(session.bench().jobs, Lane::Background) {
    auto* card = new Card(tr("Shares of the classes"));
    card->addControl(export_);
    card->body()->addWidget(gate_, 1);
    card->addControl(probabilities_);
    probabilities_->setToolTip(tr("A float TIFF for each image, with a band for each class"));
    connect(probabilities_, &QPushButton::clicked, this, &AreasPage::exportProbabilities);
    setLayout(column({{card, 2}, {row({{map_, 1}, {overTime_, 1}}), 3}}));
    connect(export_, &QPushButton::clicked, this, [this] {
      saveAs(this, tr("Export area shares"), "area-shares", {"CSV (*.csv)"},
             [text = predictionsCsv(*session_.bench().models.any(), *shares_.latest())](const auto& file, const Job&) {
               writeAtomically(file, text);
             });
    });
    connect(&session, &PaintSession::trainingDataChanged, this, [this] { shares_.forget(); });
    follow(&session, &PaintSession::displayChanged);
    follow(&shares_, &JobSlot::ended);
    follow({&live, &session.bench().workspace.painting});
  }

 private:
  void exportProbabilities() {
    const PixelRequest request{.probabilities = askForOutputFolder(this, tr("Export probabilities"))};
    const std::shared_ptr<const AnyModel> model = session_.bench().models.any();
    if (request.probabilities.empty() || !model) return;
    const Dataset images{.samples = session_.samples()};
    saveFiles(this, tr("Export probabilities"), mapFilesOf(*model, images, request).probabilities, OutputKind::Map,
              [=](const Job& job) {
                RunFiles run(Overwrite::Yes);
                planMaps(*model, images, request, run);
                const Predictions found = predictAll(*model, images, job, request);
                if (!found.skipped.empty()) throw Error("Some images have no map." + skippedNote(found.skipped));
              });
  }

  void refresh() override {
    probabilities_->setEnabled(live_.settled() && session_.data());
    const PaintSession::Shown& image = session_.shown();
    const ClassLegend& legend = session_.painting().legend;
    live_.map().labels.empty() || image.image < 0
        ? map_->showEmpty(tr("The image on show appears here with its map."))
        : map_->showFigure(figures::segmentationFigure(image.picture, live_.map().labels, legend,
                                                       session_.samples()[image.image].path.filename().string(),
                                                       session_.pixelSize()));
    export_->setEnabled(false);
    overTime_->setVisible(image.geometry().times > 1);
    if (!live_.settled() || !session_.data()) {
      overTime_->showEmpty(tr("Each class's share over time appears here."));
      return gate_->say(live_.working() ? tr("Learning…") : tr("Paint two classes to see their shares of each image."));
    }
    const ModelKeeper& models = session_.bench().models;
    const Predictions* found = shares_.get({models.version()}, tr("Measuring areas"),
                                           [model = models.any(), images = Dataset{.samples = session_.samples()}](
                                               const Job& job) { return predictAll(*model, images, job); });
    if (!found) {
      overTime_->showEmpty(tr("Segmenting every frame…"));
      return gate_->say(shares_.problem().isEmpty() ? tr("Segmenting every image…") : shares_.problem(),
                        retryOf(shares_));
    }
    for (const Prediction& one : found->predictions) {
      if (image.image >= 0 && one.path == session_.samples()[image.image].path && !one.areasOverTime.empty())
        overTime_->showFigure(figures::sharesOverTimeFigures({&one, 1}, legend).front());
    }
    const std::vector<Prediction> points = timePointsOf(found->predictions);
    rows_.show(QStringList(session_.holdsVolumes() ? tr("Volume") : tr("Image")) + qt(legend.names()), points.size(),
               [points](int row, int column) -> TableCell {
                 const Prediction& point = points[row];
                 const QString time = point.frames ? tr(", time %1").arg(point.frames->first + 1) : QString();
                 if (column == 0) return {shown(point.path.filename()) + time, {}, shown(point.path)};
                 const double share = areaShares(point.areas).at(column - 1);
                 return {percentText(share), share};
               });
    table_->resizeColumnsToContents();
    gate_->open();
    export_->setEnabled(true);
  }

  PaintSession& session_;
  LiveSegmenter& live_;
  Awaited<Predictions, int> shares_;
  TextTableModel rows_;
  QTableView* table_ = makeTable("areaShares", &rows_);
  Gate* gate_ = new Gate(table_);
  QPushButton* export_ = makeButton(tr("Export…"), "exportShares", ButtonRole::Quiet);
  QPushButton* probabilities_ = makeButton(tr("Export probabilities…"), "exportProbabilities", ButtonRole::Quiet);
  FigurePanel* map_ = new FigurePanel("segmentation");
  FigurePanel* overTime_ = new FigurePanel("sharesOverTime");
};

void exportStrokes(const PaintSession& session, QWidget* view) {
  const std::filesystem::path folder = askForOutputFolder(view, QObject::tr("Export strokes"));
  if (folder.empty() || !session.data()) return;
  const std::filesystem::path root = session.bench().workspace.settings().data.path;
  saveFiles(view, QObject::tr("Export strokes"), scribbleFiles(*session.data(), session.painting(), root, folder),
            OutputKind::Labels, [=, data = *session.data(), painting = session.painting()](const Job& job) {
              writeScribbles(data, painting, root, folder, job);
            });
}

Activity::Views segmentingViews(Workbench& bench, FileCommands& files, QObject* owner) {
  auto* session = new PaintSession(bench, TaskKind::Segment, owner);
  auto* live = new LiveSegmenter(*session);
  auto* page = new SegmentPage(*session, *live);
  QAction* strokes =
      makeAction(owner, QObject::tr("Export &strokes…"), "exportStrokes", {},
                 QObject::tr("As label images in which 0 is unlabelled"), [=] { exportStrokes(*session, page); });
  QObject::connect(live, &Part::changed, strokes, [=] {
    const auto teaches = [](const Sample& sample) { return sample.pixelLabels && sample.role != Role::Test; };
    strokes->setEnabled(session->data() && session->learns() &&
                        (!session->painting().strokes.empty() || std::ranges::any_of(session->samples(), teaches)));
  });
  const auto noteOn = [session](int image) {
    const std::size_t count = session->painting().strokesOn(session->samples()[image].path).size();
    if (count > 0) return countText(count, QObject::tr("stroke"), QObject::tr("strokes"));
    const Sample& sample = session->samples()[image];
    return sample.role == Role::Test && sample.pixelLabels ? QObject::tr("test") : QString();
  };
  auto* sidebar = new PaintSidebar(
      *session, files, {makeClassList(*session, *page), strokes, noteOn, [live] { return live->settled(); }, live});
  Activity::Views views = sidebar->viewsWith(
      {{QObject::tr("Paint"), page, QObject::tr("Label regions, and watch the rest follow")},
       {QObject::tr("Areas"), new AreasPage(*session, *live), QObject::tr("Each class's share of each image")},
       {QObject::tr("Objects"), objectsPage(*session, *live), QObject::tr("Each object's size and shape"),
        "measurements.md"}});
  views.actions.push_back(
      makeAction(owner, QObject::tr("&Learn again"), "learnAgain", "Ctrl+R", {}, [live] { live->learn(); }));
  return views;
}

}  // namespace

Activity segmentActivity() {
  return {TaskKind::Segment, QObject::tr("Segment images"),
          QObject::tr("Paint a stroke on each kind of region, and have every pixel labelled as you go. It needs "
                      "images; masks or polygons are welcome."),
          segmentingViews, "segmentation.md"};
}

}  // namespace lbpw::ui
