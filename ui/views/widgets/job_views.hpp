#pragma once

#include <QProgressBar>
#include <deque>

#include "ui/controllers/job_queue.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// One job: its stage, progress and time left, with a button to cancel it; or how it ended.
class JobRow : public QWidget {
 public:
  explicit JobRow(JobQueue& jobs);

  void showStatus(const JobStatus& status);

 private:
  JobId job_ = 0;
  QLabel* what_ = makeElidedLabel();
  QProgressBar* bar_ = new QProgressBar;
  QLabel* time_ = makeLabel({}, TextRole::Muted);
  QPushButton* cancel_ = makeButton(tr("Cancel"), "cancelJob", ButtonRole::Quiet);
};

/// For the status bar: the job that has been under way longest, and how many more there are.
class JobStrip : public QWidget {
 public:
  /// Its button triggers `showList`.
  JobStrip(JobQueue& jobs, QAction* showList);

 private:
  void showForemost();

  JobQueue& jobs_;
  JobRow* row_;
  QPushButton* list_ = makeButton({}, "showJobs", ButtonRole::Quiet);
};

/// The jobs under way, the experiments that have ended, and every failure with its reason.
class JobList : public Card {
 public:
  explicit JobList(JobQueue& jobs);

 private:
  void track(const JobStatus& status);
  void drop(JobId job);

  JobQueue& jobs_;
  QVBoxLayout* list_ = column({nullptr});
  QLabel* none_ = makeLabel(tr("Comparisons and other long work appear here."), TextRole::Muted);
  std::map<JobId, JobRow*> rows_;
  std::deque<JobId> ended_;
};

}  // namespace lbpw::ui
