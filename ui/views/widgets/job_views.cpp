#include "ui/views/widgets/job_views.hpp"

#include <QProgressBar>
#include <algorithm>
#include <cmath>

namespace lbpw::ui {
namespace {

QString jobTimeText(const JobStatus& status) {
  switch (status.state) {
    case JobState::Waiting:
      return tr("Waiting");
    case JobState::Running: {
      const std::optional<double> left = status.secondsLeft();
      if (!left) return {};
      return *left < 90 ? tr("about %1 s left").arg(std::ceil(*left)) : tr("about %1 left").arg(durationText(*left));
    }
    case JobState::Stopping:
      return tr("Stopping…");
    case JobState::Done:
      return tr("Done in %1").arg(durationText(status.seconds));
    case JobState::Failed:
      return tr("Failed");
    case JobState::Cancelled:
      return tr("Cancelled");
  }
  return {};
}

/// One job: its stage, progress and time left, with a button to cancel it; or how it ended.
class JobRow : public QWidget {
 public:
  explicit JobRow(JobQueue& jobs) {
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    bar_->setFixedWidth(180);
    time_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("about 000 min left")));
    for (QWidget* part : std::initializer_list<QWidget*>{this, cancel_}) {
      QSizePolicy policy = part->sizePolicy();
      policy.setRetainSizeWhenHidden(true);
      part->setSizePolicy(policy);
    }
    setLayout(row({{what_, 1}, bar_, time_, cancel_}));
    connect(cancel_, &QPushButton::clicked, this, [this, &jobs] { jobs.cancel(job_); });
  }

  void showStatus(const JobStatus& status) {
    job_ = status.id;
    const QString detail = status.ended() ? status.error : status.stage;
    what_->setText(detail.isEmpty() ? status.title : status.title + " · " + detail);
    what_->setToolTip(plainTip(what_->text()));
    bar_->setValue(int(1000 * status.fraction));
    bar_->setHidden(status.ended());
    time_->setText(jobTimeText(status));
    cancel_->setHidden(status.ended());
    cancel_->setEnabled(status.state != JobState::Stopping);
  }

 private:
  JobId job_ = 0;
  QLabel* what_ = makeElidedLabel(TextRole::Body, "jobText");
  QProgressBar* bar_ = new QProgressBar;
  QLabel* time_ = makeLabel({}, TextRole::Muted);
  QPushButton* cancel_ = makeButton(tr("Cancel"), "cancelJob", ButtonRole::Quiet);
};

class JobList : public Card {
 public:
  explicit JobList(JobQueue& jobs) : Card(tr("Jobs")), jobs_(jobs) {
    setObjectName("jobList");
    setFixedHeight(11 * fontMetrics().height());
    addControl(makeButton(
        tr("Cancel all"), "cancelAll", [&jobs] { jobs.cancelAll(); }, ButtonRole::Quiet));
    body()->addWidget(scrolling(list_));
    connect(&jobs, &JobQueue::jobChanged, this, &JobList::track);
  }

 private:
  void track(const JobStatus& status) {
    constexpr std::size_t kMostEnded = 30;
    const bool listed = status.state == JobState::Failed || status.lane == Lane::Queued ||
                        (status.lane == Lane::Background && !status.ended());
    if (!listed) return drop(status.id);
    JobRow*& entry = rows_[status.id];
    if (!entry) list_->insertWidget(0, entry = new JobRow(jobs_));
    entry->showStatus(status);
    none_->hide();
    if (status.ended()) ended_.push_back(status.id);
    if (ended_.size() <= kMostEnded) return;
    drop(ended_.front());
    ended_.pop_front();
  }

  void drop(JobId job) {
    const auto entry = rows_.extract(job);
    if (!entry) return;
    entry.mapped()->hide();
    entry.mapped()->deleteLater();
    none_->setVisible(rows_.empty());
  }

  JobQueue& jobs_;
  QLabel* none_ = makeLabel(tr("Comparisons and other long work appear here."), TextRole::Muted);
  QVBoxLayout* list_ = column({none_, nullptr}, 0);
  std::map<JobId, JobRow*> rows_;
  std::deque<JobId> ended_;
};

}  // namespace

QWidget* makeJobList(JobQueue& jobs) { return new JobList(jobs); }

QWidget* makeJobStrip(JobQueue& jobs, QAction* showList) {
  auto* foremost = new JobRow(jobs);
  QPushButton* list = makeButton(
      tr("Jobs"), "showJobs", [showList] { showList->trigger(); }, ButtonRole::Quiet);
  QWidget* strip = widgetOf(row({{foremost, 1}, list}, kGap, {12, 0, 6, 0}));
  strip->setObjectName("jobStrip");
  foremost->hide();
  QObject::connect(&jobs, &JobQueue::jobChanged, strip, [=, &jobs](const JobStatus& changed) {
    if (changed.lane == Lane::Instant) return;
    std::vector<JobStatus> active = jobs.active();
    std::erase_if(active, [](const JobStatus& status) { return status.lane == Lane::Instant; });
    foremost->setVisible(!active.empty());
    list->setText(active.size() > 1 ? tr("Jobs (%1)").arg(active.size()) : tr("Jobs"));
    if (!active.empty()) foremost->showStatus(*std::ranges::min_element(active, {}, &JobStatus::lane));
  });
  return strip;
}

}  // namespace lbpw::ui
