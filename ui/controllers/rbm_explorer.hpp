#pragma once

#include "ui/controllers/job_slot.hpp"
#include "ui/figures/draw/figure.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// The RBMs at hand, from runs or trained on request, and one pixel of the current sample followed through one of them.
class RbmExplorer : public QObject {
  Q_OBJECT

 public:
  using Rbm = std::shared_ptr<const RbmSummary>;
  struct Source {
    QString name;
    Rbm rbm;
  };
  struct Trace {
    figures::Figure ellipses;
    figures::Figure steps;
    QString problem;  ///< In place of the figures.
  };

  RbmExplorer(Workspace& workspace, JobQueue& jobs);

  /// Those of the runs' first trials, then the one trained here.
  std::vector<Source> sources() const;
  /// On the open dataset, with the parameters that RBM-LBP has among the compared methods.
  void train();
  bool training() const { return training_.busy(); }

  /// Absent until a pixel is chosen or the middle one has been followed.
  const std::optional<cv::Point>& pixel() const { return pixel_; }
  void setPixel(cv::Point pixel);
  /// Answers with `traced`. Needs an open dataset of images.
  void trace(const Rbm& rbm);

 signals:
  void changed();
  void trained();
  void traced(const lbpw::ui::RbmExplorer::Trace& trace);

 private:
  Workspace& workspace_;
  JobSlot training_;
  JobSlot tracing_;
  Rbm trained_;
  std::optional<cv::Point> pixel_;
  std::optional<Picture> picture_;  ///< Of the current sample, once it is read.
};

}  // namespace lbpw::ui
