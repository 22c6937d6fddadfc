#pragma once

#include "core/analysis/overlay.hpp"
#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// The workspace as a task on pixels sees it: the image on show, the edits of the painting, and what a model learns.
class PaintSession : public QObject {
  Q_OBJECT

 public:
  /// The image on show, or the frame of a volume or a time-lapse series.
  struct Shown {
    int image = -1;
    int frame = 0;
    ViewedPicture picture;
    cv::Mat storedLabels;
    PixelSize pixelSize;            ///< What its file says.
    std::optional<Volume> stack;    ///< If it has several frames.
    std::vector<int> storedFrames;  ///< Those that its label file labels.

    Geometry geometry() const { return stack ? stack->geometry() : Geometry(); }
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
  /// To the frame on show.
  void addStroke(const Stroke& drawn);
  /// Whether the dataset's label files have this class, so that it cannot be removed.
  bool isStoredClass(int label) const;

  const Shown& shown() const { return shown_; }
  /// Of the image on show: the one that the user gave, or else its file's.
  PixelSize pixelSize() const { return statedPixelSize().value_or(shown_.pixelSize); }
  /// Nothing for volumes, whose spacing is a setting of the data.
  std::optional<PixelSize> statedPixelSize() const { return holdsVolumes() ? std::nullopt : painting().pixelSize; }
  bool holdsVolumes() const { return data() && data()->holdsVolumes(); }
  /// It holds for every image, and the project keeps it.
  void setDisplay(const Display& display);
  const Display& display() const { return display_; }
  int chosen() const { return bench_.workspace.cursor().sample; }
  void choose(int image);
  /// It is on show a moment later.
  int chosenFrame() const { return frame_; }
  void chooseFrame(int frame);
  /// Through the sections of this time, or through the times of a series of images; no farther than their ends.
  void stepFrames(int steps);
  /// Those of the sample on show with strokes or stored labels, ascending.
  std::vector<int> labelledFrames() const;
  /// Why the chosen image cannot be shown, or which files were skipped.
  const QString& problem() const { return problem_; }

 signals:
  void shownChanged();
  /// Another frame of the same sample is on show.
  void frameChanged();
  void displayChanged();
  void trainingDataChanged();

 private:
  void showChosen();
  void noteTrainingData();

  Workbench& bench_;
  TaskKind task_;
  Shown shown_;
  int frame_ = 0;
  Display display_;
  QString problem_;
  std::tuple<std::shared_ptr<const Corpus>, Experiment, decltype(Painting::strokes), int> trainingData_;
  int revision_ = 0;
  int known_ = 0;  ///< The number of images when they were last read.
  JobSlot showing_;
  JobSlot turning_;
};

}  // namespace lbpw::ui
