#include "ui/views/widgets/dialogs.hpp"

#include <QByteArray>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QUrl>
#include <algorithm>

#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

QString lastOutputFolder;

/// ".pdf" for "PDF (*.pdf)".
QString extensionIn(const QString& filter) { return filter.section('*', -1).chopped(1); }

}  // namespace

bool agrees(QWidget* parent, const QString& title, const QString& text, const QString& yes, const QString& no) {
  QMessageBox question(QMessageBox::NoIcon, title, text, QMessageBox::Yes | QMessageBox::Cancel, parent);
  question.setTextFormat(Qt::PlainText);
  question.button(QMessageBox::Yes)->setText(yes);
  question.button(QMessageBox::Cancel)->setText(no);
  question.setDefaultButton(QMessageBox::Cancel);
  return question.exec() == QMessageBox::Yes;
}

void askToSave(QWidget* parent, const QString& title, const QString& text, const std::function<void()>& save,
               const std::function<void()>& discard) {
  QMessageBox question(QMessageBox::NoIcon, title, text, QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                       parent);
  question.button(QMessageBox::Discard)->setText(tr("Discard"));
  const int answer = question.exec();
  if (answer == QMessageBox::Save) save();
  if (answer == QMessageBox::Discard) discard();
}

void tellPlainly(QWidget* parent, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

bool confirmReplacing(QWidget* parent, const Paths& files) {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) names.push_back(file.filename().string());
  }
  return names.empty() ||
         agrees(parent, tr("Replace files"), tr("Replace what is already there?") + "\n\n" + sentencesText(names),
                tr("Replace"), tr("Cancel"));
}

Paths askForFiles(QWidget* parent, const QString& title, const QString& start) {
  return mapped(QFileDialog::getOpenFileNames(parent, title, start), pathOf);
}

std::filesystem::path askForNetwork(QWidget* parent, const QString& title, const std::filesystem::path& start) {
  return pathOf(QFileDialog::getOpenFileName(parent, title, shown(start), tr("Networks (*.onnx);;All files (*)")));
}

std::filesystem::path askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                                     const QStringList& filters) {
  QString filter = filters.front();
  QString file = QFileDialog::getSaveFileName(
      parent, title, QDir(lastOutputFolder).filePath(name + extensionIn(filter)), filters.join(";;"), &filter);
  if (file.isEmpty()) return {};
  lastOutputFolder = QFileInfo(file).absolutePath();
  const auto fits = [&](const QString& offered) { return file.endsWith(extensionIn(offered), Qt::CaseInsensitive); };
  if (std::ranges::any_of(filters, fits)) return pathOf(file);
  // The dialog asked about the name as typed, not about this one.
  file += extensionIn(filter);
  return confirmReplacing(parent, {pathOf(file)}) ? pathOf(file) : std::filesystem::path();
}

std::filesystem::path askForOutputFolder(QWidget* parent, const QString& title) {
  const QString folder = QFileDialog::getExistingDirectory(parent, title, lastOutputFolder);
  if (!folder.isEmpty()) lastOutputFolder = folder;
  return pathOf(folder);
}

Paths draggedPaths(const QDropEvent& event) {
  Paths paths;
  for (const QUrl& url : event.mimeData()->urls()) {
    // Through the URL's own bytes, which need not be UTF-8.
    const QByteArray bytes = QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1());
    if (url.isLocalFile()) paths.emplace_back(bytes.toStdString());
  }
  return paths;
}

}  // namespace lbpw::ui
