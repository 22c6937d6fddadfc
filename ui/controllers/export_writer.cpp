#include "ui/controllers/export_writer.hpp"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>
#include <QTimer>
#include <memory>

#include "core/base/atomic_file.hpp"

namespace lbpw::ui {

ExportWriter::ExportWriter(std::vector<ExportStep> steps, OutputCheck check, QObject* parent)
    : QObject(parent), steps_(std::move(steps)), check_(std::move(check)) {
  QTimer::singleShot(0, this, &ExportWriter::takeStep);
}

void ExportWriter::takeStep() {
  emit progressed(int(next_));
  if (next_ == steps_.size()) return emit finished();
  const ExportStep& step = steps_[next_++];
  std::function<std::string()> bytes;
  try {
    bytes = step.draw();
  } catch (const std::exception& error) {
    return emit failed(error.what());
  }
  if (step.file.empty()) return QTimer::singleShot(0, this, &ExportWriter::takeStep);

  // Its result, if it has one, is why the file could not be written.
  const auto writing = std::make_shared<QPromise<QString>>();
  auto* watcher = new QFutureWatcher<QString>(this);
  connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher] {
    watcher->deleteLater();
    watcher->future().resultCount() > 0 ? emit failed(watcher->result()) : takeStep();
  });
  writing->start();
  watcher->setFuture(writing->future());
  QThreadPool::globalInstance()->start([writing, bytes, file = step.file, check = check_] {
    try {
      check(file);
      writeAtomically(file, bytes());
    } catch (const std::exception& error) {
      writing->addResult(QString(error.what()));
    }
    writing->finish();
  });
}

}  // namespace lbpw::ui
