#include "ui/controllers/live_segmenter.hpp"

#include <algorithm>

#include "core/analysis/orthogonal_cuts.hpp"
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
  int frame = 0;
  std::vector<cv::Rect> tiles;
  std::shared_ptr<const AnyModel> inHand;  ///< May be null.
  bool settled = false;
  std::shared_ptr<FeatureCache> cache;
  std::set<int> finalFrames;
  Segmentation known;  ///< Of the frame, if it is among those.

  void operator()(const RunningJob& job) const try {
    const auto* earlier = std::get_if<Segmenter>(inHand.get());
    if (settled) return mapAll(*earlier, job, job);
    const auto adopt = [&](const Segmenter& model, bool whole) {
      post(job, [model, whole, frame = frame](LiveSegmenter& live) {
        live.settled_ = whole;
        live.models_.adopt(model);
        if (whole && frame != live.session_.shown().frame)
          QMetaObject::invokeMethod(
              &live, [&live] { live.start(); }, Qt::QueuedConnection);
      });
    };
    const auto showDraft = [&](const Segmenter& draft) {
      adopt(draft, false);
      mapTiles(draft, volumeFor(draft, job), 1, job, job.quiet());
    };
    const double learning = tiles.size() > 1 || data.shape(image).frames > 1 ? 0.3 : 0.9;
    const Segmenter model = Segmenter::train(experiment, paintedCorpus(data, painting), job.part(0, learning),
                                             {cache.get(), earlier, showDraft});
    adopt(model, true);
    mapAll(model, job, job.part(learning, 1));
  } catch (const Error& error) {
    // Too few labels are the usual start, and no failure.
    post(job, [cause = qt(error.what())](LiveSegmenter& live) {
      live.obstacle_ = cause;
      live.forgetMaps();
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

  /// A stored model checks that the sample suits it, and reads an image its own way.
  Volume volumeFor(const Segmenter& model, const Job& job) const {
    const bool stored = !painting.model.empty();
    if (stored && data.shape(image).frames == 1)
      return model.input().openVolume(data.dataset().samples[image].source());
    if (stored) model.input().requireBands(data.bandCount(image));
    return data.volume(image, model.input().white, job.quiet());
  }

  void suggestStroke(const Segmentation& found, cv::Rect tile, const RunningJob& job) const {
    const auto strokes = strokesOnFrame(painting.strokesOn(data.dataset().samples[image].path), frame);
    post(job,
         [tile, frame = frame, place = mostDoubtfulPlace(found, labelsOfStrokes(strokes, tile))](LiveSegmenter& live) {
           if (frame == live.session_.shown().frame)
             live.doubt_ = place ? std::optional(*place + tile.tl()) : std::nullopt;
         });
  }

  void mapTiles(const Segmenter& model, const Volume& volume, std::size_t count, const RunningJob& job,
                const Job& part) const {
    const cv::Size size(volume.geometry().width, volume.geometry().height);
    for (std::size_t index = 0; index < count; ++index) {
      const cv::Rect tile = tiles[index];
      const auto show = [&](int, const Segmentation& found) {
        post(job, [tile, found, size, frame = frame](LiveSegmenter& live) {
          if (frame != live.session_.shown().frame) return;
          if (live.map_.labels.size() != size)
            live.map_ = {{size, CV_8U, cv::Scalar(kUnlabelled)}, {size, CV_8U, cv::Scalar(255)}};
          found.labels.copyTo(live.map_.labels(tile));
          found.certainty.copyTo(live.map_.certainty(tile));
          ++live.mapVersion_;
        });
        if (index == 0) suggestStroke(found, tile, job);
      };
      model.segmentFrames(volume, {{frame, frame + 1}, tile, show, {}, index == 0 ? cache.get() : nullptr},
                          part.step(index, count));
    }
  }

  void mapAll(const Segmenter& model, const RunningJob& job, const Job& part) const {
    const Volume volume = volumeFor(model, job);
    const cv::Range frames = framesAround(volume.geometry(), frame);
    if (finalFrames.contains(frame)) {
      suggestStroke({known.labels(tiles[0]), known.certainty(tiles[0])}, tiles[0], job);
    } else {
      mapTiles(model, volume, tiles.size(), job, part.step(0, frames.size()));
      // Had the user left the frame meanwhile, this work would have been dropped.
      post(job, [frame = frame](LiveSegmenter& live) {
        if (frame == live.session_.shown().frame && !live.map_.labels.empty()) live.keep(frame, live.map_);
      });
    }
    const auto keep = [&](int index, const Segmentation& found) {
      post(job, [index, found](LiveSegmenter& live) { live.keep(index, found); });
    };
    // Onwards from the frame, and then from the first. Each stretch is walked once.
    int done = 1;
    for (const cv::Range side : {cv::Range(frame + 1, frames.end), cv::Range(frames.start, frame)}) {
      for (int first = side.start, end = 0; first < side.end; first = end + 1) {
        for (end = first; end < side.end && !finalFrames.contains(end);) ++end;
        const int before = std::exchange(done, done + end - first);
        model.segmentFrames(volume, {.frames = {first, end}, .takeLabels = keep},
                            part.part(double(before) / frames.size(), double(done) / frames.size(), "Other sections"));
      }
    }
  }
};

LiveSegmenter::LiveSegmenter(PaintSession& session)
    : session_(session), models_(session.bench().models), slot_(session.bench().jobs, Lane::Background) {
  setParent(&session);
  connect(&session, &PaintSession::trainingDataChanged, this, &LiveSegmenter::learn);
  connect(&session, &PaintSession::shownChanged, this, [this] {
    forgetMaps();
    start();
  });
  connect(&session, &PaintSession::frameChanged, this, &LiveSegmenter::showFrame);
  connect(&models_, &ModelKeeper::replaced, this, [this] {
    if (!session_.learns()) learn();
  });
  connect(&slot_, &JobSlot::ended, this, &Part::changed);
}

bool LiveSegmenter::complete() const {
  const PaintSession::Shown& shown = session_.shown();
  const int sections = shown.geometry().sections;
  const int first = shown.frame / sections * sections;
  return settled() && shown.image >= 0 &&
         std::distance(finalFrames_.lower_bound(first), finalFrames_.lower_bound(first + sections)) == sections;
}

void LiveSegmenter::learn() {
  settled_ = false;
  finalFrames_.clear();
  start();
}

void LiveSegmenter::forgetMaps() {
  map_ = {};
  labels_ = certainty_ = {};
  finalFrames_.clear();
  ++mapVersion_;
}

void LiveSegmenter::keep(int frame, const Segmentation& map) {
  finalFrames_.insert(frame);
  ++mapVersion_;
  const int count = session_.shown().geometry().frames();
  if (count == 1) return;
  if (labels_.empty()) {
    labels_ = {map.labels.size(), CV_8U, count, kUnlabelled};
    certainty_ = {map.labels.size(), CV_8U, count};
  }
  labels_.put(frame, map.labels);
  certainty_.put(frame, map.certainty);
}

void LiveSegmenter::showFrame() {
  const int frame = session_.shown().frame;
  const bool known = !labels_.empty() && labels_.has(frame);
  map_ = known ? Segmentation{labels_.at(frame).clone(), certainty_.at(frame).clone()} : Segmentation();
  doubt_.reset();
  // Training goes on, and turns to this frame when it is done.
  if (!settled() && slot_.busy()) return emit changed();
  start();
}

void LiveSegmenter::start() {
  constexpr int kTileSide = 1536;
  doubt_.reset();
  slot_.cancel();
  const PaintSession::Shown& shown = session_.shown();
  if (!cache_ || !session_.data()) cache_ = std::make_shared<FeatureCache>();
  if (session_.data() && shown.image >= 0 && (session_.learns() || model())) {
    if (!shown.stack) finalFrames_.clear();
    Work work{this,
              *session_.data(),
              session_.painting(),
              session_.training(),
              shown.image,
              shown.frame,
              cutInto({{}, shown.picture.size()}, kTileSide),
              models_.any(),
              settled(),
              cache_,
              finalFrames_};
    if (finalFrames_.contains(shown.frame)) {
      work.known = {labels_.at(shown.frame), certainty_.at(shown.frame)};
      map_ = {work.known.labels.clone(), work.known.certainty.clone()};
    }
    std::ranges::sort(work.tiles, {},
                      [&](const cv::Rect& tile) { return cv::norm((tile.tl() + tile.br()) / 2 - focus_); });
    slot_.start(QObject::tr("Segmenting"), work);
  }
  emit changed();
}

}  // namespace lbpw::ui
