#include <QFileDialog>
#include <algorithm>

#include "core/base/number_text.hpp"
#include "ui/models/text.hpp"
#include "ui/views/paint/line_page.hpp"
#include "ui/views/paint/paint_page.hpp"
#include "ui/views/paint/paint_sidebar.hpp"
#include "ui/views/paint/threshold_page.hpp"
#include "ui/views/widgets/parsed_line.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {
namespace {

class InspectPage : public PaintPage {
 public:
  InspectPage(PaintSession& session, LiveInspector& live)
      : PaintPage(session, {tr("Heat map"), tr("Outlines")}, kDefectPixel), live_(live) {
    markGood_->setToolTip(tr("Learn this image as a good one, so that what is outlined here raises no alarm"));
    footer_->addWidget(markGood_);
    connect(markGood_, &QPushButton::clicked, this, &InspectPage::markGood);
    follow({&live});
  }

 protected:
  void refresh() override {
    const Inspection* found = live_.inspection();
    inspection_ = found ? *found : Inspection();
    threshold_ = live_.model() ? live_.model()->threshold() : 0;
    try {
      judgement_ = found ? live_.model()->judge(*found, session_.pixelSize()) : Judgement();
    } catch (const Error& cause) {
      judgement_ = {Verdict::Invalid};
      inspection_.reason = cause.what();
    }
    markGood_->setVisible(session_.learns() && judgement_.verdict == Verdict::Defective && !live_.stale());
    PaintPage::refresh();
  }

  void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const override {
    const double scale = std::max(1.0, threshold_);
    if (way == 0) tintHeat(view, area, inspection_.map, 0.6 * scale, 1.6 * scale, std::min(1.0, 1.4 * opacity));
  }

  std::vector<PaintCanvas::Marker> markers() const override {
    constexpr std::size_t kMostNamed = 20;
    std::vector<PaintCanvas::Marker> found;
    found.reserve(judgement_.defects.size());
    for (const Defect& defect : judgement_.defects) {
      found.push_back({{defect.box.x + defect.box.width / 2, defect.box.br().y - 1},
                       0,
                       found.size() < kMostNamed ? qt(areaText(defect.area, session_.pixelSize())) : QString(),
                       defect.outline});
    }
    return found;
  }

  QString status() const override {
    if (session_.bench().models.fetching())
      return session_.learns() ? tr("Learning the good surface…") : tr("Reading…");
    if (!live_.model()) return tr("Press Train. If you have real defects, paint them first: a few help.");
    if (inspection_.map.empty()) return live_.obstacle().isEmpty() ? tr("Inspecting…") : live_.obstacle();
    const QString numbers =
        tr("score %1, threshold %2.").arg(qt(fixedText(inspection_.score, 2)), qt(fixedText(threshold_, 2)));
    QString words = tr("Good: %1").arg(numbers);
    if (judgement_.verdict == Verdict::Invalid) {
      words = tr("Invalid: %1").arg(qt(inspection_.reason));
    } else if (judgement_.verdict == Verdict::Defective) {
      words = tr("Defective: %1 %2 of %3 in all.")
                  .arg(numbers, countText(judgement_.defects.size(), tr("defect"), tr("defects")),
                       qt(areaText(defectArea(judgement_.defects), session_.pixelSize())));
    } else if (inspection_.score > threshold_) {
      words += tr(" No defect has the least area.");
    }
    return live_.stale() ? words + tr(" Train again to use your changes.") : words;
  }

 private:
  /// Replaces the image's strokes by good ones over its defects.
  void markGood() {
    const std::filesystem::path path = session_.samples().at(session_.shown().image).path;
    std::vector<Stroke> strokes;
    strokes.reserve(judgement_.defects.size());
    for (const Defect& defect : judgement_.defects)
      strokes.push_back({kGoodPixel, 3, {defect.outline.begin(), defect.outline.end()}});
    session_.edit(tr("Mark as good"), [&](Painting& painting, Experiment&) {
      painting.strokes[path] = strokes;
      painting.hashes[path] = session_.data()->hash(session_.shown().image);
    });
    live_.train();
  }

  LiveInspector& live_;
  Inspection inspection_;
  double threshold_ = 0;
  Judgement judgement_;
  QPushButton* markGood_ = makeButton(tr("This is good"), "markGood", ButtonRole::Quiet);
};

/// The share of false alarms, the least area of a defect, and the region that is inspected.
class InspectSettings : public LiveView {
 public:
  InspectSettings(PaintSession& session, LiveInspector& live) : session_(session), live_(live) {
    rate_->setDecimals(2);
    rate_->setSuffix(" %");
    rate_->setToolTip(tr("The share of good images that may be called defective"));
    least_->setToolTip(tr("Smaller defects are ignored. In pixels, or such as 0.2 mm2"));
    region_->setToolTip(tr("A mask that is bright where the images are inspected"));
    setLayout(column({widgetOf(row({makeLabel(tr("False alarms")), nullptr, rate_})), note_,
                      widgetOf(row({makeLabel(tr("Least area")), nullptr, least_})), problem_,
                      widgetOf(row({makeLabel(tr("Region")), nullptr, region_}))},
                     6));
    connect(rate_, &QDoubleSpinBox::valueChanged, this, [this](double percent) {
      const auto change = [&](Painting& painting, Experiment& settings) {
        std::get<InspectTask>(settings.task).falseAlarmRate = percent / 100;
        painting.threshold.reset();
      };
      session_.edit(tr("Set the threshold"), change, ThresholdPage::kThresholdEdit);
    });
    connect(region_, &QPushButton::clicked, this, [this] {
      const QString file =
          task().region.path.empty() ? QFileDialog::getOpenFileName(this, tr("Choose a region mask")) : QString();
      session_.edit(tr("Set the region"), [&](Painting&, Experiment& settings) {
        std::get<InspectTask>(settings.task).region = {pathOf(file)};
      });
    });
    follow({&live});
  }

 private:
  const InspectTask& task() const { return std::get<InspectTask>(session_.bench().workspace.settings().task); }

  void refresh() override {
    const Inspector* model = live_.model();
    setQuietly(rate_, 100 * (model ? model->falseAlarmRate() : task().falseAlarmRate));
    showParsed(least_, session_.painting().objects.leastArea.text());
    region_->setText(task().region.path.empty() ? tr("Choose a mask…") : tr("Drop the mask"));
    region_->parentWidget()->setVisible(session_.learns());
    showText(note_, model ? sentencesText(model->warnings()) : QString());
  }

  PaintSession& session_;
  LiveInspector& live_;
  QDoubleSpinBox* rate_ = makeRealSpinBox("falseAlarms", 0.01, 50);
  QPushButton* region_ = makeButton({}, "region", ButtonRole::Quiet);
  QLabel* note_ = makeParagraph({}, TextRole::Muted);
  QLabel* problem_ = makeParagraph({}, TextRole::Muted);
  QLineEdit* least_ = makeParsedLine("leastDefect", problem_, [this](const std::string& typed) {
    const Area area = typed.empty() ? Area() : parseArea(typed);
    session_.edit(tr("Set the least area"),
                  [&](Painting& painting, Experiment&) { painting.objects.leastArea = area; });
  });
};

QString inspectionNote(const PaintSession& session, LiveInspector& live, const Sample& sample) {
  if (!session.painting().strokesOn(sample.path).empty()) return QObject::tr("painted");
  const LiveInspector::Scores* scores = live.scores();
  if (!scores || !scores->byFile.contains(sample.path))
    return sample.role == Role::Test ? QObject::tr("to inspect") : QObject::tr("to learn from");
  const LiveInspector::FileAnswer& answer = scores->byFile.at(sample.path);
  const Verdict verdict = live.verdictOn(answer);
  return qt(verdictText(verdict) + (verdict == Verdict::Invalid ? "" : ", " + fixedText(answer.score, 1)));
}

Activity::Views inspectingViews(Workbench& bench, FileCommands& files, QObject* owner) {
  auto* session = new PaintSession(bench, TaskKind::Inspect, owner);
  auto* live = new LiveInspector(*session);
  auto* page = new InspectPage(*session, *live);
  auto* threshold = new ThresholdPage(*session, *live, [=](int image) {
    session->choose(image);
    TabbedPage::reveal(page);
  });
  QAction* train = makeAction(owner, QObject::tr("&Train"), "trainInspector", "Ctrl+R",
                              QObject::tr("Learn the good images, and inspect the others"), [live] { live->train(); });
  QObject::connect(live, &Part::changed, train, [=, &bench] {
    train->setEnabled(session->data() && session->learns() && !bench.models.fetching());
  });
  const auto noteOn = [=](int image) { return inspectionNote(*session, *live, session->samples()[image]); };
  auto* sidebar = new PaintSidebar(
      *session, files,
      {new InspectSettings(*session, *live), train, noteOn, [live] { return live->model() != nullptr; }, live});
  return sidebar->viewsWith({{QObject::tr("Inspect"), page, QObject::tr("Each image's verdict and defects")},
                             {QObject::tr("Threshold"), threshold,
                              QObject::tr("Scores, the threshold, and what went wrong"), "inspection.md#the-threshold"},
                             {QObject::tr("Line"), new LinePage(bench),
                              QObject::tr("Inspect each image that comes into a folder"), "line.md#in-the-window"}});
}

}  // namespace

Activity inspectActivity() {
  return {TaskKind::Inspect, QObject::tr("Inspect surfaces"),
          QObject::tr("Find and outline defects, having seen only good parts. It needs a folder of good images, or "
                      "MVTec's layout."),
          inspectingViews, "inspection.md"};
}

}  // namespace lbpw::ui
