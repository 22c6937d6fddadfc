#include "core/tasks/inspect/background.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "core/image/mask.hpp"
#include "core/tasks/inspect/surface_features.hpp"

namespace lbpw {
namespace {

constexpr int kRimStep = 4;  ///< So many pixels past the background show that the part begins.

struct FrameSide {
  cv::Point first, along, inward;
  int length, deepest;

  cv::Point at(int place, int depth) const { return first + along * place + inward * depth; }
};

std::array<FrameSide, 4> sidesOf(cv::Size size) {
  const auto [width, height] = size;
  return {{{{0, 0}, {0, 1}, {1, 0}, height, width / 4},
           {{width - 1, 0}, {0, 1}, {-1, 0}, height, width / 4},
           {{0, 0}, {1, 0}, {0, 1}, width, height / 4},
           {{0, height - 1}, {1, 0}, {0, -1}, width, height / 4}}};
}

/// The place and the depth at which the part begins, for each line from this side that starts in background.
std::vector<cv::Point2f> rimPoints(const cv::Mat1f& levels, const FrameSide& side, float partLevel) {
  constexpr int kSoftRim = 2;
  std::vector<float> steps(side.length - 1);
  for (int place = 1; place < side.length; ++place)
    steps[place - 1] = std::abs(levels(side.at(place, 0)) - levels(side.at(place - 1, 0)));
  const float noise = medianOf(steps);
  std::vector<cv::Point2f> rim;
  for (int place = 0; place < side.length; ++place) {
    const float outer = levels(side.at(place, 0));
    const auto change = [&](int depth) { return std::abs(levels(side.at(place, depth)) - outer); };
    const bool unlike = std::abs(outer - partLevel) > 0.3F * partLevel;
    const float tolerance = unlike ? std::min(0.4F * std::abs(outer - partLevel), 5 * noise + 2) : 0;
    int depth = 1;
    while (depth <= side.deepest && change(depth) <= tolerance) ++depth;
    float step = 0;
    for (int past = 1; past <= kRimStep; ++past) step += change(depth + past) / kRimStep;
    const bool begins = unlike ? step > std::max(2 * tolerance, 0.2F * partLevel) : depth > 2 && step > 1;
    if (begins && depth <= side.deepest) rim.emplace_back(place, depth + (unlike ? kSoftRim : 0));
  }
  return rim;
}

/// The background's greatest depth along a side; 0 unless its rim is straight.
int depthOf(const std::vector<cv::Point2f>& rim, const FrameSide& side) {
  constexpr float kSteepest = 0.12F;
  const std::size_t half = rim.size() / 2;
  if (3 * std::ssize(rim) < side.length) return 0;
  std::vector<float> slopes(half), starts(rim.size());
  for (std::size_t at = 0; at < half; ++at)
    slopes[at] = (rim[at + half].y - rim[at].y) / (rim[at + half].x - rim[at].x);
  const float slope = medianOf(slopes);
  std::ranges::transform(rim, starts.begin(), [&](cv::Point2f point) { return point.y - slope * point.x; });
  const float start = medianOf(starts);
  std::vector<int> depths(side.length);
  for (int place = 0; place < side.length; ++place)
    depths[place] = std::clamp(cvRound(start + slope * float(place)), 0, side.deepest + kRimStep);
  const auto expected = std::ranges::count_if(depths, [](int depth) { return depth > 2; });
  const auto found = std::ranges::count_if(starts, [&](float own) { return std::abs(own - start) <= 2; });
  return std::abs(slope) <= kSteepest && 10 * found >= 7 * expected ? std::ranges::max(depths) : 0;
}

}  // namespace

FramedPart withoutBackground(const Picture& frame) {
  cv::Rect area = frame.mask.empty() ? cv::Rect({}, sizeOf(frame)) : cv::boundingRect(frame.mask);
  if (std::min(area.width, area.height) >= 8 * kRimStep) {
    const cv::Mat1f levels = toLevels(frame, frame.frames.front()(area));
    const auto partLevel = float(cv::mean(levels(cv::Rect(cv::Point(area.size() / 4), area.size() / 2)))[0]);
    std::array<int, 4> depths{};
    std::ranges::transform(sidesOf(area.size()), depths.begin(),
                           [&](const FrameSide& side) { return depthOf(rimPoints(levels, side, partLevel), side); });
    const auto [left, right, top, bottom] = depths;
    const cv::Rect part(area.tl() + cv::Point(left, top), area.br() - cv::Point(right, bottom));
    if (frame.mask.empty() || cv::countNonZero(frame.mask(part)) > 0) area = part;
  }
  if (area.size() == sizeOf(frame)) return {frame, area};
  FramedPart found{cropOf(frame, area), area};
  found.picture.mask = unlessFull(found.picture.mask);
  return found;
}

}  // namespace lbpw
