#include "ui/controllers/inspect_keeper.hpp"

#include "core/tasks/predictions.hpp"

namespace lbpw::ui {

InspectKeeper::InspectKeeper(PaintSession& session)
    : session_(session),
      training_(session.jobs(), Lane::Queued),
      scoring_(session.jobs(), Lane::Background),
      mapping_(session.jobs(), Lane::Instant) {
  connect(&session, &PaintSession::replaced, this, [this] {
    training_.cancel();
    learned_ = {};
    stale_ = false;
    adopt(std::nullopt);
  });
  connect(&session, &PaintSession::dataChanged, this, [this] {
    const std::optional<PixelModel>& stored = session_.storedModel();
    adopt(stored ? std::get<Inspector>(*stored) : model_);
  });
  connect(&session, &PaintSession::trainingDataChanged, this, [this] {
    stale_ = true;
    emit modelChanged();
  });
  connect(&session, &PaintSession::paintingChanged, this, &InspectKeeper::applyThreshold);
  connect(&session, &PaintSession::shownChanged, this, &InspectKeeper::inspectShown);
  connect(&training_, &JobSlot::ended, this, &InspectKeeper::modelChanged);
  connect(&mapping_, &JobSlot::failed, this, [this](const QString& reason) {
    obstacle_ = reason;
    emit mapChanged();
  });
}

void InspectKeeper::train() {
  if (session_.data() == nullptr || session_.storedModel()) return;
  const Painting& painting = session_.painting();
  const auto learn = [data = *session_.data(), painting](const Job& job) {
    const cv::Mat region = painting.region.empty() ? cv::Mat() : readBinaryMask(painting.region);
    return Inspector::train(paintedPictures(TaskKind::Inspect, data, painting),
                            {painting.codes, painting.falseAlarmRate, region}, job);
  };
  training_.run(tr("Learning the good surface"), learn, [this, painting](Inspector model) {
    const Painting& now = session_.painting();
    stale_ = now.strokes != painting.strokes || now.codes != painting.codes || now.region != painting.region;
    learned_ = painting;
    adopt(std::move(model));
  });
  emit modelChanged();
}

void InspectKeeper::adopt(std::optional<Inspector> model) {
  model_ = std::move(model);
  result_ = {};
  scores_.clear();
  scoreImages();
  inspectShown();
  applyThreshold();
}

void InspectKeeper::applyThreshold() {
  const Painting& painting = session_.painting();
  if (model_)
    model_ = painting.threshold ? model_->withThreshold(*painting.threshold)
                                : model_->withFalseAlarmRate(painting.falseAlarmRate);
  defects_ =
      model_ && !inspection_.map.empty() ? defectsIn(inspection_.map, model_->threshold()) : std::vector<Defect>();
  emit modelChanged();
  emit mapChanged();
}

std::optional<double> InspectKeeper::scoreOf(int image) const {
  const auto found = scores_.find(session_.samples().at(image).path);
  return found == scores_.end() ? std::nullopt : std::optional(found->second);
}

void InspectKeeper::scoreImages() {
  if (!model_ || session_.data() == nullptr) return scoring_.cancel();
  const auto score = [model = *model_, data = *session_.data(), painting = learned_](const Job& job) {
    std::vector<int> labelled;
    Dataset unlabelled;
    for (const int image : unseenForInspection(data, painting)) {
      const Sample& sample = data.dataset().images.samples[image];
      sample.label >= 0 ? labelled.push_back(image) : unlabelled.samples.push_back(sample);
    }
    InspectResult result = testInspector(model, data, labelled, job.part(0, 0.8));
    return std::pair(std::move(result), predictFiles(model, unlabelled, {}, job.part(0.8, 1)));
  };
  scoring_.run(tr("Inspecting the images"), score, [this](std::pair<InspectResult, PixelPredictions> found) {
    result_ = std::move(found.first);
    for (const InspectedImage& one : result_.images) scores_[one.path] = one.score;
    for (const PixelPrediction& one : found.second.predictions) scores_[one.path] = one.score;
    emit modelChanged();
  });
}

void InspectKeeper::inspectShown() {
  inspection_ = {};
  defects_.clear();
  obstacle_.clear();
  mapping_.cancel();
  emit mapChanged();
  if (!model_ || session_.data() == nullptr || session_.shown().image < 0) return;
  const auto inspect = [model = *model_, data = *session_.data(), image = session_.shown().image](const Job& job) {
    return model.inspect(data.forTesting({image}, model.input()).picture(0), job);
  };
  mapping_.run(tr("Inspecting"), inspect, [this](Inspection found) {
    inspection_ = std::move(found);
    applyThreshold();
  });
}

}  // namespace lbpw::ui
