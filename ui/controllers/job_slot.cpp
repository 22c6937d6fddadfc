#include "ui/controllers/job_slot.hpp"

#include <utility>

namespace lbpw::ui {

JobSlot::~JobSlot() { cancel(); }

void JobSlot::start(const QString& title, JobWork work) {
  cancel();
  job_ = queue_->start(title, lane_, this, std::move(work), [this](const JobStatus& status) {
    if (job_ != status.id) return;
    job_.reset();
    if (status.state == JobState::Failed) emit failed(status.error, false);
    if (status.state == JobState::Cancelled) emit failed(tr("Cancelled."), true);
    emit ended();
  });
}

void JobSlot::cancel() {
  const std::optional<JobId> job = std::exchange(job_, std::nullopt);
  if (job && queue_) queue_->cancel(*job);
}

}  // namespace lbpw::ui
