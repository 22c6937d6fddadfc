#include "ui/views/export/export_run.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>
#include <algorithm>

#include "core/dataset/run_files.hpp"
#include "ui/models/text.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {
namespace {

struct InputProtection : QObject {
  using QObject::QObject;
  std::function<OutputCheck()> current;
};

constexpr const char* kWorkspaceProperty = "workspace";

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
    if (!workspace.corpus())
      return [work = workspace.taskWork()](const std::filesystem::path& file) { refuseToOverwriteInput(file, work); };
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

void lendWorkspace(QWidget* root, Workspace& workspace) {
  root->setProperty(kWorkspaceProperty, QVariant::fromValue(&workspace));
}

Workspace* workspaceAround(const QWidget* widget) {
  for (; widget; widget = widget->parentWidget()) {
    if (auto* workspace = widget->property(kWorkspaceProperty).value<Workspace*>()) return workspace;
  }
  return nullptr;
}

void runExport(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done) {
  auto* progress = new QProgressDialog(QObject::tr("Exporting…"), QObject::tr("Cancel"), 0, int(steps.size()), parent);
  progress->setObjectName("exportProgress");
  progress->setMinimumDuration(400);
  auto* writer = new ExportWriter(std::move(steps), outputCheckFor(parent), progress);
  QObject::connect(progress, &QProgressDialog::canceled, progress, &QObject::deleteLater);
  QObject::connect(writer, &ExportWriter::progressed, progress, &QProgressDialog::setValue);
  QObject::connect(writer, &ExportWriter::finished, progress, [progress, done = std::move(done)] {
    progress->deleteLater();
    if (done) done();
  });
  QObject::connect(writer, &ExportWriter::failed, progress, [progress, parent](const QString& reason) {
    progress->deleteLater();
    tellPlainly(parent, QObject::tr("Export failed"), reason);
  });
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
