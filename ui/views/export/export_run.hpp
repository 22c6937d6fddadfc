#pragma once

#include "ui/controllers/workbench.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/views/widgets/dialogs.hpp"

namespace lbpw::ui {

/// Figures inside `root` follow the workbench's styling, and exports from there are its jobs.
void lendBench(QWidget* root, Workbench& bench);
/// Null outside such a widget.
Workbench* benchAround(const QWidget* widget);

/// Figures and tables inside `root` are of the runs that `keys` tell of.
void lendNameKeys(QWidget* root, const figures::NameKeys& keys);
figures::NameKeys nameKeysAround(const QWidget* widget);

using FileWriter = std::function<void(const std::filesystem::path&, const RunningJob&)>;

/// Asks where to save, as `askWhereToSave` does, and has a job call `write` unless the file is one that the work reads.
void saveAs(QWidget* parent, const QString& title, const QString& name, const QStringList& filters, FileWriter write,
            OutputKind kind = OutputKind::Result);
/// Asks before it replaces any of `files`, which lie in or below a folder that the user chose, and has a job call
/// `write` unless one of them is a file that the work reads.
void saveFiles(QWidget* parent, const QString& title, const Paths& files, OutputKind kind,
               std::function<void(const Job&)> write);

/// One turn of an export. Only the GUI thread can draw, so `draw` runs there; the function that it returns gives the
/// file's bytes on a worker thread. A step without a `file` only draws.
struct ExportStep {
  std::filesystem::path file;
  std::function<std::function<std::string()>()> draw;
};

/// Takes the steps in order while the event loop runs, with progress and Cancel, and reports a failure to the user.
/// The user has agreed to replace their files. `done` is called once all are written.
void runExport(std::vector<ExportStep> steps, QWidget* parent, std::function<void()> done = {});

/// Opens the form of the Export page on these alone, in a dialog; does nothing without figures.
void offerExport(std::vector<figures::Figure> figures, QWidget* parent);

}  // namespace lbpw::ui
