#include "ui/views/export/export_run.hpp"

#include <QProgressDialog>

#include "core/base/atomic_file.hpp"
#include "core/base/failure.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

QVariant propertyAround(const QWidget* widget, const char* name) {
  while (widget && !widget->property(name).isValid()) widget = widget->parentWidget();
  return widget ? widget->property(name) : QVariant();
}

/// It deletes itself when it ends. Cancel stops it after the file being written.
class ExportProgress : public QProgressDialog {
 public:
  ExportProgress(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done)
      : QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, int(steps.size()), parent),
        steps_(std::move(steps)),
        done_(std::move(done)),
        writing_(benchAround(parent)->jobs, Lane::Instant) {
    setObjectName("exportProgress");
    setMinimumDuration(400);
    connect(this, &QProgressDialog::canceled, this, &QObject::deleteLater);
    connect(&writing_, &JobSlot::failed, this, &ExportProgress::fail);
    Paths files = mapped(steps_, &ExportStep::file);
    std::erase(files, "");
    writeThenGoOn(benchAround(parent)->outputCheck(files, OutputKind::Result));
  }

 private:
  void writeThenGoOn(std::function<void(const Job&)> write) {
    writing_.run(tr("Exporting"), std::move(write), [this] { QTimer::singleShot(0, this, &ExportProgress::takeStep); });
  }

  void takeStep() try {
    setValue(int(next_));
    if (next_ == steps_.size()) {
      deleteLater();
      return done_ ? done_() : void();
    }
    const ExportStep& step = steps_[next_++];
    writeThenGoOn([file = step.file, bytes = step.draw()](const Job&) {
      if (!file.empty()) writeAtomically(file, bytes());
    });
  } catch (...) {
    fail(qt(describeFailure()));
  }

  void fail(const QString& reason) {
    deleteLater();
    tellPlainly(parentWidget(), tr("Export failed"), reason);
  }

  std::vector<ExportStep> steps_;
  std::size_t next_ = 0;
  std::function<void()> done_;
  JobSlot writing_;
};

}  // namespace

void lendBench(QWidget* root, Workbench& bench) { root->setProperty("bench", QVariant::fromValue<void*>(&bench)); }
Workbench* benchAround(const QWidget* widget) {
  return static_cast<Workbench*>(propertyAround(widget, "bench").value<void*>());
}

void lendNameKeys(QWidget* root, const figures::NameKeys& keys) {
  root->setProperty("keys", QVariant::fromValue(keys));
}
figures::NameKeys nameKeysAround(const QWidget* widget) {
  return propertyAround(widget, "keys").value<figures::NameKeys>();
}

void saveAs(QWidget* parent, const QString& title, const QString& name, const QStringList& filters, FileWriter write,
            OutputKind kind) {
  const std::filesystem::path file = askWhereToSave(parent, title, name, filters);
  if (file.empty()) return;
  Workbench& bench = *benchAround(parent);
  bench.jobs.start(title, Lane::Background, parent,
                   [file, check = bench.outputCheck({file}, kind), write = std::move(write)](const RunningJob& job) {
                     check(job);
                     write(file, job);
                   });
}

void saveFiles(QWidget* parent, const QString& title, const Paths& files, OutputKind kind,
               std::function<void(const Job&)> write) {
  if (!confirmReplacing(parent, files)) return;
  Workbench& bench = *benchAround(parent);
  bench.jobs.start(title, Lane::Queued, parent,
                   [check = bench.outputCheck(files, kind), write = std::move(write)](const Job& job) {
                     check(job);
                     write(job);
                   });
}

void runExport(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done) {
  new ExportProgress(std::move(steps), parent, std::move(done));
}

}  // namespace lbpw::ui
