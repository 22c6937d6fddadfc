#pragma once

#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

/// The open dataset: its classes, its samples and their duplicates, and what was left out.
QWidget* makeDataPage(Workbench& bench, FileCommands& files);

/// Every way of giving labels, with a running account of what would be found. Absent if the user cancels.
std::optional<DataSource> askForSource(const DataSource& start, JobQueue& jobs, QWidget* parent);

// The page's parts. Each adds its tab, and those that need the samples return the way to list them.
using DatasetLister = std::function<void(const Corpus& corpus, const std::shared_ptr<const Dataset>& itsDataset)>;
/// The samples by class and by name, with the current one in detail. Samples are excluded here.
DatasetLister addSampleBrowser(TabbedPage* tabs, Workbench& bench);
/// The samples that are duplicates of each other, one set at a time.
DatasetLister addDuplicatesView(TabbedPage* tabs, ThumbnailCache& thumbnails);
/// The files that could not be used, each with its reason in full.
DatasetLister addSkippedView(TabbedPage* tabs);
/// The samples that the user has excluded or relabelled, to be restored one by one or all at once.
void addCorrectionsView(TabbedPage* tabs, Workspace& workspace);
/// The current sample as it is on disk and, where the settings change it, as the methods see it.
QWidget* makeSamplePreview(Workspace& workspace, JobQueue& jobs);

}  // namespace lbpw::ui
