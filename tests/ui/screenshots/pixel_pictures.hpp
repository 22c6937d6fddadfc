#pragma once

#include <QListWidget>

#include "tests/ui/driver/painting.hpp"

namespace lbpw::ui::testing {

/// The pictures of the manual's pages on segmenting and inspecting. The window starts and ends on the start page.
inline void shootPixelJobs(WindowDriver& driver, const std::function<void(const QString&)>& shoot) {
  driver.click("segmentSample");
  shoot("segment-paint.png");
  driver.go("Compare");
  driver.click("remedy");
  shoot("segment-compare.png");
  driver.press("Ctrl+W");

  driver.click("inspectSample");
  driver.settle();
  driver.click("trainInspector");
  driver.settle();
  auto& images = driver.find<QListWidget>("paintImages");
  images.setCurrentRow(images.count() - 16);
  shoot("inspect-image.png");
  driver.go("Results");
  shoot("inspect-results.png");
  driver.press("Ctrl+W");
}

}  // namespace lbpw::ui::testing
