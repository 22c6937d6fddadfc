#pragma once

#include "ui/views/shell/file_commands.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

class ModelPage;

/// All pages of the window, linked so that opening or running something leads to where it shows.
TabbedPage* makePages(Workbench& bench, FileCommands& files, ModelPage* model);

}  // namespace lbpw::ui
