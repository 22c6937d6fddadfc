#include "ui/controllers/rbm_explorer.hpp"

#include <algorithm>

#include "core/features/method.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

struct TracedPixel {
  Picture picture;
  std::optional<cv::Point> pixel;
  RbmExplorer::Trace trace;
};

TracedPixel followPixel(const Picture& picture, std::optional<cv::Point> pixel, const RbmSummary& rbm) {
  const Shape shape = picture.shape();
  if (std::min(shape.width, shape.height) <= 2 * samplingMargin(rbm.sampling))
    return {picture, pixel, {.problem = QObject::tr("This sample is too small for the ellipses. Step to another.")}};
  const PixelTrace trace = tracePixel(picture, pixel.value_or(cv::Point(shape.width / 2, shape.height / 2)), rbm);
  cv::Mat grey;
  picture.frames.front().convertTo(grey, CV_8U, 1 / picture.step, -picture.black / picture.step);
  return {picture,
          trace.pixel,
          {figures::ellipsesFigure(grey, trace.pixel, rbm.sampling), figures::pixelTraceFigure(trace, rbm.sampling)}};
}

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

RbmExplorer::RbmExplorer(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), training_(jobs, Lane::Queued), tracing_(jobs, Lane::Instant) {
  connect(&training_, &JobSlot::ended, this, &RbmExplorer::changed);
  connect(&tracing_, &JobSlot::failed, this, [this](const QString& reason) { emit traced({.problem = reason}); });
  connect(&workspace.runs, &Part::changed, this, &RbmExplorer::changed);
  connect(&workspace, &Workspace::replaced, this, [this] {
    training_.cancel();
    trained_.reset();
    pixel_.reset();
  });
  connect(&workspace.cursor, &Part::changed, this, [this] {
    tracing_.cancel();
    picture_.reset();
    emit changed();
  });
}

std::vector<RbmExplorer::Source> RbmExplorer::sources() const {
  std::vector<Source> all;
  for (const Run& run : workspace_.runs()) {
    for (const MethodResult& method : run.result->methods) {
      if (method.trials.empty()) continue;
      if (const std::optional<RbmSummary>& rbm = method.trials.front().learned.rbm)
        all.push_back({tr("Run %1: %2").arg(run.id).arg(qt(method.title)), Rbm(run.result, &*rbm)});
    }
  }
  if (trained_) all.push_back({tr("Trained here"), trained_});
  return all;
}

void RbmExplorer::train() {
  if (!workspace_.corpus()) return;
  training_.run(
      tr("Training the RBM"),
      [settings = workspace_.settings(), corpus = *workspace_.corpus()](const Job& job) {
        return fitRbm(settings, corpus, job);
      },
      [this](const std::optional<RbmSummary>& rbm) {
        if (rbm) trained_ = std::make_shared<const RbmSummary>(*rbm);
        emit trained();
      });
  emit changed();
}

void RbmExplorer::setPixel(cv::Point pixel) {
  pixel_ = pixel;
  emit changed();
}

void RbmExplorer::trace(const Rbm& rbm) {
  tracing_.run(
      tr("Following a pixel"),
      [corpus = *workspace_.corpus(), sample = workspace_.cursor().sample, picture = picture_, pixel = pixel_,
       rbm](const Job& job) {
        return followPixel(
            picture ? *picture : corpus.media(sample, corpus.whiteLevel(corpus.learnableSamples()), job).still(), pixel,
            *rbm);
      },
      [this, asked = pixel_](const TracedPixel& found) {
        picture_ = found.picture;
        if (pixel_ == asked) pixel_ = found.pixel;
        emit traced(found.trace);
      });
}

}  // namespace lbpw::ui
