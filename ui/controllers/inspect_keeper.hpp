#pragma once

#include "core/tasks/inspect/inspect_evaluation.hpp"
#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// The inspector in hand, its scores of the images that it has not learned from, and its map of the one on show.
class InspectKeeper : public QObject {
  Q_OBJECT

 public:
  explicit InspectKeeper(PaintSession& session);

  /// With the threshold that the user has chosen. Null until one is trained or opened.
  const Inspector* model() const { return model_ ? &*model_ : nullptr; }
  bool training() const { return training_.busy(); }
  /// Strokes or settings have changed since it was trained.
  bool stale() const { return model_ && stale_; }
  void train();

  /// Of the labelled test images.
  const InspectResult& result() const { return result_; }
  /// Of a test image or an added one.
  std::optional<double> scoreOf(int image) const;
  /// Of the image on show; without a map until it is known.
  const Inspection& inspection() const { return inspection_; }
  const std::vector<Defect>& defects() const { return defects_; }
  const QString& obstacle() const { return obstacle_; }

 signals:
  /// Also when its threshold, `training` or the scores change.
  void modelChanged();
  void mapChanged();

 private:
  void adopt(std::optional<Inspector> model);
  void applyThreshold();
  void scoreImages();
  void inspectShown();

  PaintSession& session_;

  std::optional<Inspector> model_;
  Painting learned_;  ///< As it was when the model was trained.
  bool stale_ = false;
  InspectResult result_;
  std::map<std::filesystem::path, double> scores_;
  Inspection inspection_;
  std::vector<Defect> defects_;
  QString obstacle_;
  JobSlot training_;
  JobSlot scoring_;
  JobSlot mapping_;
};

}  // namespace lbpw::ui
