#pragma once

#include "core/tasks/classify/model.hpp"
#include "ui/controllers/job_slot.hpp"

namespace lbpw::ui {

/// The model in hand and the files that it has classified. All that takes time runs as a job.
class ModelKeeper : public QObject {
  Q_OBJECT

 public:
  explicit ModelKeeper(JobQueue& jobs);

  /// Null until one is trained or opened.
  const Model* model() const { return model_ ? &*model_ : nullptr; }
  /// Where it is saved; empty if nowhere yet.
  const std::filesystem::path& file() const { return file_; }
  bool unsaved() const { return model_ && file_.empty(); }
  bool fetching() const { return training_.busy() || opening_.busy(); }

  void train(Experiment experiment, const MethodSpec& method, const Corpus& corpus, std::size_t pixelBudget);
  /// The model in hand, having also learned from `corpus`, takes its place.
  void addSamples(const Corpus& corpus, std::size_t pixelBudget);
  void open(const std::filesystem::path& file);
  /// `done` is called only if it was saved.
  void save(const std::filesystem::path& file, std::function<void(const std::filesystem::path&)> check,
            std::function<void()> done);

  /// Adds files, and those in folders, to the ones classified. The next model classifies them all again.
  void classify(const std::vector<std::filesystem::path>& paths);
  void clearPredictions();
  bool classifying() const { return predicting_.busy(); }
  const std::shared_ptr<const Predictions>& predictions() const { return predictions_; }
  /// The first of the files that were added last.
  int newestPrediction() const { return newest_; }

  /// The share of wrong answers that the user can bear among those that nobody reviews.
  std::optional<double> toleratedError() const { return toleratedError_; }
  void setToleratedError(std::optional<double> share);
  /// None without a model or a tolerated error.
  std::optional<ReviewRule> reviewRule() const;

 signals:
  /// Also when `fetching` or `file` changes.
  void statusChanged();
  void modelReplaced();
  void reviewChanged();
  /// Also when `classifying` changes.
  void predictionsChanged();

 private:
  void adopt(Model model, std::filesystem::path file);
  void merge(Predictions fresh);

  std::optional<Model> model_;
  std::filesystem::path file_;
  std::vector<std::filesystem::path> classified_;  ///< As they were given.
  std::vector<std::filesystem::path> waiting_;
  std::shared_ptr<const Predictions> predictions_ = std::make_shared<Predictions>();
  int newest_ = 0;
  std::optional<double> toleratedError_;
  JobQueue& jobs_;
  JobSlot training_{jobs_, Lane::Queued};
  JobSlot opening_{jobs_, Lane::Background};
  JobSlot predicting_{jobs_, Lane::Background};
};

}  // namespace lbpw::ui
