#pragma once

#include <QObject>
#include <filesystem>
#include <functional>
#include <vector>

namespace lbpw::ui {

/// Throws if writing the file would replace one that the user's work reads. It runs on a worker thread.
using OutputCheck = std::function<void(const std::filesystem::path&)>;

/// One turn of an export. Only the GUI thread can draw, so `draw` runs there; the function that it returns gives the
/// file's bytes on a worker thread. A step without a `file` only draws.
struct ExportStep {
  std::filesystem::path file;
  std::function<std::function<std::string()>()> draw;
};

/// Takes the steps in order while the event loop runs. Destroying it stops after the file being written.
class ExportWriter : public QObject {
  Q_OBJECT

 public:
  ExportWriter(std::vector<ExportStep> steps, OutputCheck check, QObject* parent);

 signals:
  void progressed(int stepsDone);
  void finished();
  void failed(const QString& reason);

 private:
  void takeStep();

  std::vector<ExportStep> steps_;
  std::size_t next_ = 0;
  OutputCheck check_;
};

}  // namespace lbpw::ui
