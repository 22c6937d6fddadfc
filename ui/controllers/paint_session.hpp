#pragma once

#include "core/analysis/overlay.hpp"
#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// The workspace as a task on pixels sees it: the image on show, the edits of the painting, and what a model learns.
class PaintSession : public QObject {
  Q_OBJECT

 public:
  /// The image on show.
  struct Shown {
    int image = -1;
    ViewedPicture picture;
    cv::Mat storedLabels;
    PixelSize pixelSize;  ///< What its file says.
  };

  PaintSession(Workbench& bench, TaskKind task, QObject* parent);

  Workbench& bench() const { return bench_; }
  const Painting& painting() const { return bench_.workspace.painting(); }
  /// Null while there are no images, or another task is in hand.
  const Corpus* data() const { return bench_.workspace.task() == task_ ? bench_.workspace.corpus().get() : nullptr; }
  const std::vector<Sample>& samples() const;
  /// False with a model that was opened.
  bool learns() const { return painting().model.empty(); }
  /// The settings with the one method that a model is trained with.
  Experiment training() const;
  /// Rises whenever something changes that a model learns from.
  int revision() const { return revision_; }

  /// Changes the painting, the methods or the task's settings in a step that can be undone; see `pushEdit`.
  void edit(const QString& title, const std::function<void(Painting&, Experiment&)>& change, int mergeId = -1);
  void addStroke(const Stroke& stroke);
  /// Whether the dataset's label files have this class, so that it cannot be removed.
  bool isStoredClass(int label) const;

  const Shown& shown() const { return shown_; }
  /// Of the image on show: the one that the user gave, or else its file's.
  PixelSize pixelSize() const { return painting().pixelSize.value_or(shown_.pixelSize); }
  /// It holds for every image, until other work is opened.
  void setDisplay(const Display& display);
  const Display& display() const { return display_; }
  int chosen() const { return bench_.workspace.cursor().sample; }
  void choose(int image);
  /// Why the chosen image cannot be shown, or which files were skipped.
  const QString& problem() const { return problem_; }

 signals:
  void shownChanged();
  void displayChanged();
  void trainingDataChanged();

 private:
  void showChosen();
  void noteTrainingData();

  Workbench& bench_;
  TaskKind task_;
  Shown shown_;
  Display display_;
  QString problem_;
  std::tuple<std::shared_ptr<const Corpus>, Experiment, decltype(Painting::strokes), int> trainingData_;
  int revision_ = 0;
  int known_ = 0;  ///< The number of images when they were last read.
  JobSlot showing_;
};

}  // namespace lbpw::ui
