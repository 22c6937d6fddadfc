#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/painted_results.hpp"
#include "core/tasks/pixel_task.hpp"
#include "ui/controllers/live_segmenter.hpp"
#include "ui/figures/plots/segment_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/paint/class_list.hpp"
#include "ui/views/paint/objects_page.hpp"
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
    suggest_->setEnabled(!markers().empty());
  }

  void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const override {
    const Segmentation& map = live_.map();
    const ClassLegend& legend = session_.painting().legend;
    if (way == 0) tintLabels(view, area, map.labels, legend, opacity);
    if (way == 1) outlineLabels(view, area, map.labels, legend, std::min(1.0, 2.5 * opacity));
    if (way == 2) tintHeat(view, area, map.certainty, 255, 0, std::min(1.0, 2 * opacity));
  }

  std::vector<PaintCanvas::Marker> markers() const override {
    const std::optional<cv::Point>& doubt = live_.doubt();
    if (!doubt || !session_.learns()) return {};
    return {{*doubt, 20, tr("A stroke here helps most")}};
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
};

/// Each class's share of each image, and the image on show with its map.
class AreasPage : public LiveView {
 public:
  AreasPage(PaintSession& session, LiveSegmenter& live)
      : session_(session), live_(live), shares_(session.bench().jobs, Lane::Background) {
    auto* card = new Card(tr("Shares of the area"));
    card->addControl(export_);
    card->body()->addWidget(gate_, 1);
    card->addControl(probabilities_);
    probabilities_->setToolTip(tr("A float TIFF for each image, with a band for each class"));
    connect(probabilities_, &QPushButton::clicked, this, &AreasPage::exportProbabilities);
    setLayout(column({{card, 2}, {map_, 3}}));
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
                                                       session_.samples()[image.image].path.filename(),
                                                       session_.pixelSize()));
    export_->setEnabled(false);
    if (!live_.settled() || !session_.data())
      return gate_->say(live_.working() ? tr("Learning…") : tr("Paint two classes to see their shares of each image."));
    const ModelKeeper& models = session_.bench().models;
    const Predictions* found = shares_.get({models.version()}, tr("Measuring areas"),
                                           [model = models.any(), images = Dataset{.samples = session_.samples()}](
                                               const Job& job) { return predictAll(*model, images, job); });
    if (!found)
      return gate_->say(shares_.problem().isEmpty() ? tr("Segmenting every image…") : shares_.problem(),
                        retryOf(shares_));
    rows_.show(QStringList(tr("Image")) + qt(legend.names()), found->predictions.size(),
               [all = found->predictions](int row, int column) -> TableCell {
                 if (column == 0) return {shown(all[row].path.filename()), {}, shown(all[row].path)};
                 const double share = areaShares(all[row].areas).at(column - 1);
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
  QObject::connect(live, &Part::changed, strokes,
                   [=] { strokes->setEnabled(session->data() && !session->painting().strokes.empty()); });
  const auto noteOn = [session](int image) {
    const std::size_t count = session->painting().strokesOn(session->samples()[image].path).size();
    return count > 0 ? countText(count, QObject::tr("stroke"), QObject::tr("strokes")) : QString();
  };
  auto* sidebar = new PaintSidebar(
      *session, files, {makeClassList(*session, *page), strokes, noteOn, [live] { return live->settled(); }, live});
  Activity::Views views = sidebar->viewsWith(
      {{QObject::tr("Paint"), page, QObject::tr("Label regions, and watch the rest follow")},
       {QObject::tr("Areas"), new AreasPage(*session, *live), QObject::tr("Each class's share of each image")},
       {QObject::tr("Objects"), objectsPage(*session, *live), QObject::tr("Each object's size and shape")}});
  views.actions.push_back(
      makeAction(owner, QObject::tr("&Learn again"), "learnAgain", "Ctrl+R", {}, [live] { live->learn(); }));
  return views;
}

}  // namespace

Activity segmentActivity() {
  return {TaskKind::Segment, QObject::tr("Segment images"),
          QObject::tr("Paint a stroke on each kind of region, and have every pixel labelled as you go. It needs "
                      "images; masks or polygons are welcome."),
          segmentingViews};
}

}  // namespace lbpw::ui
