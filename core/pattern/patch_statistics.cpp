#include "core/pattern/patch_statistics.hpp"

#include <cmath>

#include "core/pattern/tiling.hpp"

namespace lbpw {
namespace {

struct LevelMoments {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

/// `Sum` is the narrowest type that holds the squares of a short stretch, which lets the loop vectorise.
template <class Pixel, class Sum>
void addMoments(const Picture& picture, const Box& box, LevelMoments& moments) {
  constexpr int kStretch = 4096;
  double sum = 0;
  double squares = 0;
  for (int t = box.t; t < box.t + box.frames; ++t) {
    for (int y = box.y; y < box.y + box.height; ++y) {
      for (int first = 0; first < box.width; first += kStretch) {
        const Pixel* pixels = picture.frames[t].ptr<Pixel>(y) + box.x + first;
        const int count = std::min(kStretch, box.width - first);
        Sum stretchSum = 0;
        Sum stretchSquares = 0;
        for (int x = 0; x < count; ++x) {
          stretchSum += pixels[x];
          stretchSquares += Sum(pixels[x]) * pixels[x];
        }
        sum += double(stretchSum);
        squares += double(stretchSquares);
      }
    }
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
    const Picture& picture = planes.picture;
    const int depth = picture.frames.front().depth();
    if (depth == CV_8U) addMoments<std::uint8_t, std::int32_t>(picture, box, moments[patch]);
    if (depth == CV_16U) addMoments<std::uint16_t, std::uint64_t>(picture, box, moments[patch]);
    if (depth == CV_32F) addMoments<float, double>(picture, box, moments[patch]);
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
