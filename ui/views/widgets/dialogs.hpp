#pragma once

#include <QDropEvent>
#include <QWidget>
#include <filesystem>
#include <functional>
#include <vector>

namespace lbpw::ui {

using Paths = std::vector<std::filesystem::path>;

// Questions and file dialogs. Their text is plain, and a path is empty if the user cancels.

/// Whether the user chose `yes`.
bool agrees(QWidget* parent, const QString& title, const QString& text, const QString& yes, const QString& no);
/// Calls `save` or `discard`, as the user chooses, or neither.
void askToSave(QWidget* parent, const QString& title, const QString& text, const std::function<void()>& save,
               const std::function<void()>& discard);
void tellPlainly(QWidget* parent, const QString& title, const QString& text);
/// True at once if none of them exists.
bool confirmReplacing(QWidget* parent, const Paths& files);

Paths askForFiles(QWidget* parent, const QString& title, const QString& start = {});
std::filesystem::path askForNetwork(QWidget* parent, const QString& title, const std::filesystem::path& start = {});
/// Starts in the folder last used. `filters` are such as "PDF (*.pdf)"; a name that ends in none of their extensions
/// gets that of the chosen one. The user has agreed to replace what is there.
std::filesystem::path askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                                     const QStringList& filters);
std::filesystem::path askForOutputFolder(QWidget* parent, const QString& title);

/// The local files and folders that are being dragged.
Paths draggedPaths(const QDropEvent& event);

}  // namespace lbpw::ui
