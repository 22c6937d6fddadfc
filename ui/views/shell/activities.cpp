#include "ui/views/shell/activities.hpp"

#include "ui/views/shell/classify_activity.hpp"

namespace lbpw::ui {

Activities makeActivities(Workbench& bench, FileCommands& files) {
  Activities activities;
  activities.push_back(std::make_unique<ClassifyActivity>(bench, files));
  return activities;
}

}  // namespace lbpw::ui
