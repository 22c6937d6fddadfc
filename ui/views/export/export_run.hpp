#pragma once

#include <QWidget>
#include <filesystem>
#include <functional>
#include <vector>

#include "ui/controllers/export_writer.hpp"

namespace lbpw::ui {

class Workspace;

/// Every export started from inside `root` passes the check that `current` returns at that time.
void protectInputs(QWidget* root, std::function<OutputCheck()> current);
/// The same for the files of the open dataset or task.
void protectInputs(QWidget* root, const Workspace& workspace);
OutputCheck outputCheckFor(const QWidget* widget);

/// Figures inside `root` follow the workspace's styling, and the export dialog keeps its choices there.
void lendWorkspace(QWidget* root, Workspace& workspace);
/// Null outside such a widget.
Workspace* workspaceAround(const QWidget* widget);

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
