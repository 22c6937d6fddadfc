#include "ui/models/workspace.hpp"

#include <algorithm>
#include <utility>

#include "ui/figures/draw/colours.hpp"

namespace lbpw::ui {

void Workspace::setCorpus(std::optional<Corpus> corpus) {
  corpus_ = std::move(corpus);
  if (!corpus_ || sample_ >= corpus_->size()) sample_ = 0;
  frame_ = 0;
  if (corpus_ && runs_.empty() && !study_) fingerprint_ = corpus_->fingerprint();
  emit corpusChanged();
  emit sampleChanged();
}

void Workspace::setSettings(const Experiment& settings) {
  if (settings == settings_) return;
  settings_ = settings;
  emit settingsChanged();
  revise();
}

void Workspace::setSample(int sample, int frame) {
  if (sample == sample_ && frame == frame_) return;
  sample_ = sample;
  frame_ = frame;
  emit sampleChanged();
}

const Run* Workspace::findRun(int id) const {
  const auto found = std::ranges::find(runs_, id, &Run::id);
  return found == runs_.end() ? nullptr : &*found;
}

void Workspace::putRun(Run run) {
  if (removedRuns_.contains(run.id)) return;
  if (runs_.empty() && corpus_) fingerprint_ = corpus_->fingerprint();
  const auto found = std::ranges::find(runs_, run.id, &Run::id);
  if (found == runs_.end())
    runs_.push_back(std::move(run));
  else
    *found = std::move(run);
  emit runsChanged();
  revise();
}

void Workspace::removeRun(int id) {
  if (std::erase_if(runs_, [&](const Run& run) { return run.id == id; }) == 0) return;
  removedRuns_.insert(id);
  emit runRemoved(id);
  emit runsChanged();
  revise();
}

void Workspace::setEdited(std::vector<EditedStructure> edited) {
  edited_ = std::move(edited);
  emit editedChanged();
  revise();
}

void Workspace::setStudy(std::optional<InformationStudy> study, const std::optional<Preprocessing>& studied) {
  study_ = std::move(study);
  studied_ = studied.value_or(settings_.preprocessing);
  emit studyChanged();
  revise();
}

void Workspace::setStyling(const FigureStyling& styling) {
  if (styling == styling_) return;
  styling_ = styling;
  emit stylingChanged();
  revise();
}

void Workspace::setPixelBudget(std::size_t bytes) {
  if (std::exchange(pixelBudget_, bytes) == bytes) return;
  emit pixelBudgetChanged();
  revise();
}

void Workspace::setTaskWork(std::function<TaskWork()> work, bool valuable) {
  work_ = std::move(work);
  valuableWork_ = valuable;
  revise();
}

std::string Workspace::viewState(const std::string& key, const std::string& fallback) const {
  const auto found = view_.find(key);
  return found == view_.end() ? fallback : found->second;
}

void Workspace::reset(Project project, std::optional<Corpus> corpus) {
  corpus_ = std::move(corpus);
  settings_ = std::move(project.settings);
  fingerprint_ = corpus_ && project.results.empty() && !project.study ? corpus_->fingerprint() : project.fingerprint;
  edited_ = std::move(project.edited);
  study_ = std::move(project.study);
  view_ = std::move(project.view);
  studied_ = project.studied.value_or(settings_.preprocessing);
  styling_ = std::move(project.styling);
  figures::setMethodOrder(project.methodOrder);
  pixelBudget_ = project.pixelBudget.value_or(pixelBudget_);
  task_ = std::move(project.task);
  valuableWork_ = !project.work.state.empty();
  work_ = [work = std::make_shared<const TaskWork>(std::move(project.work))] { return *work; };
  sample_ = frame_ = lastRunId_ = 0;
  removedRuns_.clear();
  runs_.clear();
  for (ExperimentResult& result : project.results)
    runs_.push_back({reserveRunId(), std::make_shared<const ExperimentResult>(std::move(result))});
  emit replaced();
  emit corpusChanged();
  emit settingsChanged();
  emit sampleChanged();
  emit runsChanged();
  emit editedChanged();
  emit studyChanged();
  emit stylingChanged();
  revise();
}

std::function<Project()> Workspace::snapshot() const {
  Project light{.settings = settings_,
                .fingerprint = fingerprint_,
                .edited = edited_,
                .study = study_,
                .view = view_,
                .studied = studied_,
                .styling = styling_,
                .methodOrder = figures::methodOrder(),
                .pixelBudget = pixelBudget_,
                .task = task_};
  return [light = std::move(light), runs = runs_, work = work_] {
    Project project = light;
    if (work) project.work = work();
    for (const Run& run : runs) project.results.push_back(*run.result);
    return project;
  };
}

void Workspace::revise() {
  ++revision_;
  emit revised();
}

}  // namespace lbpw::ui
