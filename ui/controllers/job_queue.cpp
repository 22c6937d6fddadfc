#include "ui/controllers/job_queue.hpp"

namespace lbpw::ui {

std::optional<double> JobStatus::secondsLeft() const {
  if (state != JobState::Running || fraction < 0.03 || seconds < 0.5) return std::nullopt;
  return seconds * (1 - fraction) / fraction;
}

JobQueue::JobQueue(QObject* parent)
    : QObject(parent),
      scheduler_([this] { QMetaObject::invokeMethod(this, &JobQueue::dispatch, Qt::QueuedConnection); }) {}

JobId JobQueue::start(const QString& title, Lane lane, QObject* owner, Scheduler::Work work, Ended ended) {
  const JobId id = scheduler_.submit(lane, std::move(work));
  const JobStatus status{.id = id, .title = title, .lane = lane};
  entries_[id] = {status, owner, std::move(ended)};
  emit jobChanged(status);
  return id;
}

void JobQueue::cancel(JobId job) {
  const auto found = entries_.find(job);
  if (found == entries_.end() || found->second.status.state == JobState::Stopping) return;
  found->second.status.state = JobState::Stopping;
  scheduler_.cancel(job);
  emit jobChanged(JobStatus(found->second.status));
}

void JobQueue::cancelAll() {
  for (const JobStatus& status : active()) cancel(status.id);
}

std::vector<JobStatus> JobQueue::active() const {
  std::vector<JobStatus> statuses;
  statuses.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) statuses.push_back(entry.status);
  return statuses;
}

// A delivery may open a dialog, whose event loop comes back here: the shared inbox keeps events in order even then.
void JobQueue::dispatch() {
  for (JobEvent& event : scheduler_.takeEvents()) inbox_.push_back(std::move(event));
  while (!inbox_.empty()) {
    const JobEvent event = std::move(inbox_.front());
    inbox_.pop_front();
    Entry& entry = entries_.at(event.job);
    const bool wanted = entry.owner && entry.status.state != JobState::Stopping;
    if (const auto* end = std::get_if<JobEnd>(&event.news))
      conclude(event.job, wanted ? *end : JobEnd{JobState::Cancelled});
    else if (!wanted)
      cancel(event.job);
    else if (const auto* progress = std::get_if<Progress>(&event.news))
      advance(entry, *progress);
    else
      std::get<Task::Delivery>(event.news)();
  }
}

void JobQueue::advance(Entry& entry, const Progress& progress) {
  if (!entry.clock.isValid()) entry.clock.start();
  entry.status.state = JobState::Running;
  entry.status.stage = QString::fromStdString(progress.stage);
  entry.status.fraction = progress.fraction;
  entry.status.seconds = double(entry.clock.elapsed()) / 1000;
  emit jobChanged(JobStatus(entry.status));
}

void JobQueue::conclude(JobId job, const JobEnd& end) {
  Entry entry = std::move(entries_.extract(job).mapped());
  entry.status.state = end.state;
  entry.status.error = QString::fromStdString(end.error);
  if (entry.clock.isValid()) entry.status.seconds = double(entry.clock.elapsed()) / 1000;
  emit jobChanged(entry.status);
  if (entry.owner && entry.ended) entry.ended(entry.status);
}

}  // namespace lbpw::ui
