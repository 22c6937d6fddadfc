#pragma once

#include <QObject>
#include <memory>
#include <set>

#include "core/store/project_file.hpp"

namespace lbpw::ui {

/// One press of Compare. Its result grows as methods finish.
struct Run {
  int id = 0;  ///< Counts from 1; shown as the run's number.
  std::shared_ptr<const ExperimentResult> result;
};

/// What all views share: the open dataset, the settings and the results. It only holds values and says when they
/// change. It lives on the GUI thread; jobs get copies.
class Workspace : public QObject {
  Q_OBJECT

 public:
  /// Null until a dataset has been read. It follows the settings' data and preprocessing; pass a copy to `corpusFor`.
  const Corpus* corpus() const { return corpus_ ? &*corpus_ : nullptr; }
  void setCorpus(std::optional<Corpus> corpus);

  const Experiment& settings() const { return settings_; }
  void setSettings(const Experiment& settings);

  /// The sample that the views show, as an index into the corpus, and the frame of it.
  int sample() const { return sample_; }
  int frame() const { return frame_; }
  void setSample(int sample, int frame = 0);

  /// Oldest first.
  const std::vector<Run>& runs() const { return runs_; }
  const Run* findRun(int id) const;
  int reserveRunId() { return ++lastRunId_; }
  /// Adds the run, or replaces the one with its id. A run that was removed stays away.
  void putRun(Run run);
  void removeRun(int id);

  const std::vector<EditedStructure>& edited() const { return edited_; }
  void setEdited(std::vector<EditedStructure> edited);

  const std::optional<InformationStudy>& study() const { return study_; }
  /// Of the pixels that the study measured.
  const Preprocessing& studied() const { return studied_; }
  /// Without `studied`, the settings' preprocessing.
  void setStudy(std::optional<InformationStudy> study, const std::optional<Preprocessing>& studied = std::nullopt);

  const FigureStyling& styling() const { return styling_; }
  void setStyling(const FigureStyling& styling);

  /// Bytes of decoded pixels to keep in memory. It outlasts the dataset.
  std::size_t pixelBudget() const { return pixelBudget_; }
  void setPixelBudget(std::size_t bytes);

  /// "classify", or the name of another job of the product, whose work is `taskWork`.
  const std::string& task() const { return task_; }
  TaskWork taskWork() const { return work_ ? work_() : TaskWork(); }
  /// Call it after each change. `work` runs later, on any thread, so it must capture values only. Unless `valuable`,
  /// the work can be dropped without a question: images were opened, say, but nothing is painted yet.
  void setTaskWork(std::function<TaskWork()> work, bool valuable = true);
  /// Whether there is anything to show, as opposed to the start page.
  bool isOpen() const { return task_ != kClassifyTask || !settings_.data.path.empty(); }

  /// A view's own choices, which are saved with the project but are not work to be asked about.
  std::string viewState(const std::string& key, const std::string& fallback = {}) const;
  void setViewState(const std::string& key, const std::string& value) { view_[key] = value; }

  /// Replaces everything. The corpus is dropped unless one is given.
  void reset(Project project, std::optional<Corpus> corpus = std::nullopt);
  /// Cheap to call; the function returned does the copying, on any thread.
  std::function<Project()> snapshot() const;

  /// The fingerprint of the dataset that the results were made from.
  std::uint64_t fingerprint() const { return fingerprint_; }
  /// Rises with every change that belongs in the project file.
  int revision() const { return revision_; }
  bool holdsWork() const {
    return !runs_.empty() || !edited_.empty() || study_ || valuableWork_ || !settings_.data.corrections.empty();
  }

 signals:
  /// Another dataset or project took over. The signals below follow it.
  void replaced();
  void corpusChanged();
  void settingsChanged();
  void sampleChanged();
  void runsChanged();
  void runRemoved(int id);
  void editedChanged();
  void studyChanged();
  void stylingChanged();
  void pixelBudgetChanged();
  void revised();

 private:
  void revise();

  std::optional<Corpus> corpus_;
  Experiment settings_;
  int sample_ = 0;
  int frame_ = 0;
  std::vector<Run> runs_;
  int lastRunId_ = 0;
  std::set<int> removedRuns_;
  std::vector<EditedStructure> edited_;
  std::optional<InformationStudy> study_;
  Preprocessing studied_;
  FigureStyling styling_;
  std::size_t pixelBudget_ = kDefaultPixelBudget;
  std::string task_{kClassifyTask};
  std::function<TaskWork()> work_;
  bool valuableWork_ = false;
  std::map<std::string, std::string> view_;
  std::uint64_t fingerprint_ = 0;
  int revision_ = 0;
};

}  // namespace lbpw::ui
