#include <QKeyEvent>
#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/features/method.hpp"
#include "core/tasks/sweeps.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

class RbmPage : public GatedView {
 public:
  RbmPage(Workspace& workspace, JobQueue& jobs)
      : workspace_(workspace),
        training_(jobs, Lane::Queued),
        picture_(jobs, Lane::Instant),
        trace_(jobs, Lane::Instant) {
    setObjectName("rbmPage");
    QHBoxLayout* controls = row({sources_, train_, nullptr});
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
    appendTo(content(), {controls, {panels, 1}});
    ellipses_->view()->setClickable(true);
    sources_->setAccessibleName(tr("RBM to show"));

    connect(ellipses_->view(), &figures::FigureWidget::partClicked, this, [this](const figures::Part& part) {
      pixel_ = {part.pixel.x(), part.pixel.y()};
      invalidate();
    });
    connect(sources_, &QComboBox::textActivated, this, [this](const QString& source) {
      chosenSource_ = source;
      invalidate();
    });
    connect(&workspace, &Workspace::replaced, this, [this] {
      training_.cancel();
      trained_.reset();
      pixel_.reset();
    });
    for (const JobSlot* slot : std::initializer_list<JobSlot*>{&training_, &picture_, &trace_})
      follow(slot, &JobSlot::ended);
    follow({&workspace.runs, &workspace.cursor});
  }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    const QPoint step = figures::arrowStep(event->key());
    if (!pixel_ || step.isNull()) return GatedView::keyPressEvent(event);
    *pixel_ += cv::Point(step.x(), step.y());
    invalidate();
  }

 private:
  using Rbm = std::shared_ptr<const RbmSummary>;
  struct Trace {
    cv::Point pixel;
    figures::Figure ellipses;
    figures::Figure steps;
  };

  void fill() override {
    const auto corpus = workspace_.corpus();
    if (!corpus) return explain(tr("Open a dataset of images to see RBM-LBP at work."));
    if (corpus->kind() == MediaKind::Clip)
      return explain(tr("RBM-LBP describes still images. Open a dataset of images to see it at work."));
    const Rbm rbm = chooseRbm();
    if (!rbm && training_.busy()) return explain(tr("Training the RBM…"));
    if (!rbm) {
      return explain(
          tr("RBM-LBP samples ellipses around each pixel and lets a restricted Boltzmann machine encode their "
             "patterns, so that turning the image changes little."),
          {tr("Train on this dataset"), [this] { train(); }});
    }
    train_->setEnabled(!training_.busy());
    if (std::exchange(shown_, rbm) != rbm) {
      curve_->showFigure(figures::rbmTrainingFigure(*rbm));
      weights_->showFigure(figures::rbmWeightsFigure(*rbm));
    }
    showTrace(rbm);
  }

  /// Lists those of the runs' first trials and the one trained here, and returns the chosen one or null.
  Rbm chooseRbm() {
    QStringList names;
    std::vector<Rbm> rbms;
    for (const Run& run : workspace_.runs()) {
      for (const MethodResult& method : run.result->methods) {
        const std::optional<RbmSummary>& rbm = method.trials.front().learned.rbm;
        if (!rbm) continue;
        names << tr("Run %1: %2").arg(run.id).arg(qt(method.title));
        rbms.emplace_back(run.result, &*rbm);
      }
    }
    if (trained_) names << tr("Trained here");
    rbms.push_back(trained_);
    const int chosen = int(names.contains(chosenSource_) ? names.indexOf(chosenSource_) : names.size() - 1);
    setItems(sources_, names, chosen);
    return rbms[std::max(chosen, 0)];
  }

  /// On the open dataset, with the parameters that RBM-LBP has among the compared methods.
  void train() {
    const auto fit = [settings = workspace_.settings(), corpus = *workspace_.corpus()](const Job& job) {
      const auto compared = std::ranges::find(settings.methods, "rbm-lbp", &MethodSpec::name);
      const ResolvedMethod rbm =
          resolve(compared == settings.methods.end() ? MethodSpec{"rbm-lbp"} : aloneWith({}, *compared).methods.front(),
                  settings.shared, corpus.kind());
      const Corpus usable = corpus.atLeast(rbm.needs.leastShape);
      return rbm.method->fit(rbm.arguments, {usable, usable.learnableSamples(), settings.seed}, job)
          .descriptor->learned();
    };
    training_.run(tr("Training the RBM"), fit, [this](const LearnedSummary& learned) {
      if (learned.rbm) trained_ = std::make_shared<const RbmSummary>(*learned.rbm);
      chosenSource_.clear();
    });
    invalidate();
  }

  void showTrace(const Rbm& rbm) {
    const std::shared_ptr<const Corpus> corpus = workspace_.corpus();
    const int sample = workspace_.cursor().sample;
    const Picture* picture = picture_.get({corpus, sample}, tr("Reading"), [=](const Job& job) {
      return corpus->media(sample, corpus->whiteLevel(corpus->learnableSamples()), job).still();
    });
    const auto followPixel = [rbm, pixel = pixel_, image = picture ? *picture : Picture()](const Job&) {
      const Shape shape = image.shape();
      if (std::min(shape.width, shape.height) <= 2 * samplingMargin(rbm->sampling))
        throw Error("This sample is too small for the ellipses. Step to another.");
      const PixelTrace trace = tracePixel(image, pixel.value_or(cv::Point(shape.width / 2, shape.height / 2)), *rbm);
      cv::Mat grey;
      image.frames.front().convertTo(grey, CV_8U, 1 / image.step, -image.black / image.step);
      return Trace{trace.pixel, figures::ellipsesFigure(grey, trace.pixel, rbm->sampling),
                   figures::pixelTraceFigure(trace, rbm->sampling)};
    };
    if (const Trace* trace =
            picture ? trace_.get({rbm, corpus, sample, pixel_}, tr("Following a pixel"), followPixel) : nullptr) {
      pixel_ = trace->pixel;
      ellipses_->showFigure(trace->ellipses);
      steps_->showFigure(trace->steps);
    } else if (const QString problem = picture ? trace_.problem() : picture_.problem(); !problem.isEmpty()) {
      for (FigurePanel* panel : {ellipses_, steps_}) panel->showEmpty(problem);
    }
  }

  Workspace& workspace_;
  JobSlot training_;
  Awaited<Picture, std::shared_ptr<const Corpus>, int> picture_;
  Awaited<Trace, Rbm, std::shared_ptr<const Corpus>, int, std::optional<cv::Point>> trace_;
  Rbm trained_;
  Rbm shown_;
  std::optional<cv::Point> pixel_;  ///< Absent for the middle one.
  QString chosenSource_;
  QComboBox* sources_ = makeComboBox("rbmSource", 14);
  QPushButton* train_ = makeButton(tr("Train on this dataset"), "trainRbm", [this] { train(); });
  FigurePanel* ellipses_ = new FigurePanel("rbmEllipses", tr("Click a pixel to follow it"));
  FigurePanel* steps_ = new FigurePanel("rbmPixel");
  FigurePanel* curve_ = new FigurePanel("rbmTraining");
  FigurePanel* weights_ = new FigurePanel("rbmWeights");
};

}  // namespace

QWidget* makeRbmPage(Workspace& workspace, JobQueue& jobs) { return new RbmPage(workspace, jobs); }

}  // namespace lbpw::ui
