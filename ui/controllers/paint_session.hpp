#pragma once

#include <QUndoStack>

#include "core/analysis/overlay.hpp"
#include "core/store/pixel_model_file.hpp"
#include "core/tasks/painting.hpp"
#include "ui/controllers/job_slot.hpp"

namespace lbpw::ui {

struct Workbench;

/// The images of a job on pixels, the one on show, and the user's painting with its history. The painting is the
/// workspace's task work, so projects and crash recovery keep it.
class PaintSession : public QObject {
  Q_OBJECT

 public:
  /// The image on show.
  struct Shown {
    int image = -1;
    ViewedPicture picture;
    cv::Mat storedLabels;
  };

  PaintSession(Workbench& bench, TaskKind task);

  TaskKind task() const { return task_; }
  JobQueue& jobs() const;
  QUndoStack& history() { return history_; }

  /// A dataset's folder, images or a model. The present work stays until that is read.
  void open(const std::vector<std::filesystem::path>& paths);
  void openSample();
  void abandon() { opening_.cancel(); }
  void addImages(const std::vector<std::filesystem::path>& paths);
  QString name() const;

  const Painting& painting() const { return painting_; }
  /// Changes it in a step that can be undone. Steps that follow each other with one `mergeId` become one.
  void edit(const QString& title, const std::function<void(Painting&)>& change, int mergeId = -1);
  void addStroke(const Stroke& stroke);
  /// Whether the dataset's label files have this class, so that it cannot be removed.
  bool isStoredClass(int label) const;

  /// Null while there are no images.
  const PixelCorpus* data() const { return contents_.data ? &*contents_.data : nullptr; }
  const std::vector<Sample>& samples() const;
  /// The model that was opened; nothing is learned then.
  const std::optional<PixelModel>& storedModel() const { return contents_.model; }
  bool reading() const { return reading_.busy(); }
  /// Why the images, or the one chosen, cannot be shown; or which files were skipped.
  const QString& problem() const { return problem_; }

  const Shown& shown() const { return shown_; }
  int chosen() const { return chosen_; }
  void choose(int image);

 signals:
  /// Other work took over. `dataChanged` follows.
  void replaced();
  void dataChanged();
  void shownChanged();
  void paintingChanged();
  /// Also, when something changed that a model learns from.
  void trainingDataChanged();

 private:
  class Edit;
  struct Contents {  // NOLINT(bugprone-exception-escape): moving a cv::Mat is not marked noexcept.
    std::optional<PixelCorpus> data;
    std::optional<PixelModel> model;
  };

  static Contents readContents(TaskKind task, Painting& painting, std::size_t pixelBudget, const Job& job);
  void begin(const QString& title, Painting painting, std::function<void(const Job&)> prepare = {});
  void restore();
  void reread();
  void adopt(Contents contents);
  void setPainting(Painting painting);

  Workbench& bench_;
  TaskKind task_;
  Painting painting_;
  Contents contents_;
  std::optional<Contents> opened_;  ///< Read for the work that is about to begin.
  Shown shown_;
  int chosen_ = -1;
  QString problem_;
  QUndoStack history_;
  JobSlot opening_;
  JobSlot reading_;
  JobSlot showing_;
};

}  // namespace lbpw::ui
