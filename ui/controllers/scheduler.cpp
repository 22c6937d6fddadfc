#include "ui/controllers/scheduler.hpp"

#include <new>
#include <utility>

#include "core/base/error.hpp"

namespace lbpw::ui {

Scheduler::Scheduler(std::function<void()> wake) : wake_(std::move(wake)) {
  for (const auto& [lane, threads] : {std::pair{Lane::Queued, 1}, {Lane::Background, 8}, {Lane::Instant, 6}})
    for (int thread = 0; thread < threads; ++thread)
      threads_.emplace_back([this, own = lane](const std::stop_token& closing) { serve(own, closing); });
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [lane, jobs] : waiting_) jobs.clear();
    for (auto& [id, stop] : running_) stop.request_stop();
  }
  threads_.clear();
}

JobId Scheduler::submit(Lane lane, Work work) {
  const std::scoped_lock lock(mutex_);
  waiting_[lane].push_back({++lastId_, std::move(work)});
  arrival_.notify_all();
  return lastId_;
}

void Scheduler::cancel(JobId job) {
  std::size_t withdrawn = 0;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = running_.find(job); found != running_.end()) found->second.request_stop();
    for (auto& [lane, jobs] : waiting_)
      withdrawn += std::erase_if(jobs, [&](const Waiting& waiting) { return waiting.id == job; });
  }
  if (withdrawn > 0) announce({job, JobEnd{JobState::Cancelled}});
}

std::vector<JobEvent> Scheduler::takeEvents() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(events_, {});
}

void Scheduler::serve(Lane lane, const std::stop_token& closing) {
  while (true) {
    std::unique_lock lock(mutex_);
    std::deque<Waiting>& jobs = waiting_[lane];
    if (!arrival_.wait(lock, closing, [&] { return !jobs.empty(); })) return;
    const Waiting job = std::move(jobs.front());
    jobs.pop_front();
    const std::stop_token stop = running_[job.id].get_token();
    lock.unlock();

    announce({job.id, perform(job, stop)});

    const std::scoped_lock finished(mutex_);
    running_.erase(job.id);
  }
}

JobEnd Scheduler::perform(const Waiting& job, const std::stop_token& stop) {
  const auto tell = [this, id = job.id](auto news) { announce({id, std::move(news)}); };
  tell(Progress{});
  try {
    job.work(Task(Job(stop, tell), tell));
    return {JobState::Done};
  } catch (const Cancelled&) {
    return {JobState::Cancelled};
  } catch (const std::bad_alloc&) {
    return {JobState::Failed, "There is not enough memory. Try fewer bits or patches, or smaller images."};
  } catch (const std::exception& failure) {
    return {JobState::Failed, failure.what()};
  }
}

void Scheduler::announce(JobEvent event) {
  std::unique_lock lock(mutex_);
  const bool first = events_.empty();
  events_.push_back(std::move(event));
  lock.unlock();
  if (first) wake_();
}

}  // namespace lbpw::ui
