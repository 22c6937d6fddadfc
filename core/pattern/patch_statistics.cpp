#include "core/pattern/patch_statistics.hpp"

#include <cmath>

#include "core/image/sums_kernel.hpp"
#include "core/pattern/tiling.hpp"

namespace lbpw {
namespace {

struct LevelMoments {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

void addMoments(const Picture& picture, const Box& box, LevelMoments& moments) {
  double sum = 0;
  double squares = 0;
  for (int t = box.t; t < box.t + box.frames; ++t) {
    const PixelSums own = pixelSums(picture.frames[t](cv::Rect(box.x, box.y, box.width, box.height)));
    sum += own.values;
    squares += own.squares;
  }
  const auto count = double(box.volume());
  moments.count += count;
  moments.sum += (sum - count * picture.black) / picture.step;
  moments.squares += (squares - picture.black * (2 * sum - count * picture.black)) / (picture.step * picture.step);
}

void addMaskedMoments(const Planes& planes, const Box& box, LevelMoments& moments) {
  const cv::Rect area(box.x, box.y, box.width, box.height);
  const double count = cv::countNonZero(planes.counted(area));
  for (int t = box.t; t < box.t + box.frames; ++t) {
    const cv::Mat levels = toLevels(planes.picture, planes.picture.frames[t](area));
    moments.count += count;
    moments.sum += count * cv::mean(levels, planes.counted(area))[0];
    moments.squares += cv::norm(levels, cv::NORM_L2SQR, planes.counted(area));
  }
}

}  // namespace

std::vector<float> patchStatistics(const Media& media, const Layout& layout, const Neighbourhood& margin) {
  std::vector<LevelMoments> moments(layout.patches().size());
  const Neighbourhood grey{margin.radius, margin.timeRadius};
  forEachPatchBox(media, layout, grey, everyPatch, [&](int patch, const Planes& planes, const Box& box) {
    if (!planes.counted.empty()) return addMaskedMoments(planes, box, moments[patch]);
    addMoments(planes.picture, box, moments[patch]);
  });
  std::vector<float> statistics;
  for (const LevelMoments& patch : moments) {
    const double count = std::max(patch.count, 1.0);
    const double mean = patch.sum / count;
    statistics.push_back(float(mean));
    statistics.push_back(float(std::sqrt(std::max(0.0, patch.squares / count - mean * mean))));
  }
  return statistics;
}

}  // namespace lbpw
