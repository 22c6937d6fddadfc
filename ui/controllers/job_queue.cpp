#include "ui/controllers/job_queue.hpp"

#include <atomic>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/failure.hpp"
#include "core/base/handover.hpp"

namespace lbpw::ui {

/// What the GUI thread and a worker share. `work` belongs to whichever claims it first.
struct JobQueue::Ticket {
  JobWork work;
  std::stop_source stop;
  std::atomic_flag claimed;
};

std::optional<double> JobStatus::secondsLeft() const {
  if (state != JobState::Running || fraction < 0.03 || seconds < 0.5) return std::nullopt;
  return seconds * (1 - fraction) / fraction;
}

JobQueue::JobQueue(QObject* parent) : QObject(parent) {
  for (const auto& [lane, threads] : {std::pair{Lane::Queued, 1}, {Lane::Background, 8}, {Lane::Instant, 6}})
    lanes_.at(std::size_t(lane)).setMaxThreadCount(threads);
  connect(this, &JobQueue::called, this, &JobQueue::runOldestCall, Qt::QueuedConnection);
}

JobQueue::~JobQueue() {
  for (QThreadPool& lane : lanes_) lane.clear();
  for (const auto& [id, entry] : entries_) entry.ticket->stop.request_stop();
  for (QThreadPool& lane : lanes_) lane.waitForDone();
  takeOver(&lanes_);
}

JobId JobQueue::start(const QString& title, Lane lane, QObject* owner, JobWork work, Ended ended) {
  const JobStatus status{.id = ++lastId_, .title = title, .lane = lane};
  const auto ticket = std::make_shared<Ticket>();
  ticket->work = std::move(work);
  entries_[status.id] = {.status = status, .owner = owner, .ended = std::move(ended), .ticket = ticket};
  static const char channel = 0;
  std::function<void()> run = [this, job = status.id, ticket] {
    takeOver(&channel);
    if (!ticket->claimed.test_and_set()) perform(job, *ticket);
    handOver(&lanes_);
  };
  handOver(&channel);
  lanes_.at(std::size_t(lane)).start(std::move(run));
  emit jobChanged(status);
  return status.id;
}

void JobQueue::cancel(JobId job) {
  const auto found = entries_.find(job);
  if (found == entries_.end() || found->second.status.state == JobState::Stopping) return;
  Entry& entry = found->second;
  entry.status.state = JobState::Stopping;
  entry.ticket->stop.request_stop();
  if (!entry.ticket->claimed.test_and_set()) {
    entry.ticket->work = {};
    post([this, job] { conclude(job, JobState::Cancelled); });
  }
  emit jobChanged(JobStatus(entry.status));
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

void JobQueue::perform(JobId job, Ticket& ticket) {
  const auto deliver = [this, job](RunningJob::Delivery delivery) {
    post([this, job, delivery = std::move(delivery)] {
      if (isWanted(job)) delivery();
    });
  };
  const auto report = [=, this](const Progress& progress) {
    deliver([=, this] { advance(entries_.at(job), progress); });
  };
  JobState state = JobState::Failed;
  QString error;
  try {
    report({});
    std::exchange(ticket.work, {})(RunningJob(Job(ticket.stop.get_token(), report), deliver));
    state = JobState::Done;
  } catch (const Cancelled&) {
    state = JobState::Cancelled;
  } catch (...) {
    error = QString::fromStdString(describeFailure());
  }
  post([=, this] { isWanted(job) ? conclude(job, state, error) : conclude(job, JobState::Cancelled); });
}

void JobQueue::post(std::function<void()> call) {
  const std::scoped_lock lock(postedMutex_);
  posted_.push_back(std::move(call));
  emit called(QPrivateSignal());
}

void JobQueue::runOldestCall() {
  std::unique_lock lock(postedMutex_);
  const std::function<void()> call = std::move(posted_.front());
  posted_.pop_front();
  lock.unlock();
  call();
}

bool JobQueue::isWanted(JobId job) {
  const auto found = entries_.find(job);
  if (found == entries_.end()) return false;
  if (found->second.owner) return found->second.status.state != JobState::Stopping;
  cancel(job);
  return false;
}

void JobQueue::advance(Entry& entry, const Progress& progress) {
  if (!entry.clock.isValid()) entry.clock.start();
  entry.status.state = JobState::Running;
  entry.status.stage = QString::fromStdString(progress.stage);
  entry.status.fraction = progress.fraction;
  entry.status.seconds = double(entry.clock.elapsed()) / 1000;
  emit jobChanged(JobStatus(entry.status));
}

void JobQueue::conclude(JobId job, JobState state, const QString& error) {
  Entry entry = std::move(entries_.extract(job).mapped());
  entry.status.state = state;
  entry.status.error = error;
  if (entry.clock.isValid()) entry.status.seconds = double(entry.clock.elapsed()) / 1000;
  emit jobChanged(entry.status);
  if (entry.owner && entry.ended) entry.ended(entry.status);
}

}  // namespace lbpw::ui
