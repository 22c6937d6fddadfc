#include "ui/controllers/label_corrections.hpp"

#include "core/evaluation/runner.hpp"

namespace lbpw::ui {
namespace {

/// Doing and undoing both exchange its corrections with the workspace's.
class CorrectionSwap : public QUndoCommand {
 public:
  CorrectionSwap(const QString& name, Workspace& workspace, std::map<std::string, std::string> corrections)
      : QUndoCommand(name), workspace_(workspace), corrections_(std::move(corrections)) {}

  void undo() override { redo(); }
  void redo() override {
    Experiment settings = workspace_.settings();
    std::swap(settings.data.corrections, corrections_);
    workspace_.setSettings(settings);
  }

 private:
  Workspace& workspace_;
  std::map<std::string, std::string> corrections_;
};

}  // namespace

LabelCorrections::LabelCorrections(Workspace& workspace, JobQueue& jobs, QUndoStack* history)
    : workspace_(workspace), auditing_(jobs, Lane::Queued), history_(history ? *history : *new QUndoStack(this)) {
  connect(&auditing_, &JobSlot::ended, this, &LabelCorrections::auditChanged);
  connect(&workspace, &Workspace::replaced, this, [this] {
    auditing_.cancel();
    audit_.reset();
    history_.clear();
    emit auditChanged();
  });
}

void LabelCorrections::startAudit() {
  if (!workspace_.corpus()) return;
  const Experiment& settings = workspace_.settings();
  const Experiment experiment{.data = settings.data,
                              .preprocessing = settings.preprocessing,
                              .methods = {automaticMethod()},
                              .seed = settings.seed};
  auditing_.run(
      tr("Checking labels"),
      [experiment, corpus = *workspace_.corpus(), budget = workspace_.pixelBudget()](const Job& job) {
        return auditLabels(experiment, corpusFor(experiment, job.part(0, 0.1), &corpus, budget), job.part(0.1, 1));
      },
      [this](LabelAudit audit) { audit_ = std::make_shared<const LabelAudit>(std::move(audit)); });
  emit auditChanged();
}

std::optional<std::string> LabelCorrections::decisionOn(const Sample& sample) const {
  const DataSource& data = workspace_.settings().data;
  const auto found = data.corrections.find(correctionKey(data, sample));
  return found == data.corrections.end() ? std::nullopt : std::optional(found->second);
}

void LabelCorrections::decide(const Sample& sample, const std::string& label) {
  const DataSource& data = workspace_.settings().data;
  std::map<std::string, std::string> corrections = data.corrections;
  corrections[correctionKey(data, sample)] = label;
  change(label.empty() ? tr("leaving out a sample") : tr("labelling a sample"), std::move(corrections));
}

void LabelCorrections::forgetDecisions() { change(tr("forgetting the decisions"), {}); }

void LabelCorrections::change(const QString& name, std::map<std::string, std::string> corrections) {
  if (corrections != workspace_.settings().data.corrections)
    history_.push(new CorrectionSwap(name, workspace_, std::move(corrections)));
}

}  // namespace lbpw::ui
