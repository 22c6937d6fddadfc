#include <QFileDialog>

#include "core/analysis/drift.hpp"
#include "ui/figures/plots/model_figures.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {
namespace {

struct Scanned {
  figures::Figure figure;
  std::vector<std::string> notes;
  std::optional<ClassMap> map;
};

Scanned scannedVideo(const Model& model, const std::filesystem::path& file, const TimelineSettings& settings,
                     const Job& job) {
  const Timeline timeline = timelineOf(model, file, settings, job);
  Scanned scanned{figures::timelineFigure(timeline), timeline.found.warnings};
  const Drift drift = driftOf(model, timeline.found.predictions).value_or(Drift{});
  if (!drift.sentence.empty()) scanned.notes.push_back(drift.sentence);
  return scanned;
}

class ScanView : public LiveView {
 public:
  explicit ScanView(Workbench& bench) : bench_(bench), slot_(bench.jobs, Lane::Queued) {
    window_->setSpecialValueText(tr("As in training"));
    stride_->setSpecialValueText(tr("Half a window"));
    for (QSpinBox* length : {window_, stride_}) {
      length->setMinimumWidth(fontMetrics().horizontalAdvance(length->specialValueText()) + 44);
      connect(length, &QSpinBox::valueChanged, this, &LiveView::invalidate);
    }
    setUnits(false);
    QPushButton* choose = makeButton(tr("Choose file…"), "mapImage", [this] { askForFile(); });
    save_->setToolTip(
        tr("An image of the same size whose values are the classes' numbers. A TIFF keeps the place on Earth."));
    QHBoxLayout* bar =
        wrappingRow({choose, makeLabel(tr("Window")), window_, makeLabel(tr("Step")), stride_, nullptr, save_});
    setLayout(column({bar, note_, {panel_, 1}}));
    connect(&slot_, &JobSlot::failed, this, [this](const QString& reason) {
      panel_->showEmpty(reason, {tr("Try again"), [this] { invalidate(); }});
    });
    follow(&bench.models, &ModelKeeper::replaced);
  }

  void setFile(std::filesystem::path file) {
    file_ = bench_.viewed.emplace_back(std::move(file));
    invalidate();
  }

 private:
  void refresh() override {
    slot_.cancel();
    map_.reset();
    save_->setEnabled(false);
    note_->hide();
    if (!bench_.models.model()) return;
    if (file_.empty()) {
      return panel_->showEmpty(bench_.models.model()->kind() == MediaKind::Clip
                                   ? tr("Drop a long video here to see which class it shows when.")
                                   : tr("Drop a large image here to see which class each part of it belongs to, or a "
                                        "video to have each frame labelled."),
                               {tr("Choose file…"), [this] { askForFile(); }});
    }
    panel_->showEmpty(tr("Classifying window by window…"));
    slot_.run(
        tr("Reading"), [file = file_](const Job& /*job*/) { return hasSeveralFrames(file); },
        [this](bool video) {
          setUnits(video);
          // Once this job is over, as the slot holds only one.
          QMetaObject::invokeMethod(this, &ScanView::scan, Qt::QueuedConnection);
        });
  }

  void askForFile() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Large image or video"), shown(file_.parent_path()));
    if (!file.isEmpty()) setFile(pathOf(file));
  }

  void setUnits(bool video) {
    for (QSpinBox* length : {window_, stride_}) {
      if (video != video_) setQuietly(length, 0);
      length->setSuffix(video ? tr(" frames") : tr(" pixels"));
      length->setSingleStep(video ? 1 : 16);
    }
    video_ = video;
  }

  void scan() {
    if (!bench_.models.model()) return;
    const Model& model = *bench_.models.model();
    const auto valueOf = [](const QSpinBox* box) {
      return box->isEnabled() && box->value() > 0 ? std::optional(box->value()) : std::nullopt;
    };
    const bool byFrame = video_ && model.kind() == MediaKind::Image;
    window_->setEnabled(!byFrame);
    stride_->setSpecialValueText(byFrame ? tr("Every frame") : tr("Half a window"));
    panel_->setTitle((video_ ? tr("Timeline of %1") : tr("Class map of %1")).arg(shown(file_.filename())));
    slot_.run(
        video_ ? tr("Timeline") : tr("Class map"),
        [model, file = file_, video = video_, window = valueOf(window_), stride = valueOf(stride_)](const Job& job) {
          if (video) return scannedVideo(model, file, {window, stride}, job);
          const ClassMap map = classMap(model, file, {window, stride}, job);
          return Scanned{figures::classMapFigure(map), map.warnings, map};
        },
        [this](Scanned scanned) {
          panel_->showFigure(scanned.figure);
          map_ = std::move(scanned.map);
          save_->setEnabled(map_.has_value());
          showText(note_, sentencesText(scanned.notes));
        });
  }

  void saveLabels() {
    if (!map_) return;
    saveAs(
        this, tr("Save label image"), shown(file_.stem()) + "-labels", {"TIFF (*.tif)", "PNG (*.png)"},
        [map = *map_, source = file_](const auto& file, const Job&) { saveLabelImage(map, file, source); },
        OutputKind::Map);
  }

  Workbench& bench_;
  JobSlot slot_;
  std::filesystem::path file_;
  bool video_ = false;
  std::optional<ClassMap> map_;
  FigurePanel* panel_ = new FigurePanel("classMap", tr("Class map or timeline"));
  QSpinBox* window_ = makeSpinBox("mapWindow", 0, 10000);
  QSpinBox* stride_ = makeSpinBox("mapStride", 0, 10000);
  QPushButton* save_ = makeButton(tr("Save labels…"), "saveLabelImage", [this] { saveLabels(); });
  QLabel* note_ = makeParagraph({}, TextRole::Problem);
};

}  // namespace

DropTarget makeScanView(Workbench& bench) {
  auto* view = new ScanView(bench);
  return {view, [view](const Paths& paths) { view->setFile(paths.front()); }};
}

}  // namespace lbpw::ui
