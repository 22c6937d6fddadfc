#include "ui/controllers/live_segmenter.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/tasks/segment/feature_cache.hpp"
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
  std::shared_ptr<const AnyModel> inHand;  ///< May be null.
  bool settled = false;
  std::shared_ptr<FeatureCache> cache;

  void operator()(const RunningJob& job) const try {
    const auto* earlier = std::get_if<Segmenter>(inHand.get());
    if (settled) return mapTiles(*earlier, tiles.size(), job, job);
    const auto adopt = [&](const Segmenter& model, bool whole) {
      post(job, [model, whole](LiveSegmenter& live) {
        live.settled_ = whole;
        live.models_.adopt(model);
      });
    };
    const auto showDraft = [&](const Segmenter& draft) {
      adopt(draft, false);
      mapTiles(draft, 1, job, job.quiet());
    };
    const double learning = tiles.size() > 1 ? 0.3 : 0.9;
    const Segmenter model = Segmenter::train(experiment, paintedCorpus(data, painting), job.part(0, learning),
                                             {cache.get(), earlier, showDraft});
    adopt(model, true);
    mapTiles(model, tiles.size(), job, job.part(learning, 1));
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

  void mapTiles(const Segmenter& model, std::size_t count, const RunningJob& job, const Job& part) const {
    const Sample& sample = data.dataset().samples[image];
    // A stored model checks that the image suits it. One that was learned here has the pixels at hand.
    const Picture picture =
        (painting.model.empty() ? data.media(image, model.input().white) : model.input().open(sample.source())).still();
    const std::vector<Stroke>& strokes = painting.strokesOn(sample.path);
    for (std::size_t index = 0; index < count; ++index) {
      const cv::Rect tile = tiles[index];
      const Segmentation found =
          model.segment(picture, tile, part.step(index, count), index == 0 ? cache.get() : nullptr);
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
  if (!cache_ || !session_.data()) cache_ = std::make_shared<FeatureCache>();
  if (session_.data() && shown.image >= 0 && (session_.learns() || model())) {
    Work work{this,
              *session_.data(),
              session_.painting(),
              session_.training(),
              shown.image,
              cutInto({{}, shown.picture.size()}, kTileSide),
              models_.any(),
              settled(),
              cache_};
    std::ranges::sort(work.tiles, {},
                      [&](const cv::Rect& tile) { return cv::norm((tile.tl() + tile.br()) / 2 - focus_); });
    slot_.start(QObject::tr("Segmenting"), work);
  }
  emit changed();
}

}  // namespace lbpw::ui
