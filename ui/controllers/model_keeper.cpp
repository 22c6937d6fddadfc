#include "ui/controllers/model_keeper.hpp"

#include <set>

#include "core/evaluation/runner.hpp"
#include "core/features/method.hpp"
#include "core/store/model_file.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ModelKeeper::ModelKeeper(JobQueue& jobs) : jobs_(jobs) {
  connect(&training_, &JobSlot::ended, this, &ModelKeeper::statusChanged);
  connect(&opening_, &JobSlot::ended, this, &ModelKeeper::statusChanged);
  connect(&predicting_, &JobSlot::failed, this, [this] { waiting_.clear(); });
  connect(&predicting_, &JobSlot::ended, this, &ModelKeeper::predictionsChanged);
}

void ModelKeeper::train(Experiment experiment, const MethodSpec& method, const Corpus& corpus,
                        std::size_t pixelBudget) {
  experiment.methods = {method};
  experiment.sweeps.clear();
  opening_.cancel();
  training_.run(
      tr("Training %1").arg(qt(titleOf(method))),
      [experiment, corpus, pixelBudget](const Job& job) {
        return Model::train(experiment, corpusFor(experiment, job.part(0, 0.1), &corpus, pixelBudget),
                            job.part(0.1, 1));
      },
      [this](Model model) { adopt(std::move(model), {}); });
  emit statusChanged();
}

void ModelKeeper::addSamples(const Corpus& corpus, std::size_t pixelBudget) {
  if (!model_) return;
  training_.run(
      tr("Adding samples"),
      [model = *model_, corpus, pixelBudget](const Job& job) {
        return model.withSamples(
            corpusToAdd(model.experiment(), corpus.source(), job.part(0, 0.1), &corpus, pixelBudget), job.part(0.1, 1));
      },
      [this](Model model) { adopt(std::move(model), {}); });
  emit statusChanged();
}

void ModelKeeper::open(const std::filesystem::path& file) {
  training_.cancel();
  opening_.run(
      tr("Opening the model"), [file](const Job& /*job*/) { return loadModel(file); },
      [this, file](Model model) { adopt(std::move(model), file); });
  emit statusChanged();
}

void ModelKeeper::save(const std::filesystem::path& file, std::function<void(const std::filesystem::path&)> check,
                       std::function<void()> done) {
  if (!model_) return;
  const auto write = [model = *model_, file, check = std::move(check)](const Job& /*job*/) {
    check(file);
    saveModel(model, file);
  };
  const auto written = [this, model = *model_, file, done = std::move(done)] {
    // A newer model may have arrived meanwhile, and that one is not saved.
    if (&model.state() == &model_->state()) file_ = file;
    emit statusChanged();
    if (done) done();
  };
  jobs_.start(tr("Saving the model"), Lane::Background, this, thenDeliver(write, written));
}

void ModelKeeper::adopt(Model model, std::filesystem::path file) {
  model_ = std::move(model);
  file_ = std::move(file);
  std::vector<std::filesystem::path> paths = classified_;
  paths.insert(paths.end(), waiting_.begin(), waiting_.end());
  clearPredictions();
  emit modelReplaced();
  classify(paths);
}

void ModelKeeper::classify(const std::vector<std::filesystem::path>& paths) {
  if (!model_ || paths.empty()) return;
  waiting_.insert(waiting_.end(), paths.begin(), paths.end());
  predicting_.run(
      tr("Classifying"),
      [model = *model_, paths = waiting_](const Job& job) {
        Dataset files = listFiles(paths, model.experiment().data.frames, job.quiet());
        std::set<std::string> seen;
        const auto repeated = [&](const auto& file) { return !seen.insert(file.path.native()).second; };
        std::erase_if(files.samples, repeated);
        std::erase_if(files.skipped, repeated);
        return model.predict(files, job);
      },
      [this](Predictions fresh) { merge(std::move(fresh)); });
  emit predictionsChanged();
}

void ModelKeeper::merge(Predictions fresh) {
  classified_.insert(classified_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
  std::set<std::string> renewed;
  for (const Prediction& prediction : fresh.predictions) renewed.insert(prediction.path.native());
  for (const SkippedFile& skipped : fresh.skipped) renewed.insert(skipped.path.native());
  const auto putOlderFirst = [&](auto& entries, auto older) {
    std::erase_if(older, [&](const auto& entry) { return renewed.contains(entry.path.native()); });
    entries.insert(entries.begin(), std::make_move_iterator(older.begin()), std::make_move_iterator(older.end()));
    return int(older.size());
  };
  newest_ = putOlderFirst(fresh.predictions, predictions_->predictions);
  putOlderFirst(fresh.skipped, predictions_->skipped);
  predictions_ = std::make_shared<const Predictions>(std::move(fresh));
}

void ModelKeeper::setToleratedError(std::optional<double> share) {
  toleratedError_ = share;
  emit reviewChanged();
}

std::optional<ReviewRule> ModelKeeper::reviewRule() const {
  return model_ && toleratedError_ ? std::optional(model_->validation().reviewRule(*toleratedError_)) : std::nullopt;
}

void ModelKeeper::clearPredictions() {
  predicting_.cancel();
  classified_.clear();
  waiting_.clear();
  predictions_ = std::make_shared<const Predictions>();
  emit predictionsChanged();
}

}  // namespace lbpw::ui
