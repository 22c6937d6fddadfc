#include "ui/controllers/segment_keeper.hpp"

#include "core/base/error.hpp"
#include "core/features/dense/tiles.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

struct SegmentKeeper::Request {
  PixelCorpus data;
  Painting painting;
  int image = 0;
  std::vector<cv::Rect> tiles;
  std::shared_ptr<const Segmenter> settled;  ///< Null if it has to be learned.
  SegmentPlan plan;
};

SegmentKeeper::SegmentKeeper(PaintSession& session) : session_(session), slot_(session.jobs(), Lane::Background) {
  connect(&session, &PaintSession::trainingDataChanged, this, &SegmentKeeper::learn);
  connect(&session, &PaintSession::dataChanged, this, [this] {
    slot_.cancel();
    const std::optional<PixelModel>& stored = session_.storedModel();
    model_ = stored ? std::make_shared<Segmenter>(std::get<Segmenter>(*stored)) : nullptr;
    settled_ = stored.has_value();
    obstacle_.clear();
    emit modelChanged();
  });
  connect(&session, &PaintSession::shownChanged, this, [this] {
    map_ = {};
    start();
    emit mapChanged();
  });
  connect(&slot_, &JobSlot::ended, this, &SegmentKeeper::modelChanged);
}

void SegmentKeeper::learn() {
  settled_ = session_.storedModel().has_value();
  start();
  emit modelChanged();
}

void SegmentKeeper::start() {
  constexpr int kTileSide = 1536;
  doubt_.reset();
  const PaintSession::Shown& shown = session_.shown();
  if (session_.data() == nullptr || shown.image < 0) return slot_.cancel();
  Request request{*session_.data(),
                  session_.painting(),
                  shown.image,
                  cutInto({{}, shown.picture.size()}, kTileSide),
                  settled() ? model_ : nullptr,
                  model_ ? model_->plan() : SegmentPlan()};
  if (request.painting.codes.choice == CodeChoice::None && request.plan.texture) request.plan = {false, 1, 5, 1.5};
  std::ranges::sort(request.tiles, {},
                    [&](const cv::Rect& tile) { return cv::norm((tile.tl() + tile.br()) / 2 - focus_); });
  slot_.start(tr("Segmenting"), [keeper = this, request](const Task& task) {
    try {
      work(keeper, request, task);
    } catch (const Error& error) {
      // Too few labels are the usual start, and no failure.
      task.post([keeper, cause = qt(error.what())] {
        keeper->obstacle_ = cause;
        keeper->map_ = {};
        if (!keeper->settled_) keeper->model_.reset();
        emit keeper->mapChanged();
      });
    }
  });
}

void SegmentKeeper::work(SegmentKeeper* keeper, const Request& request, const Task& task) {
  const std::size_t tiles = request.tiles.size();
  if (request.settled) return mapTiles(keeper, *request.settled, request, 0, tiles, task, task);
  const LabelledPictures pictures = paintedPictures(TaskKind::Segment, request.data, request.painting);
  const auto train = [&](std::optional<SegmentPlan> plan, const Job& job) {
    auto model = std::make_shared<const Segmenter>(Segmenter::train(pictures, {request.painting.codes, plan}, job));
    task.post([keeper, model, validated = !plan] {
      keeper->model_ = model;
      keeper->settled_ = validated;
      keeper->obstacle_.clear();
      emit keeper->modelChanged();
    });
    return model;
  };
  const auto quick = train(request.plan, task.part(0, 0.1));
  mapTiles(keeper, *quick, request, 0, 1, task, task.part(0.1, 0.15));
  const double validated = tiles > 1 ? 0.3 : 0.95;
  const auto chosen = train(std::nullopt, task.part(0.15, validated, "Validating"));
  mapTiles(keeper, *chosen, request, std::size_t(chosen->plan() == quick->plan()), tiles, task,
           task.part(validated, 1));
}

void SegmentKeeper::mapTiles(SegmentKeeper* keeper, const Segmenter& model, const Request& request, std::size_t first,
                             std::size_t end, const Task& task, const Job& job) {
  if (first == end) return;
  const Picture picture = request.data.forTesting({request.image}, model.input()).picture(0);
  const std::vector<Stroke>& strokes =
      request.painting.strokesOn(request.data.dataset().images.samples[request.image].path);
  for (std::size_t index = first; index < end; ++index) {
    const cv::Rect tile = request.tiles[index];
    const Segmentation part = model.segment(picture, tile, job.step(index - first, end - first));
    task.post([keeper, tile, part, size = sizeOf(picture)] {
      if (keeper->map_.labels.size() != size)
        keeper->map_ = {{size, CV_8U, cv::Scalar(kUnlabelled)}, {size, CV_8U, cv::Scalar(255)}};
      part.labels.copyTo(keeper->map_.labels(tile));
      part.certainty.copyTo(keeper->map_.certainty(tile));
      keeper->obstacle_.clear();
      emit keeper->mapChanged();
    });
    if (index > 0) continue;
    task.post([keeper, tile, place = mostDoubtfulPlace(part, labelsOfStrokes(strokes, tile))] {
      keeper->doubt_ = place ? std::optional(*place + tile.tl()) : std::nullopt;
      emit keeper->modelChanged();
    });
  }
}

}  // namespace lbpw::ui
