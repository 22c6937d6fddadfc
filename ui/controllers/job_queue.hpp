#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QPointer>
#include <QString>
#include <memory>
#include <optional>
#include <type_traits>

#include "ui/controllers/scheduler.hpp"

namespace lbpw::ui {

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
Scheduler::Work thenDeliver(Work work, Done done) {
  return [work = std::move(work), done = std::move(done)](const Task& task) mutable {
    using Value = std::invoke_result_t<Work&, const Task&>;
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

  /// Nothing is delivered once the job is cancelled or `owner` is gone. `ended` hears of failures and cancellation too.
  JobId start(const QString& title, Lane lane, QObject* owner, Scheduler::Work work, Ended ended = {});
  void cancel(JobId job);
  void cancelAll();

  /// Of the jobs that have not ended, oldest first.
  std::vector<JobStatus> active() const;
  bool idle() const { return entries_.empty(); }

 signals:
  void jobChanged(const lbpw::ui::JobStatus& status);

 private:
  struct Entry {
    JobStatus status;
    QPointer<QObject> owner;
    Ended ended;
    QElapsedTimer clock;
  };

  void dispatch();
  void advance(Entry& entry, const Progress& progress);
  void conclude(JobId job, const JobEnd& end);

  std::map<JobId, Entry> entries_;
  std::deque<JobEvent> inbox_;
  Scheduler scheduler_;
};

}  // namespace lbpw::ui
