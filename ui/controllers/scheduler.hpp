#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <variant>
#include <vector>

#include "core/base/job.hpp"

namespace lbpw::ui {

using JobId = std::uint64_t;

/// Lanes never wait for each other. Their threads only steer: heavy loops run on the core's one worker pool.
enum class Lane {
  Queued,      ///< Experiments and training: one at a time, in order.
  Background,  ///< Seconds of work that a view is waiting for: reading a dataset, a study, saving.
  Instant,     ///< Milliseconds of work, such as a preview. Left out of the list of jobs unless it fails.
};

/// What running work reports to.
class Task : public Job {
 public:
  using Delivery = std::function<void()>;

  Task(Job job, std::function<void(Delivery)> post) : Job(std::move(job)), post_(std::move(post)) {}

  /// Runs `delivery` on the GUI thread, unless the job is cancelled first. For results, partial ones too.
  void post(Delivery delivery) const { post_(std::move(delivery)); }

 private:
  std::function<void(Delivery)> post_;
};

enum class JobState { Waiting, Running, Stopping, Done, Failed, Cancelled };

struct JobEnd {
  JobState state = JobState::Done;
  std::string error;
};

/// One piece of news from a job. Those of one job arrive in order: a Progress first if it starts, a JobEnd last.
struct JobEvent {
  JobId job = 0;
  std::variant<Progress, Task::Delivery, JobEnd> news;
};

/// The threads behind the job queue and all that they share. It knows no Qt, so that a sanitizer sees every lock.
class Scheduler {
 public:
  using Work = std::function<void(const Task&)>;

  /// `wake` is called, from any thread, when there are events to take and there were none before.
  explicit Scheduler(std::function<void()> wake);
  /// Cancels all work and waits for it.
  ~Scheduler();

  JobId submit(Lane lane, Work work);
  void cancel(JobId job);
  std::vector<JobEvent> takeEvents();

 private:
  struct Waiting {
    JobId id = 0;
    Work work;
  };

  void serve(Lane lane, const std::stop_token& closing);
  JobEnd perform(const Waiting& job, const std::stop_token& stop);
  void announce(JobEvent event);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::map<Lane, std::deque<Waiting>> waiting_;
  std::map<JobId, std::stop_source> running_;
  std::vector<JobEvent> events_;
  JobId lastId_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace lbpw::ui
