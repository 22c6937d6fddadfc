#pragma once

#include "ui/views/export/export_run.hpp"
#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// Trains, saves and opens a classifier, classifies the files that are dropped on it, and helps to correct labels.
QWidget* makeModelPage(Workbench& bench, FileCommands& files);

/// A tab of that page that has a use for dropped files.
struct DropTarget {
  QWidget* view;
  std::function<void(const Paths&)> take;
};
/// The files that a model has classified; and for the chosen one, its nearest training samples and its evidence map.
QWidget* makePredictionView(Workbench& bench);
/// One file classified window by window: a large image as a class map, or a video as a timeline.
DropTarget makeScanView(Workbench& bench);
/// Of a folder of unlabelled files, those whose labels would teach the model most.
DropTarget makeSuggestionView(Workbench& bench);
/// The samples whose labels look wrong, each beside its nearest samples, to keep, relabel or leave out.
QWidget* makeAuditView(Workbench& bench);

}  // namespace lbpw::ui
