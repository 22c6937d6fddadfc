#pragma once

#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// The open dataset: its classes, its samples and their duplicates, and what was left out.
QWidget* makeDataPage(Workbench& bench, FileCommands& files);

/// Every way of giving labels, with a running account of what would be found. Absent if the user cancels.
/// The user may change whether the labels are `numeric`.
std::optional<DataSource> askForSource(const DataSource& start, bool& numeric, JobQueue& jobs, QWidget* parent);

/// A part of the page, and the way to list the samples in it.
struct DatasetView {
  QWidget* view;
  std::function<void(const Corpus& corpus, const std::shared_ptr<const Dataset>& itsDataset)> list;
};

/// The samples by class and by name, with the current one in detail. Samples are excluded here.
DatasetView makeSampleBrowser(Workbench& bench);
/// The samples that are duplicates of each other, one set at a time.
DatasetView makeDuplicatesView(ThumbnailCache& thumbnails);
/// The files that could not be used, each with its reason in full.
DatasetView makeSkippedView();
/// The samples that the user has excluded or relabelled, to be restored one by one or all at once.
QWidget* makeCorrectionsView(Workspace& workspace);

/// The current sample as it is on disk and, where the settings change it, as the methods see it.
QWidget* makeSamplePreview(Workspace& workspace, JobQueue& jobs);

}  // namespace lbpw::ui
