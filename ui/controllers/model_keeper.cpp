#include "ui/controllers/model_keeper.hpp"

#include <QTimer>

#include "core/features/network/frozen_network.hpp"
#include "core/store/model_file.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ModelKeeper::ModelKeeper(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace),
      training_(jobs, Lane::Queued),
      opening_(jobs, Lane::Background),
      predicting_(jobs, Lane::Background) {
  for (const JobSlot* slot : {&training_, &opening_}) connect(slot, &JobSlot::ended, this, &Part::changed);
  connect(&opening_, &JobSlot::failed, this, [this](const QString& reason) {
    if (!model_ && !workspace_.painting().model.empty()) emit storedModelFailed(reason);
  });
  connect(&predicting_, &JobSlot::failed, this, [this] { waiting_.clear(); });
  connect(&predicting_, &JobSlot::ended, this, &ModelKeeper::predictionsChanged);
  connect(&workspace.painting, &Part::changed, this, &ModelKeeper::followPainting);
  connect(&workspace.settings, &Part::changed, this, &ModelKeeper::followPainting);
  connect(&workspace, &Workspace::replaced, this, [this] {
    training_.cancel();
    opening_.cancel();
    if (!model() || workspace_.task() != TaskKind::Classify) adopt(std::nullopt);
    // Later, since whoever opens a model has read it already, and is about to hand it over.
    QTimer::singleShot(0, this, [this] {
      const std::filesystem::path file = workspace_.painting().model;
      if (file.empty() || model_) return;
      read(file, workspace_.task(), [this, file](AnyModel stored) {
        workspace_.settings.change([&](Experiment& now) { now.preprocessing = inputOf(stored).preprocessing; });
        adopt(std::move(stored), file);
      });
    });
  });
}

void ModelKeeper::train(const QString& title, std::function<AnyModel(const Job&)> work,
                        const std::function<void()>& done) {
  opening_.cancel();
  training_.run(title, std::move(work), [this, done](AnyModel trained) {
    if (done) done();
    adopt(std::move(trained));
  });
  emit changed();
}

void ModelKeeper::read(const std::filesystem::path& file, std::optional<TaskKind> task,
                       const std::function<void(AnyModel)>& then, const std::filesystem::path& network) {
  using Found = std::variant<AnyModel, QString>;
  const auto work = [=](const Job& /*job*/) -> Found {
    try {
      return readModelFile(file, task, network).model;
    } catch (const MissingNetwork& cause) {
      return qt(cause.what());
    }
  };
  opening_.run(tr("Open %1").arg(shown(file.filename())), work, [=, this](Found found) {
    if (auto* model = std::get_if<AnyModel>(&found)) return then(std::move(*model));
    emit networkMissing(std::get<QString>(found),
                        [=, this](const std::filesystem::path& place) { read(file, task, then, place); });
  });
  emit changed();
}

void ModelKeeper::adopt(std::optional<AnyModel> model, std::filesystem::path file) {
  model_ = model ? std::make_shared<const AnyModel>(std::move(*model)) : nullptr;
  file_ = std::move(file);
  ++version_;
  Paths paths = answered_;
  paths.insert(paths.end(), waiting_.begin(), waiting_.end());
  clearPredictions();
  emit replaced();
  followPainting();
  predict(paths);
}

void ModelKeeper::noteSaved(int version, const std::filesystem::path& file) {
  if (version == version_) file_ = file;
  emit changed();
}

void ModelKeeper::followPainting() {
  if (model_ && !model())
    model_ = std::make_shared<const AnyModel>(asPainted(*model_, workspace_.settings(), workspace_.painting()));
  emit changed();
}

void ModelKeeper::predict(const Paths& paths) {
  if (!model_ || paths.empty()) return;
  waiting_.insert(waiting_.end(), paths.begin(), paths.end());
  predicting_.run(
      tr("Classifying"),
      [model = model_, paths = waiting_](const Job& job) {
        Dataset files = listFilesFor(*model, paths, job.quiet());
        std::set<std::string> seen;
        const auto repeated = [&](const auto& file) { return !seen.insert(file.path.string()).second; };
        std::erase_if(files.samples, repeated);
        std::erase_if(files.skipped, repeated);
        return predictAll(*model, files, job);
      },
      [this](Predictions fresh) { merge(std::move(fresh)); });
  emit predictionsChanged();
}

void ModelKeeper::merge(Predictions fresh) {
  answered_.insert(answered_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
  std::set<std::string> renewed;
  for (const Prediction& prediction : fresh.predictions) renewed.insert(prediction.path.string());
  for (const SkippedFile& skipped : fresh.skipped) renewed.insert(skipped.path.string());
  const auto putOlderFirst = [&](auto& entries, auto older) {
    std::erase_if(older, [&](const auto& entry) { return renewed.contains(entry.path.string()); });
    entries.insert(entries.begin(), std::make_move_iterator(older.begin()), std::make_move_iterator(older.end()));
    return int(older.size());
  };
  newest_ = putOlderFirst(fresh.predictions, predictions_->predictions);
  putOlderFirst(fresh.skipped, predictions_->skipped);
  predictions_ = std::make_shared<const Predictions>(std::move(fresh));
}

std::optional<ReviewRule> ModelKeeper::reviewRule() const {
  const std::optional<double> tolerated = toleratedError();
  return model() && tolerated ? std::optional(model()->validation().reviewRule(*tolerated)) : std::nullopt;
}

void ModelKeeper::clearPredictions() {
  predicting_.cancel();
  answered_.clear();
  waiting_.clear();
  predictions_ = std::make_shared<const Predictions>();
  emit predictionsChanged();
}

}  // namespace lbpw::ui
