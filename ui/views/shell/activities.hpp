#pragma once

#include <memory>

#include "ui/views/shell/file_commands.hpp"

namespace lbpw::ui {

using Activities = std::vector<std::unique_ptr<Activity>>;

/// The jobs that the window offers, in the order of the start page. Classifying is the first.
Activities makeActivities(Workbench& bench, FileCommands& files);

}  // namespace lbpw::ui
