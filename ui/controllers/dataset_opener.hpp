#pragma once

#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Where the built-in sample of this kind is generated.
std::filesystem::path sampleFolder(MediaKind kind);
bool isBuiltInSample(const DataSource& source);
/// What the user would call the dataset.
QString datasetName(const DataSource& source);

/// Reads datasets into the workspace, and reads the open one again whenever its settings need other pixels.
/// A dataset that cannot be read leaves the workspace as it was.
class DatasetOpener : public QObject {
  Q_OBJECT

 public:
  DatasetOpener(Workspace& workspace, JobQueue& jobs);

  /// Starts new work on `source`, with the settings that suit it.
  void open(DataSource source);
  /// Keeps the work, and looks for its dataset at `path`.
  void relocateTo(const std::filesystem::path& path);
  /// Tries again to read the dataset of the settings.
  void reread();
  /// Gives up on a dataset that is being opened.
  void abandon();

  bool busy() const { return opening_.busy() || rereading_.busy(); }

 signals:
  void busyChanged();
  void opened();
  void openFailed(const lbpw::DataSource& source, const QString& reason);
  /// The dataset of the present work cannot be read.
  void rereadFailed(const QString& reason);
  /// It is not the one that the results were made from.
  void datasetDiffers();

 private:
  void followSettings();
  void takeCorpus(const Corpus& corpus);

  Workspace& workspace_;
  JobSlot opening_;
  JobSlot rereading_;
  DataSource asked_;
  std::optional<std::pair<DataSource, Preprocessing>> readFor_;
};

}  // namespace lbpw::ui
