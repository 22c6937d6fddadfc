#include "ui/views/export/export_run.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>
#include <QTimer>
#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "ui/controllers/job_slot.hpp"
#include "ui/models/text.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {
namespace {

struct InputProtection : QObject {
  using QObject::QObject;
  std::function<OutputCheck()> current;
};

/// Deletes itself when it is over.
class ExportProgress : public QProgressDialog {
 public:
  ExportProgress(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done)
      : QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, int(steps.size()), parent),
        steps_(std::move(steps)),
        check_(outputCheckFor(parent)),
        done_(std::move(done)) {
    setObjectName("exportProgress");
    setMinimumDuration(400);
    connect(this, &QProgressDialog::canceled, this, &QObject::deleteLater);
    connect(&slot_, &JobSlot::failed, this, &ExportProgress::fail);
    later();
  }

 private:
  void later() { QTimer::singleShot(0, this, &ExportProgress::takeStep); }

  void takeStep() {
    if (wasCanceled()) return;
    setValue(int(next_));
    if (next_ == steps_.size()) {
      deleteLater();
      if (done_) done_();
      return;
    }
    const ExportStep& step = steps_[next_++];
    try {
      const std::function<std::string()> bytes = step.draw();
      if (step.file.empty()) return later();
      slot_.run(
          tr("Export"),
          [bytes, file = step.file, check = check_](const Job& /*job*/) {
            check(file);
            writeAtomically(file, bytes());
          },
          [this] { later(); });
    } catch (const std::exception& error) {
      fail(qt(error.what()));
    }
  }

  void fail(const QString& reason) {
    deleteLater();
    tellPlainly(parentWidget(), tr("Export failed"), reason);
  }

  std::vector<ExportStep> steps_;
  std::size_t next_ = 0;
  OutputCheck check_;
  std::function<void()> done_;
  JobQueue jobs_;  ///< Its own, so that an export never waits behind a study.
  JobSlot slot_{jobs_, Lane::Background};
};

QString& lastOutputFolder() {
  static QString folder;
  return folder;
}

/// ".pdf" for "PDF (*.pdf)".
QString extensionIn(const QString& filter) { return filter.section('*', -1).chopped(1); }

}  // namespace

void protectInputs(QWidget* root, std::function<OutputCheck()> current) {
  (new InputProtection(root))->current = std::move(current);
}

void protectInputs(QWidget* root, const Workspace& workspace) {
  protectInputs(root, [&workspace]() -> OutputCheck {
    if (!workspace.corpus()) return {};
    return [corpus = *workspace.corpus()](const std::filesystem::path& file) {
      refuseToOverwriteInput(file, corpus.source(), corpus.dataset());
    };
  });
}

OutputCheck outputCheckFor(const QWidget* widget) {
  std::vector<OutputCheck> checks;
  for (; widget; widget = widget->parentWidget()) {
    for (const QObject* child : widget->children()) {
      if (const auto* protection = dynamic_cast<const InputProtection*>(child)) checks.push_back(protection->current());
    }
  }
  return [checks](const std::filesystem::path& file) {
    for (const OutputCheck& check : checks) {
      if (check) check(file);
    }
  };
}

void runExport(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done) {
  new ExportProgress(std::move(steps), parent, std::move(done));
}

std::filesystem::path askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                                     const QStringList& filters) {
  QString filter = filters.front();
  QString file = QFileDialog::getSaveFileName(
      parent, title, QDir(lastOutputFolder()).filePath(name + extensionIn(filter)), filters.join(";;"), &filter);
  if (file.isEmpty()) return {};
  lastOutputFolder() = QFileInfo(file).absolutePath();
  const auto fits = [&](const QString& offered) { return file.endsWith(extensionIn(offered), Qt::CaseInsensitive); };
  if (std::ranges::any_of(filters, fits)) return pathOf(file);
  // The dialog asked about the name as typed, not about this one.
  file += extensionIn(filter);
  return confirmReplacing(parent, {pathOf(file)}) ? pathOf(file) : std::filesystem::path();
}

std::filesystem::path askForOutputFolder(QWidget* parent, const QString& title) {
  const QString folder = QFileDialog::getExistingDirectory(parent, title, lastOutputFolder());
  if (!folder.isEmpty()) lastOutputFolder() = folder;
  return pathOf(folder);
}

bool confirmReplacing(QWidget* parent, const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) names.push_back(file.filename().string());
  }
  if (names.empty()) return true;
  QMessageBox question(QMessageBox::Question, QObject::tr("Replace files"),
                       QObject::tr("Replace what is already there?") + "\n\n" + sentencesText(names),
                       QMessageBox::Yes | QMessageBox::Cancel, parent);
  question.setTextFormat(Qt::PlainText);
  return question.exec() == QMessageBox::Yes;
}

void tellPlainly(QWidget* parent, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace lbpw::ui
