#include "ui/controllers/project_keeper.hpp"

#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

/// In a recovery file's view state: the project that it is a newer state of.
constexpr const char* kRecoveredFrom = "recovered-from";

/// A later version may write the same format with methods that this one lacks.
Project loadUsableProject(const std::filesystem::path& file) {
  Project project = loadProject(file);
  const auto check = [](const Experiment& experiment) {
    for (const MethodSpec& method : experiment.methods) methodTitle(experiment.taskKind(), method);
  };
  check(project.settings);
  for (const ExperimentResult& result : project.results) check(result.experiment);
  return project;
}

}  // namespace

ProjectKeeper::ProjectKeeper(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), jobs_(jobs), opening_(jobs, Lane::Background), backup_(jobs, Lane::Instant) {
  lull_.setSingleShot(true);
  lull_.setInterval(1000);
  connect(&lull_, &QTimer::timeout, this, &ProjectKeeper::updateRecovery);
  connect(&workspace_, &Workspace::revised, this, &ProjectKeeper::changed);
  connect(this, &ProjectKeeper::changed, this, [this] {
    if (!lull_.isActive()) lull_.start();
  });
}

bool ProjectKeeper::hasUnsavedWork() const {
  return workspace_.revision() != savedRevision_ && (workspace_.holdsWork() || !file_.empty());
}

void ProjectKeeper::startAfresh() {
  ++work_;
  file_.clear();
  savedRevision_ = workspace_.revision();
  emit changed();
}

void ProjectKeeper::open(const std::filesystem::path& file) {
  const auto adopt = [this, whole = std::filesystem::absolute(file)](Project project) {
    workspace_.reset(std::move(project));
    startAfresh();
    file_ = whole;
    emit changed();
    emit opened();
  };
  opening_.run(
      tr("Open %1").arg(shown(file.filename())), [file](const Job&) { return loadUsableProject(file); }, adopt);
}

void ProjectKeeper::recover(const std::shared_ptr<RecoveryFile>& orphan) {
  const auto adopt = [this, orphan](Project project) {
    const std::filesystem::path original = project.view[kRecoveredFrom];
    project.view.erase(kRecoveredFrom);
    workspace_.reset(std::move(project));
    startAfresh();
    file_ = original;
    savedRevision_ = -1;
    orphan->claim();
    recovery_ = orphan;
    emit changed();
    emit opened();
  };
  opening_.run(
      tr("Recover unsaved work"), [file = orphan->path()](const Job&) { return loadUsableProject(file); }, adopt);
}

void ProjectKeeper::save(const std::filesystem::path& file, const std::function<void()>& then) {
  saves_.push_back({std::filesystem::absolute(file), workspace_.snapshot(), workspace_.revision(), work_, then});
  if (saves_.size() == 1) writeNext();
}

void ProjectKeeper::writeNext() {
  const Save& next = saves_.front();
  const auto write = [file = next.file, snapshot = next.snapshot](const Job&) {
    saveProject(snapshot(), file, Overwrite::Yes);
  };
  const auto conclude = [this](const JobStatus& status) {
    const Save save = std::move(saves_.front());
    saves_.pop_front();
    if (!saves_.empty()) writeNext();
    const bool written = status.state == JobState::Done;
    if (written && save.work == work_) {
      file_ = save.file;
      savedRevision_ = save.revision;
      emit saved();
    }
    emit changed();
    if (written && save.then) save.then();
  };
  jobs_.start(tr("Save %1").arg(shown(next.file.filename())), Lane::Background, this, write, conclude);
}

void ProjectKeeper::updateRecovery() {
  if (backup_.busy()) return lull_.start();
  if (!hasUnsavedWork()) return recovery_.reset();
  if (!recovery_) recovery_ = RecoveryFile::create();
  // The job shares the file, so that it is removed only after the last write.
  backup_.start(tr("Keep a copy of unsaved work"),
                [recovery = recovery_, snapshot = workspace_.snapshot(), original = file_](const Job&) {
                  Project project = snapshot();
                  project.view[kRecoveredFrom] = original.string();
                  saveProject(project, recovery->path());
                });
}

}  // namespace lbpw::ui
