#include "ui/views/shell/activities.hpp"

#include "ui/views/paint/inspect_activity.hpp"
#include "ui/views/paint/segment_activity.hpp"
#include "ui/views/shell/classify_activity.hpp"

namespace lbpw::ui {

Activities makeActivities(Workbench& bench, FileCommands& files) {
  Activities activities;
  activities.push_back(std::make_unique<ClassifyActivity>(bench, files));
  activities.push_back(std::make_unique<SegmentActivity>(bench));
  activities.push_back(std::make_unique<InspectActivity>(bench));
  return activities;
}

}  // namespace lbpw::ui
