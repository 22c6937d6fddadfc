#pragma once

#include "ui/controllers/job_queue.hpp"

namespace lbpw::ui {

/// Holds the one job whose answer a view is waiting for. Starting another, or destroying the slot, cancels it, so a
/// stale result never replaces a newer one.
///
///     slot_.run(tr("Evidence"), [model, file](const Job& job) { return evidenceMap(model, file, {}, job); },
///               [this](const EvidenceMap& map) { show(map); });
class JobSlot : public QObject {
  Q_OBJECT

 public:
  JobSlot(JobQueue& queue, Lane lane) : queue_(&queue), lane_(lane) {}
  ~JobSlot() override;

  /// See `thenDeliver`.
  template <class Work, class Done>
  void run(const QString& title, Work work, Done done) {
    start(title, thenDeliver(std::move(work), std::move(done)));
  }
  void start(const QString& title, JobWork work);
  /// Drops the job without a signal.
  void cancel();
  bool busy() const { return job_.has_value(); }

 signals:
  /// The latest job is over, however that came about; its result has been delivered by now.
  void ended();
  /// It failed, or the user cancelled it: `reason` is a sentence to show in place of its result.
  void failed(const QString& reason, bool cancelled);

 private:
  QPointer<JobQueue> queue_;
  Lane lane_;
  std::optional<JobId> job_;
};

}  // namespace lbpw::ui
