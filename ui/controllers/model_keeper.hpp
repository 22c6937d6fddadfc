#pragma once

#include "core/tasks/any_model.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Named, because moc misreads this type in a signal.
using NetworkRetry = std::function<void(const std::filesystem::path&)>;

/// The model in hand, of any task, and the files that it has answered for. All that takes time runs as a job.
/// A classifier outlasts its dataset. A segmenter or an inspector goes with its painting, and follows that painting's
/// class names and threshold.
class ModelKeeper : public Part {
  Q_OBJECT

 public:
  using Paths = std::vector<std::filesystem::path>;

  ModelKeeper(Workspace& workspace, JobQueue& jobs);

  /// Null until one is trained or opened.
  const std::shared_ptr<const AnyModel>& any() const { return model_; }
  template <class Kind = Model>
  const Kind* model() const {
    return std::get_if<Kind>(model_.get());
  }
  /// A classifier, or what a regressor wraps.
  const Model* sampleModel() const { return model_ ? sampleModelOf(*model_) : nullptr; }
  /// Counts the models held.
  int version() const { return version_; }
  /// Where it is saved; empty if nowhere yet.
  const std::filesystem::path& file() const { return file_; }
  /// A segmenter never is, since it follows from the strokes.
  bool unsaved() const { return model_ && file_.empty() && !model<Segmenter>(); }
  bool fetching() const { return training_.busy() || opening_.busy(); }

  /// Queues `work`, whose model takes the place of the one in hand just after `done` is called.
  void train(const QString& title, std::function<AnyModel(const Job&)> work, const std::function<void()>& done = {});
  /// Reads a model once, off the GUI thread.
  void read(const std::filesystem::path& file, std::optional<TaskKind> task, const std::function<void(AnyModel)>& then,
            const std::filesystem::path& network = {});
  void adopt(std::optional<AnyModel> model, std::filesystem::path file = {});
  /// A newer model may have arrived meanwhile, and that one is not saved.
  void noteSaved(int version, const std::filesystem::path& file);

  /// Adds files, and those in folders, to the ones answered for. The next model answers for them all again.
  void predict(const Paths& paths);
  void clearPredictions();
  bool predicting() const { return predicting_.busy(); }
  const std::shared_ptr<const Predictions>& predictions() const { return predictions_; }
  /// The first of the files that were added last.
  int newestPrediction() const { return newest_; }

  /// The share of wrong answers that the user can bear among those that nobody reviews.
  Watched<std::optional<double>> toleratedError;
  /// None without a classifier or a tolerated error.
  std::optional<ReviewRule> reviewRule() const;

 signals:
  /// `changed` follows, as it does when `fetching`, `file` or the threshold changes.
  void replaced();
  /// The model that the painting names cannot be read.
  void storedModelFailed(const QString& reason);
  /// A model's pretrained network has moved. `retry` reads the model again with the file that it is given.
  void networkMissing(const QString& reason, const lbpw::ui::NetworkRetry& retry);
  /// Also when `predicting` changes.
  void predictionsChanged();

 private:
  void followPainting();
  void merge(Predictions fresh);

  Workspace& workspace_;
  std::shared_ptr<const AnyModel> model_;
  int version_ = 0;
  std::filesystem::path file_;
  Paths answered_;  ///< As they were given.
  Paths waiting_;
  std::shared_ptr<const Predictions> predictions_ = std::make_shared<Predictions>();
  int newest_ = 0;
  JobSlot training_;
  JobSlot opening_;
  JobSlot predicting_;
};

}  // namespace lbpw::ui
