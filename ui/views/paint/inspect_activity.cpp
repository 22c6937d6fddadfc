#include "ui/views/paint/inspect_activity.hpp"

#include <QAction>
#include <QFileDialog>

#include "core/base/number_text.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/models/text.hpp"
#include "ui/views/paint/inspect_results.hpp"
#include "ui/views/paint/paint_page.hpp"
#include "ui/views/paint/paint_sidebar.hpp"

namespace lbpw::ui {
namespace {

class InspectPage : public PaintPage {
 public:
  InspectPage(PaintSession& session, InspectKeeper& keeper)
      : PaintPage(session, {tr("Heat map"), tr("Outlines")}, kDefectPixel), keeper_(keeper) {
    follow(&keeper, &InspectKeeper::modelChanged, &InspectKeeper::mapChanged);
  }

 protected:
  void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const override {
    if (way != 0 || keeper_.model() == nullptr) return;
    const double threshold = std::max(1.0, keeper_.model()->threshold());
    tintHeat(view, area, keeper_.inspection().map, 0.4 * threshold, 1.6 * threshold, std::min(1.0, 1.4 * opacity));
  }

  std::vector<PaintCanvas::Marker> markers() const override {
    constexpr std::size_t kMostNamed = 20;
    std::vector<PaintCanvas::Marker> found;
    for (const Defect& defect : keeper_.defects()) {
      found.push_back({{defect.box.x + defect.box.width / 2, defect.box.br().y - 1},
                       0,
                       found.size() < kMostNamed ? tr("%1 px").arg(defect.area) : QString(),
                       defect.outline});
    }
    return found;
  }

  QString status() const override {
    const Inspector* model = keeper_.model();
    if (keeper_.training()) return tr("Learning the good surface…");
    if (model == nullptr) return tr("Press Train. If you have real defects, paint them first: a few help.");
    if (keeper_.inspection().map.empty()) return keeper_.obstacle().isEmpty() ? tr("Inspecting…") : keeper_.obstacle();
    const double score = keeper_.inspection().score;
    const QString numbers =
        tr("score %1, threshold %2.").arg(qt(fixedText(score, 2)), qt(fixedText(model->threshold(), 2)));
    QString words = tr("Good: %1").arg(numbers);
    if (model->isDefective(score)) {
      words = tr("Defective: %1 %2 of %3 in all.")
                  .arg(numbers, countText(keeper_.defects().size(), tr("defect"), tr("defects")),
                       countText(defectArea(keeper_.defects()), tr("pixel"), tr("pixels")));
    }
    return keeper_.stale() ? words + tr(" Train again to use your changes.") : words;
  }

  const TextureCodes* codes() const override {
    return keeper_.model() != nullptr ? &keeper_.model()->codes() : nullptr;
  }

 private:
  InspectKeeper& keeper_;
};

}  // namespace

InspectActivity::InspectActivity(Workbench& bench)
    : PixelActivity(bench, TaskKind::Inspect), thumbnails_(bench.thumbnails) {}

Activity::Offer InspectActivity::offer() {
  return {.task = nameOf(TaskKind::Inspect),
          .title = tr("Inspect surfaces"),
          .summary = tr("Find and outline defects, having seen only good parts. It needs a folder of good images, or "
                        "MVTec's layout."),
          .takesImages = true,
          .samples = {{tr("Sample"), "inspectSample", [this] { session_.openSample(); }}}};
}

Activity::Views InspectActivity::makeViews() {
  auto* page = new InspectPage(session_, keeper_);
  auto* results = new InspectResults(session_, keeper_, thumbnails_, [this, page](int image) {
    session_.choose(image);
    showPage(page);
  });
  const std::vector<QAction*> actions = makeActions(guarded(page));
  auto* sidebar = new PaintSidebar(session_, makeSettings(), actions, [this](int image) { return noteOn(image); });
  connect(&keeper_, &InspectKeeper::modelChanged, sidebar, &LiveView::invalidate);
  connect(&session_, &PaintSession::replaced, page, [this, page] { showPage(page); });
  return {{{tr("Inspect"), page, tr("Each image's verdict and defects")},
           {tr("Results"), guarded(results), tr("Scores, the threshold, and what went wrong")}},
          sidebar,
          actions};
}

QString InspectActivity::noteOn(int image) const {
  const lbpw::Sample& sample = session_.samples()[image];
  if (!session_.painting().strokesOn(sample.path).empty()) return tr("painted");
  const std::optional<double> score = keeper_.scoreOf(image);
  if (!score || keeper_.model() == nullptr) return sample.role == Role::Test ? tr("to inspect") : tr("to learn from");
  return (keeper_.model()->isDefective(*score) ? tr("defective, %1") : tr("good, %1")).arg(qt(fixedText(*score, 1)));
}

QWidget* InspectActivity::makeSettings() {
  QDoubleSpinBox* rate = makeRealSpinBox("falseAlarms", 0.01, 50);
  rate->setDecimals(2);
  rate->setSuffix(" %");
  rate->setToolTip(tr("The share of good images that may be called defective"));
  QPushButton* region = makeButton({}, "region", ButtonRole::Quiet);
  region->setToolTip(tr("A mask that is bright where the images are inspected"));
  QLabel* note = makeParagraph({}, TextRole::Muted);
  QWidget* regionRow = widgetOf(row({makeLabel(tr("Region")), nullptr, region}));

  connect(rate, &QDoubleSpinBox::valueChanged, this, [this](double percent) {
    const auto change = [&](Painting& painting) {
      painting.falseAlarmRate = percent / 100;
      painting.threshold.reset();
    };
    session_.edit(tr("Set the threshold"), change, InspectResults::kThresholdEdit);
  });
  connect(region, &QPushButton::clicked, this, [this, region] {
    const QString file = session_.painting().region.empty()
                             ? QFileDialog::getOpenFileName(region, tr("Choose a region mask"))
                             : QString();
    session_.edit(tr("Set the region"), [&](Painting& painting) { painting.region = pathOf(file); });
  });
  const auto load = [=, this] {
    const Painting& painting = session_.painting();
    const Inspector* model = keeper_.model();
    setQuietly(rate, 100 * (model != nullptr ? model->falseAlarmRate() : painting.falseAlarmRate));
    region->setText(painting.region.empty() ? tr("Choose a mask…") : tr("Drop the mask"));
    regionRow->setHidden(session_.storedModel().has_value());
    note->setText(model != nullptr ? sentencesText(model->warnings()) : QString());
    note->setHidden(note->text().isEmpty());
  };
  QWidget* settings =
      widgetOf(column({widgetOf(row({makeLabel(tr("False alarms")), nullptr, rate})), note, regionRow}));
  settings->layout()->setSpacing(6);
  connect(&keeper_, &InspectKeeper::modelChanged, settings, load);
  load();
  return settings;
}

std::vector<QAction*> InspectActivity::makeActions(QWidget* view) {
  QAction* train =
      makeAction(tr("&Train"), "trainInspector", tr("Learn the good images, and inspect the others (Ctrl+R)"),
                 [this] { keeper_.train(); });
  train->setShortcut(tr("Ctrl+R"));
  QAction* maps =
      makeAction(tr("Export &maps…"), "exportMaps", tr("Every image's scores as a float TIFF, and a table of verdicts"),
                 [=, this] { exportMaps(*keeper_.model(), view); });
  QAction* model =
      makeAction(tr("Save m&odel…"), "savePixelModel", tr("With its threshold, for use here or with lbpw predict"),
                 [=, this] { saveModel(*keeper_.model(), view); });
  const auto enable = [=, this] {
    train->setEnabled(session_.data() != nullptr && !session_.storedModel() && !keeper_.training());
    maps->setEnabled(keeper_.model() != nullptr && session_.data() != nullptr);
    model->setEnabled(keeper_.model() != nullptr);
  };
  connect(&keeper_, &InspectKeeper::modelChanged, this, enable);
  enable();
  return {train, maps, model};
}

}  // namespace lbpw::ui
