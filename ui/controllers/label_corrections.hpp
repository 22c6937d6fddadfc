#pragma once

#include <QUndoStack>

#include "core/analysis/audit.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// The audit of the open dataset's labels, and the user's decisions on them. Those are the corrections in the
/// workspace's data source, so they live in the project and no file is touched.
class LabelCorrections : public QObject {
  Q_OBJECT

 public:
  /// Without the window's `history`, it keeps one of its own.
  LabelCorrections(Workspace& workspace, JobQueue& jobs, QUndoStack* history);

  void startAudit();
  bool auditing() const { return auditing_.busy(); }
  /// Null until one has run on this dataset.
  const std::shared_ptr<const LabelAudit>& audit() const { return audit_; }

  /// The label that the user has given or confirmed; an empty one if they left the sample out.
  std::optional<std::string> decisionOn(const Sample& sample) const;
  void decide(const Sample& sample, const std::string& label);
  void forgetDecisions();
  QUndoStack& history() { return history_; }

 signals:
  /// Also when `auditing` changes.
  void auditChanged();

 private:
  void change(const QString& name, std::map<std::string, std::string> corrections);

  Workspace& workspace_;
  JobSlot auditing_;
  std::shared_ptr<const LabelAudit> audit_;
  QUndoStack& history_;
};

}  // namespace lbpw::ui
