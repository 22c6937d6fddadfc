#include "ui/controllers/recovery_file.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "core/store/project_file.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

std::filesystem::path RecoveryFile::folder() {
  return pathOf(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)) / "recovery";
}

std::shared_ptr<RecoveryFile> RecoveryFile::create() {
  QDir().mkpath(shown(folder()));
  const std::string name = QUuid::createUuid().toString(QUuid::Id128).toStdString().append(kProjectExtension);
  auto file = std::make_shared<RecoveryFile>(folder() / name);
  file->claim();
  return file;
}

std::shared_ptr<RecoveryFile> RecoveryFile::findOrphan() {
  const QString pattern = '*' + qt(std::string(kProjectExtension));
  for (const QString& name : QDir(shown(folder())).entryList({pattern}, QDir::Files, QDir::Time)) {
    auto file = std::make_shared<RecoveryFile>(folder() / pathOf(name));
    if (file->lock_.isLocked()) return file;
  }
  return nullptr;
}

RecoveryFile::RecoveryFile(std::filesystem::path path) : path_(std::move(path)), lock_(shown(path_) + ".lock") {
  lock_.setStaleLockTime(0);  // Only the death of its process frees a lock, never its age.
  lock_.tryLock();
}

RecoveryFile::~RecoveryFile() {
  if (claimed_) QFile::remove(path_);
}

}  // namespace lbpw::ui
