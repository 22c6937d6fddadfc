#include "ui/views/structures/rbm_page.hpp"

#include <QGridLayout>
#include <QKeyEvent>
#include <algorithm>

#include "core/descriptor/method.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {
namespace {

struct TracedPixel {
  Picture picture;
  cv::Point pixel;
  figures::Figure ellipses;
  figures::Figure steps;
  QString problem;
};

TracedPixel followPixel(const Picture& picture, std::optional<cv::Point> pixel, const RbmSummary& rbm) {
  const Shape shape = picture.shape();
  if (std::min(shape.width, shape.height) <= 2 * samplingMargin(rbm.sampling)) {
    return {.picture = picture, .problem = QObject::tr("This sample is too small for the ellipses. Step to another.")};
  }
  const PixelTrace trace = tracePixel(picture, pixel.value_or(cv::Point(shape.width / 2, shape.height / 2)), rbm);
  cv::Mat grey;
  picture.frames.front().convertTo(grey, CV_8U, 1 / picture.step, -picture.black / picture.step);
  return {picture, trace.pixel, figures::ellipsesFigure(grey, trace.pixel, rbm.sampling),
          figures::pixelTraceFigure(trace, rbm.sampling)};
}

/// With the parameters that RBM-LBP has among the compared methods, if it is there.
std::optional<RbmSummary> fitRbm(const Experiment& settings, const Corpus& corpus, const Job& job) {
  const auto compared = std::ranges::find(settings.methods, "rbm-lbp", &MethodSpec::name);
  const ResolvedMethod rbm =
      resolve(compared == settings.methods.end() ? MethodSpec{"rbm-lbp"} : *compared, settings.shared, corpus.kind());
  const Corpus usable = corpus.atLeast(rbm.needs.leastShape);
  return rbm.method->fit(rbm.arguments, {usable, usable.learnableSamples(), settings.seed}, job)
      .descriptor->learned()
      .rbm;
}

}  // namespace

RbmPage::RbmPage(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), training_(jobs, Lane::Queued), tracing_(jobs, Lane::Instant) {
  setObjectName("rbmPage");
  QHBoxLayout* controls = row({new SampleStepper(workspace, QBoxLayout::LeftToRight), sources_, train_});
  controls->setStretch(0, 1);
  auto* panels = new QGridLayout;
  panels->setSpacing(kGap);
  panels->addWidget(ellipses_, 0, 0);
  panels->addWidget(steps_, 0, 1);
  panels->addWidget(curve_, 1, 0);
  panels->addWidget(weights_, 1, 1);
  panels->setRowStretch(0, 4);
  panels->setRowStretch(1, 5);
  panels->setColumnStretch(0, 3);
  panels->setColumnStretch(1, 5);
  content()->addLayout(controls);
  content()->addLayout(panels, 1);
  ellipses_->view()->setClickable(true);
  sources_->setAccessibleName(tr("RBM to show"));

  connect(ellipses_->view(), &figures::FigureWidget::partClicked, this, [this](const figures::Part& part) {
    choosePixel({part.pixel.x(), part.pixel.y()});
  });
  connect(train_, &QPushButton::clicked, this, &RbmPage::train);
  connect(sources_, &QComboBox::textActivated, this, [this](const QString& source) {
    chosenSource_ = source;
    invalidate();
  });
  connect(&tracing_, &JobSlot::failed, this, [this](const QString& reason) {
    for (FigurePanel* panel : {ellipses_, steps_}) panel->showEmpty(reason);
  });
  connect(&workspace, &Workspace::replaced, this, [this] {
    training_.cancel();
    trained_.reset();
    pixel_.reset();
  });
  for (const auto change : {&Workspace::corpusChanged, &Workspace::sampleChanged}) {
    connect(&workspace, change, this, [this] {
      tracing_.cancel();
      picture_.reset();
    });
  }
  follow(&workspace, &Workspace::corpusChanged, &Workspace::sampleChanged, &Workspace::runsChanged);
  follow(&training_, &JobSlot::ended);
}

RbmPage::Rbm RbmPage::chooseRbm() {
  QStringList names;
  std::vector<Rbm> rbms;
  for (const Run& run : workspace_.runs()) {
    for (const MethodResult& method : run.result->methods) {
      if (method.trials.empty()) continue;
      if (const std::optional<RbmSummary>& rbm = method.trials.front().learned.rbm) {
        names << tr("Run %1: %2").arg(run.id).arg(qt(method.title));
        rbms.emplace_back(run.result, &*rbm);
      }
    }
  }
  if (trained_) {
    names << tr("Trained here");
    rbms.push_back(trained_);
  }
  const int chosen = int(names.contains(chosenSource_) ? names.indexOf(chosenSource_) : names.size() - 1);
  setItems(sources_, names, chosen);
  return rbms.empty() ? nullptr : rbms[chosen];
}

void RbmPage::fill() {
  const Corpus* corpus = workspace_.corpus();
  if (!corpus) return explain(tr("Open a dataset of images to see RBM-LBP at work."));
  if (corpus->kind() == MediaKind::Clip)
    return explain(tr("RBM-LBP describes still images. Open a dataset of images to see it at work."));
  const Rbm rbm = chooseRbm();
  if (!rbm && training_.busy()) return explain(tr("Training the RBM…"));
  if (!rbm) {
    return explain(tr("RBM-LBP samples ellipses around each pixel and lets a restricted Boltzmann machine encode their "
                      "patterns, so that turning the image changes little."),
                   {tr("Train on this dataset"), [this] { train(); }});
  }
  train_->setEnabled(!training_.busy());
  if (std::exchange(shown_, rbm) != rbm) {
    curve_->showFigure(figures::rbmTrainingFigure(*rbm));
    weights_->showFigure(figures::rbmWeightsFigure(*rbm));
  }
  trace(*corpus);
}

void RbmPage::train() {
  if (!workspace_.corpus()) return;
  training_.run(
      tr("Training the RBM"),
      [settings = workspace_.settings(), corpus = *workspace_.corpus()](const Job& job) {
        return fitRbm(settings, corpus, job);
      },
      [this](const std::optional<RbmSummary>& rbm) {
        if (rbm) trained_ = std::make_shared<const RbmSummary>(*rbm);
        chosenSource_.clear();
      });
  invalidate();
}

void RbmPage::trace(const Corpus& corpus) {
  tracing_.run(
      tr("Following a pixel"),
      [corpus, sample = workspace_.sample(), picture = picture_, pixel = pixel_, rbm = shown_](const Job& job) {
        return followPixel(
            picture ? *picture : corpus.media(sample, corpus.whiteLevel(corpus.learnableSamples()), job).still(), pixel,
            *rbm);
      },
      [this, asked = pixel_](const TracedPixel& traced) {
        picture_ = traced.picture;
        if (!traced.problem.isEmpty()) {
          for (FigurePanel* panel : {ellipses_, steps_}) panel->showEmpty(traced.problem);
          return;
        }
        if (pixel_ == asked) pixel_ = traced.pixel;
        ellipses_->showFigure(traced.ellipses);
        steps_->showFigure(traced.steps);
      });
}

void RbmPage::choosePixel(cv::Point pixel) {
  pixel_ = pixel;
  invalidate();
}

void RbmPage::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const cv::Point step(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                       int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
  if (!pixel_ || step == cv::Point()) return GatedView::keyPressEvent(event);
  choosePixel(*pixel_ + step);
}

}  // namespace lbpw::ui
