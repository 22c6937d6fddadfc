#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QPointer>
#include <QString>
#include <QThreadPool>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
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
class RunningJob : public Job {
 public:
  using Delivery = std::function<void()>;

  RunningJob(Job job, std::function<void(Delivery)> post) : Job(std::move(job)), post_(std::move(post)) {}

  /// Runs `delivery` on the GUI thread, unless the job is cancelled first. For results, partial ones too.
  void post(Delivery delivery) const { post_(std::move(delivery)); }

 private:
  std::function<void(Delivery)> post_;
};

enum class JobState { Waiting, Running, Stopping, Done, Failed, Cancelled };

using JobWork = std::function<void(const RunningJob&)>;

struct JobStatus {
  JobId id = 0;
  QString title;
  Lane lane = Lane::Queued;
  JobState state = JobState::Waiting;
  QString stage;
  double fraction = 0;
  double seconds = 0;  ///< Spent running.
  QString error;

  bool ended() const { return state == JobState::Done || state == JobState::Failed || state == JobState::Cancelled; }
  /// Absent until there is enough progress to judge by.
  std::optional<double> secondsLeft() const;
};

/// Work that hands what `work(task)` returns to `done(value)` on the GUI thread; for void, to `done()`.
/// `work` runs on another thread, so it must capture values only, never a widget or the workspace.
template <class Work, class Done>
JobWork thenDeliver(Work work, Done done) {
  return [work = std::move(work), done = std::move(done)](const RunningJob& task) mutable {
    using Value = std::invoke_result_t<Work&, const RunningJob&>;
    if constexpr (std::is_void_v<Value>) {
      work(task);
      task.post(done);
    } else {
      task.post([done, value = std::make_shared<Value>(work(task))]() mutable { done(std::move(*value)); });
    }
  };
}

/// The bridge from worker threads to the event loop. Every call and every signal is on the GUI thread.
/// Destroying it cancels all work and waits for it.
class JobQueue : public QObject {
  Q_OBJECT

 public:
  using Ended = std::function<void(const JobStatus&)>;

  explicit JobQueue(QObject* parent = nullptr);
  ~JobQueue() override;

  /// Nothing is delivered once the job is cancelled or `owner` is gone. `ended` hears of failures and cancellation too.
  JobId start(const QString& title, Lane lane, QObject* owner, JobWork work, Ended ended = {});
  void cancel(JobId job);
  void cancelAll();

  /// Of the jobs that have not ended, oldest first.
  std::vector<JobStatus> active() const;
  bool idle() const { return entries_.empty(); }

 signals:
  void jobChanged(const lbpw::ui::JobStatus& status);
  void called(QPrivateSignal);

 private:
  struct Ticket;
  struct Entry {
    JobStatus status;
    QPointer<QObject> owner;
    Ended ended;
    QElapsedTimer clock;
    std::shared_ptr<Ticket> ticket;
  };

  /// On a worker thread.
  void perform(JobId job, Ticket& ticket);
  /// From any thread. Calls arrive on the GUI thread in order.
  void post(std::function<void()> call);
  void runOldestCall();
  /// Cancels a job whose owner is gone.
  bool isWanted(JobId job);
  void advance(Entry& entry, const Progress& progress);
  void conclude(JobId job, JobState state, const QString& error = {});

  std::map<JobId, Entry> entries_;
  JobId lastId_ = 0;
  std::mutex postedMutex_;  ///< Ours and not Qt's, so that ThreadSanitizer sees it.
  std::deque<std::function<void()>> posted_;
  std::array<QThreadPool, 3> lanes_;
};

}  // namespace lbpw::ui
