#pragma once

#include <QWidget>
#include <filesystem>
#include <functional>
#include <vector>

namespace lbpw::ui {

class Workspace;

/// Throws if writing the file would replace one that the user's work reads. It runs on a worker thread.
using OutputCheck = std::function<void(const std::filesystem::path&)>;

/// Every export started from inside `root` passes the check that `current` returns at that time.
void protectInputs(QWidget* root, std::function<OutputCheck()> current);
/// The same for the files of the open dataset.
void protectInputs(QWidget* root, const Workspace& workspace);
OutputCheck outputCheckFor(const QWidget* widget);

/// One turn of an export. Only the GUI thread can draw, so `draw` runs there; the function that it returns gives the
/// file's bytes on a worker thread. A step without a `file` only draws.
struct ExportStep {
  std::filesystem::path file;
  std::function<std::function<std::string()>()> draw;
};

/// Takes the steps in order while the event loop runs, with progress and Cancel, and reports a failure to the user.
/// `done` is called once all are written.
void runExport(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done = {});

/// Asks where to save, starting in the folder last used. `filters` are such as "PDF (*.pdf)"; a name that ends in none
/// of their extensions gets that of the chosen one. Empty if the user cancels.
std::filesystem::path askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                                     const QStringList& filters);
/// Asks for a folder to save into.
std::filesystem::path askForOutputFolder(QWidget* parent, const QString& title);
bool confirmReplacing(QWidget* parent, const std::vector<std::filesystem::path>& files);
void tellPlainly(QWidget* parent, const QString& title, const QString& text);

}  // namespace lbpw::ui
