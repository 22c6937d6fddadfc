#pragma once

#include <QTimer>

#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// Steps the workspace through the frames of its current clip, which it decodes ahead in stretches. It stops at the
/// end, and when anything else changes the sample or the frame.
class ClipPlayer : public Part {
 public:
  ClipPlayer(Workspace& workspace, JobQueue& jobs);

  /// From the current frame, or from the start if that is the last.
  void play();
  void stop();
  bool playing() const { return clock_.isActive(); }
  /// The current frame; empty unless it is being played.
  const cv::Mat& picture() const { return shown_; }

 private:
  void advance();

  Workspace& workspace_;
  JobSlot decoding_;
  QTimer clock_;
  std::deque<cv::Mat> ahead_;  ///< From frame `next_` on.
  cv::Mat shown_;
  int next_ = 0;
  bool advancing_ = false;
};

}  // namespace lbpw::ui
