#pragma once

#include "ui/controllers/job_queue.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// For the status bar: the job that has been under way longest, and a button for `showList` that counts the rest.
QWidget* makeJobStrip(JobQueue& jobs, QAction* showList);
/// The jobs under way, the experiments that have ended, and every failure with its reason.
QWidget* makeJobList(JobQueue& jobs);

}  // namespace lbpw::ui
