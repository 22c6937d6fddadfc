#pragma once

#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// A dataset that the program generates.
struct BuiltInSample {
  TaskKind task;
  const char* name;  ///< The object name of its button.
  const char* label;
  const char* title;
  const char* folderName;
  MediaKind kind = MediaKind::Image;
  bool particles = false;
  bool solids = false;

  std::filesystem::path folder() const;
};

const std::vector<BuiltInSample>& builtInSamples();
/// Null for any other dataset.
const BuiltInSample* builtInSampleAt(const std::filesystem::path& path);
/// What the user would call the dataset.
QString datasetName(const DataSource& source);

/// Reads the samples of any task into the workspace, and reads them again whenever the settings or the painting need
/// other pixels. A dataset that cannot be read leaves the workspace as it was.
class DatasetOpener : public QObject {
  Q_OBJECT

 public:
  DatasetOpener(Workspace& workspace, JobQueue& jobs);

  /// Starts new work, with the settings that suit it, on `source` or else on loose `images`.
  void open(DataSource source, TaskKind task, std::vector<std::filesystem::path> images = {});
  /// Adds a dataset to the present work, and opens it there.
  void add(DataSource source);
  /// Tries again to read the samples of the present work.
  void reread();
  /// Gives up on a dataset that is being opened.
  void abandon();

  /// Whether samples for `task` are being read.
  bool busy(TaskKind task = TaskKind::Classify) const;

 signals:
  void busyChanged();
  void opened();
  void openFailed(const lbpw::DataSource& source, lbpw::TaskKind task, const QString& reason, bool adding);
  /// The samples of the present work cannot be read.
  void rereadFailed(const QString& reason);
  /// They are not the ones that the results were made from.
  void datasetDiffers();
  /// This painted image is gone, or shows something else now.
  void strokesAstray(const std::filesystem::path& image);

 private:
  /// All that decides which samples are read, and how.
  struct Request {
    DataSource data;
    TaskKind task = TaskKind::Classify;
    Preprocessing preprocessing;
    std::vector<std::filesystem::path> opened;
    std::vector<std::filesystem::path> added;
    std::size_t pixelBudget = 0;
    bool operator==(const Request&) const = default;

    Corpus read(bool generate, const Job& job) const;
  };

  Request wanted() const;
  void followSettings();
  void take(const Corpus& corpus);

  Workspace& workspace_;
  JobSlot opening_;
  JobSlot rereading_;
  Request asked_;
  bool adding_ = false;  ///< `asked_` is to join the present work.
  std::optional<Request> readFor_;
};

}  // namespace lbpw::ui
