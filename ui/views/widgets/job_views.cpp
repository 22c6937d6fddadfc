#include "ui/views/widgets/job_views.hpp"

#include <QAction>
#include <algorithm>
#include <cmath>

#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

QString jobTimeText(const JobStatus& status) {
  switch (status.state) {
    case JobState::Waiting:
      return JobRow::tr("Waiting");
    case JobState::Running: {
      const std::optional<double> left = status.secondsLeft();
      if (!left) return {};
      return *left < 90 ? JobRow::tr("about %1 s left").arg(std::ceil(*left))
                        : JobRow::tr("about %1 left").arg(durationText(*left));
    }
    case JobState::Stopping:
      return JobRow::tr("Stopping…");
    case JobState::Done:
      return JobRow::tr("Done in %1").arg(durationText(status.seconds));
    case JobState::Failed:
      return JobRow::tr("Failed");
    case JobState::Cancelled:
      return JobRow::tr("Cancelled");
  }
  return {};
}

}  // namespace

JobRow::JobRow(JobQueue& jobs) {
  what_->setObjectName("jobText");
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

void JobRow::showStatus(const JobStatus& status) {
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

JobStrip::JobStrip(JobQueue& jobs, QAction* showList) : jobs_(jobs), row_(new JobRow(jobs)) {
  setObjectName("jobStrip");
  QHBoxLayout* line = row({{row_, 1}, list_});
  line->setContentsMargins(12, 0, 6, 0);
  setLayout(line);
  connect(list_, &QPushButton::clicked, showList, &QAction::trigger);
  connect(&jobs, &JobQueue::jobChanged, this, [this](const JobStatus& status) {
    if (status.lane != Lane::Instant) showForemost();
  });
  showForemost();
}

void JobStrip::showForemost() {
  std::vector<JobStatus> active = jobs_.active();
  std::erase_if(active, [](const JobStatus& status) { return status.lane == Lane::Instant; });
  row_->setVisible(!active.empty());
  list_->setText(active.size() > 1 ? tr("Jobs (%1)").arg(active.size()) : tr("Jobs"));
  if (!active.empty()) row_->showStatus(*std::ranges::min_element(active, {}, &JobStatus::lane));
}

JobList::JobList(JobQueue& jobs) : Card(tr("Jobs")), jobs_(jobs) {
  setObjectName("jobList");
  setFixedHeight(11 * fontMetrics().height());
  QPushButton* cancelAll = makeButton(tr("Cancel all"), "cancelAll", ButtonRole::Quiet);
  connect(cancelAll, &QPushButton::clicked, &jobs, &JobQueue::cancelAll);
  addControl(cancelAll);
  list_->setSpacing(0);
  list_->insertWidget(0, none_);
  body()->addWidget(scrolling(list_));
  connect(&jobs, &JobQueue::jobChanged, this, &JobList::track);
}

void JobList::track(const JobStatus& status) {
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

void JobList::drop(JobId job) {
  const auto entry = rows_.extract(job);
  if (!entry) return;
  entry.mapped()->hide();
  entry.mapped()->deleteLater();
  none_->setVisible(rows_.empty());
}

}  // namespace lbpw::ui
