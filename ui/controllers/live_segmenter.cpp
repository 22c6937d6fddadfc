#include "ui/controllers/live_segmenter.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/features/dense/tiles.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

/// It runs on a worker thread, and touches `owner` only in what it posts.
struct LiveSegmenter::Work {
  LiveSegmenter* owner;
  Corpus data;
  Painting painting;
  Experiment experiment;
  int image = 0;
  std::vector<cv::Rect> tiles;
  std::shared_ptr<const AnyModel> settled;  ///< Null if it has to be learned.
  SegmentPlan plan;

  void operator()(const RunningJob& job) const try {
    if (settled) return mapTiles(std::get<Segmenter>(*settled), 0, tiles.size(), job, job);
    const Corpus painted = paintedCorpus(data, painting);
    const auto train = [&](const std::optional<SegmentPlan>& given, const Job& part) {
      Segmenter model = Segmenter::train(experiment, painted, part, given);
      post(job, [model, validated = !given](LiveSegmenter& live) {
        live.settled_ = validated;
        live.models_.adopt(model);
      });
      return model;
    };
    const Segmenter quick = train(plan, job.part(0, 0.1));
    mapTiles(quick, 0, 1, job, job.part(0.1, 0.15));
    const double validated = tiles.size() > 1 ? 0.3 : 0.95;
    const Segmenter chosen = train(std::nullopt, job.part(0.15, validated, "Validating"));
    mapTiles(chosen, std::size_t(chosen.plan() == quick.plan()), tiles.size(), job, job.part(validated, 1));
  } catch (const Error& error) {
    // Too few labels are the usual start, and no failure.
    post(job, [cause = qt(error.what())](LiveSegmenter& live) {
      live.obstacle_ = cause;
      live.map_ = {};
      if (!live.settled()) live.models_.adopt(std::nullopt);
    });
  }

  void post(const RunningJob& job, std::function<void(LiveSegmenter&)> update) const {
    job.post([live = owner, update = std::move(update)] {
      live->obstacle_.clear();
      update(*live);
      emit live->changed();
    });
  }

  void mapTiles(const Segmenter& model, std::size_t first, std::size_t end, const RunningJob& job,
                const Job& part) const {
    if (first == end) return;
    const Sample& sample = data.dataset().samples[image];
    // A stored model checks that the image suits it. One that was learned here has the pixels at hand.
    const Picture picture =
        (painting.model.empty() ? data.media(image, model.input().white) : model.input().open(sample.source())).still();
    const std::vector<Stroke>& strokes = painting.strokesOn(sample.path);
    for (std::size_t index = first; index < end; ++index) {
      const cv::Rect tile = tiles[index];
      const Segmentation found = model.segment(picture, tile, part.step(index - first, end - first));
      post(job, [tile, found, size = sizeOf(picture)](LiveSegmenter& live) {
        if (live.map_.labels.size() != size)
          live.map_ = {{size, CV_8U, cv::Scalar(kUnlabelled)}, {size, CV_8U, cv::Scalar(255)}};
        found.labels.copyTo(live.map_.labels(tile));
        found.certainty.copyTo(live.map_.certainty(tile));
      });
      if (index > 0) continue;
      post(job, [tile, place = mostDoubtfulPlace(found, labelsOfStrokes(strokes, tile))](LiveSegmenter& live) {
        live.doubt_ = place ? std::optional(*place + tile.tl()) : std::nullopt;
      });
    }
  }
};

LiveSegmenter::LiveSegmenter(PaintSession& session)
    : session_(session), models_(session.bench().models), slot_(session.bench().jobs, Lane::Background) {
  setParent(&session);
  connect(&session, &PaintSession::trainingDataChanged, this, &LiveSegmenter::learn);
  connect(&session, &PaintSession::shownChanged, this, [this] {
    map_ = {};
    start();
  });
  connect(&models_, &ModelKeeper::replaced, this, [this] {
    if (!session_.learns()) start();
  });
  connect(&slot_, &JobSlot::ended, this, &Part::changed);
}

void LiveSegmenter::learn() {
  settled_ = false;
  start();
}

void LiveSegmenter::start() {
  constexpr int kTileSide = 1536;
  doubt_.reset();
  slot_.cancel();
  const PaintSession::Shown& shown = session_.shown();
  if (session_.data() && shown.image >= 0 && (session_.learns() || model())) {
    Work work{this,
              *session_.data(),
              session_.painting(),
              session_.training(),
              shown.image,
              cutInto({{}, shown.picture.size()}, kTileSide),
              settled() ? models_.any() : nullptr,
              model() ? model()->plan() : SegmentPlan()};
    if (work.experiment.methods.front().name == "filters" && work.plan.texture) work.plan = {false, 1, 5, 1.5};
    std::ranges::sort(work.tiles, {},
                      [&](const cv::Rect& tile) { return cv::norm((tile.tl() + tile.br()) / 2 - focus_); });
    slot_.start(QObject::tr("Segmenting"), work);
  }
  emit changed();
}

}  // namespace lbpw::ui
