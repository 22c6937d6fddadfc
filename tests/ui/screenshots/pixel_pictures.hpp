#pragma once

#include <QListWidget>

#include "tests/ui/driver/painting.hpp"

namespace lbpw::ui::testing {

/// The pictures of the manual's pages on segmenting and inspecting. The window starts and ends on the start page.
inline void shootPixelJobs(WindowDriver& driver, const std::function<void(const QString&)>& shoot) {
  driver.click("segmentSample");
  shoot("segment-paint.png");
  driver.click("compare");
  driver.settle(600);
  shoot("segment-compare.png");
  driver.inDialog([&] { driver.press("Ctrl+W"); }, [&] { driver.clickButtonLabelled("Discard"); });

  driver.click("particleSample");
  driver.settle();
  driver.type("pixelSize", "0.5 um");
  driver.go("Objects");
  driver.type("leastArea", "5 um2");
  driver.settle();
  dragOver(driver, {{256, 256}});
  shoot("segment-objects.png");
  driver.inDialog([&] { driver.press("Ctrl+W"); }, [&] { driver.clickButtonLabelled("Discard"); });

  driver.click("solidsSample");
  driver.settle();
  shoot("volume-paint.png");
  driver.press("Ctrl+W");

  driver.click("inspectSample");
  driver.settle();
  driver.click("trainInspector");
  driver.settle();
  auto& images = driver.find<QListWidget>("paintImages");
  images.setCurrentRow(images.count() - 16);
  shoot("inspect-image.png");
  driver.go("Threshold");
  shoot("inspect-results.png");
  driver.inDialog([&] { driver.press("Ctrl+W"); }, [&] { driver.clickButtonLabelled("Discard"); });
}

}  // namespace lbpw::ui::testing
