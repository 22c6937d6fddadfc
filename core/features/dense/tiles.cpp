#include "core/features/dense/tiles.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

int downToTileGrid(int place) { return std::max(place, 0) / kTileGrid * kTileGrid; }
int upToTileGrid(int place) { return downToTileGrid(place + kTileGrid - 1); }

cv::Mat mirroredCut(const cv::Mat& pixels, cv::Rect outer) {
  if (pixels.empty()) return {};
  const cv::Rect inside = outer & cv::Rect({}, pixels.size());
  cv::Mat cut;
  cv::copyMakeBorder(pixels(inside), cut, 0, outer.height - inside.height, 0, outer.width - inside.width,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return cut;
}

}  // namespace

ImageTile tileAround(cv::Rect core, int reach, cv::Size picture) {
  const cv::Point first(downToTileGrid(core.x - reach), downToTileGrid(core.y - reach));
  const cv::Point last(upToTileGrid(std::min(core.br().x + reach, picture.width)),
                       upToTileGrid(std::min(core.br().y + reach, picture.height)));
  return {core, {first, last}};
}

std::vector<cv::Rect> cutInto(cv::Rect area, int side) {
  const auto step = [&](int length) {
    const int parts = (length + side - 1) / side;
    return (length + parts - 1) / parts;
  };
  const cv::Size size(step(area.width), step(area.height));
  std::vector<cv::Rect> parts;
  for (int y = area.y; y < area.br().y; y += size.height) {
    for (int x = area.x; x < area.br().x; x += size.width) parts.push_back(cv::Rect({x, y}, size) & area);
  }
  return parts;
}

Picture cutOut(const Picture& picture, cv::Rect outer, int bandCount) {
  if (picture.frames.size() != 1) throw Error("It is a clip; only still images have their pixels labelled.");
  const int present = bandCountOf(picture);
  if (bandCount > 0 && present > 0 && present != bandCount) {
    throw Error(fmt::format("It has {} bands, and the training images have {}.", present, bandCount));
  }
  Picture cut = picture;
  cut.frames = {mirroredCut(picture.frames.front(), outer)};
  cut.mask = mirroredCut(picture.mask, outer);
  cut.bands = bandCount > 0 ? mirroredCut(picture.bands, outer) : cv::Mat();
  if (bandCount > 0 && present == 0) cv::merge(std::vector(bandCount, cut.frames.front()), cut.bands);
  return cut;
}

}  // namespace lbpw
