#pragma once

#include <QUndoGroup>

#include "core/store/project_file.hpp"
#include "ui/models/run_list.hpp"

namespace lbpw::ui {

/// The sample that the views show, as an index into the corpus, and the frame of it.
struct SampleCursor {
  int sample = 0;
  int frame = 0;
  bool operator==(const SampleCursor&) const = default;
};

/// The user's word on single samples, as in `DataSource::corrections`.
using Corrections = std::map<std::string, std::string>;

/// The parts of the work in hand, for every task. It turns a project into them, and them into a project.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();

  Watched<Experiment> settings;
  /// Null until the samples have been read. It follows the settings' data and preprocessing.
  Watched<std::shared_ptr<const Corpus>> corpus;
  Watched<SampleCursor> cursor;  ///< It also says that it has changed after each new corpus.
  RunList runs;
  /// Those of a study. The entry for the open one may be out of date: see `allDatasets`.
  Watched<std::vector<DataSource>> datasets;
  Watched<std::vector<Study>> studies;  ///< Those that were started. Their results are among the runs.
  Watched<FigureStyling> styling;
  /// Bytes of decoded pixels to keep in memory. It outlasts the dataset.
  Watched<std::size_t> pixelBudget;

  // The documents of the tasks.
  Watched<std::vector<EditedStructure>> edited;
  Watched<Measured<InformationStudy>> study;
  Watched<Measured<AccuracyStudy>> accuracyStudy;
  Watched<std::shared_ptr<const LabelAudit>> audit;
  Watched<Painting> painting;

  /// Each kind of edit has a history of its own, so that Undo never changes what is out of sight.
  QUndoGroup histories;
  QUndoStack structureHistory{&histories};
  QUndoStack labelHistory{&histories};
  QUndoStack paintHistory{&histories};

  /// The views' own choices, which are saved with the project but are not work to be asked about.
  std::map<std::string, std::string> view;
  std::string viewState(const std::string& key, const std::string& fallback = {}) const {
    return view.contains(key) ? view.at(key) : fallback;
  }
  /// Of the samples that the settings named when they were last read; 0 if that is unknown.
  std::uint64_t fingerprint = 0;

  TaskKind task() const { return settings().taskKind(); }
  bool regresses() const { return task() == TaskKind::Regress; }
  /// Whether there is anything to show, as opposed to the start page.
  bool isOpen() const { return labelsPixels(task()) || !settings().data.path.empty(); }
  bool holdsWork() const;
  /// Whether the open samples, as far as they can be read, are these.
  bool hasPixels(const StudiedPixels& pixels) const;
  /// Rises with every change that belongs in the project file.
  int revision() const { return revision_; }

  /// The cursor stays on its sample, wherever that now is.
  void setCorpus(std::optional<Corpus> read);
  /// In the user's order, with the open one as the settings have it. Their paths differ.
  std::vector<DataSource> allDatasets() const;
  /// Makes it the open dataset and keeps all else. It joins the others, or takes the place of the one with its path.
  void showDataset(const DataSource& source);
  /// The last one stays. Its runs are kept.
  void removeDataset(const std::filesystem::path& path);
  /// Changes the corrections in a step that can be undone.
  void correct(const QString& title, const std::function<void(Corrections&)>& change);

  /// Replaces everything. The corpus is dropped unless one is given.
  void reset(Project project, std::optional<Corpus> read = std::nullopt);
  /// Cheap to call; the function returned does the copying, on any thread.
  std::function<Project()> snapshot() const;

 signals:
  /// Another dataset or project took over. Every part then says that it has changed.
  void replaced();
  void revised();

 private:
  std::vector<Part*> storedParts();

  int revision_ = 0;
};

}  // namespace lbpw::ui
