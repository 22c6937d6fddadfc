#include "core/tasks/inspect/background.hpp"

#include <algorithm>
#include <array>
#include <cstring>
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

/// The background's depth at each place along a side. Empty unless its rim is straight.
std::vector<int> depthsAlong(const std::vector<cv::Point2f>& rim, const FrameSide& side) {
  constexpr float kSteepest = 0.12F;
  const std::size_t half = rim.size() / 2;
  if (3 * std::ssize(rim) < side.length) return {};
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
  return std::abs(slope) <= kSteepest && 10 * found >= 7 * expected ? depths : std::vector<int>();
}

void mirrorOutward(cv::Mat& pixels, const FrameSide& side, const std::vector<int>& depths) {
  for (int place = 0; place < side.length && !pixels.empty(); ++place) {
    for (int depth = 0; depth < depths[place]; ++depth) {
      const cv::Point to = side.at(place, depth), from = side.at(place, 2 * depths[place] - 1 - depth);
      std::memcpy(pixels.ptr(to.y, to.x), pixels.ptr(from.y, from.x), pixels.elemSize());
    }
  }
}

FramedPart croppedToMask(const FramedPart& part) {
  if (part.picture.mask.empty()) return part;
  const cv::Rect area = cv::boundingRect(part.picture.mask);
  FramedPart cropped{cropOf(part.picture, area), area + part.area.tl()};
  cropped.picture.mask = unlessFull(cropped.picture.mask);
  return cropped;
}

}  // namespace

FramedPart withoutBackground(const Picture& frame) {
  FramedPart given = croppedToMask({frame, {{}, sizeOf(frame)}});
  const cv::Size size = given.area.size();
  if (std::min(size.width, size.height) < 8 * kRimStep) return given;
  const cv::Mat1f levels = toLevels(given.picture, given.picture.frames.front());
  const auto partLevel = float(cv::mean(levels(cv::Rect(cv::Point(size / 4), size / 2)))[0]);
  Picture part;
  for (const FrameSide& side : sidesOf(size)) {
    const std::vector<int> depths = depthsAlong(rimPoints(levels, side, partLevel), side);
    if (depths.empty()) continue;
    if (part.frames.empty()) part = cropOf(given.picture, {{}, size});
    if (part.mask.empty()) part.mask = cv::Mat(size, CV_8U, cv::Scalar(255));
    mirrorOutward(part.frames.front(), side, depths);
    mirrorOutward(part.bands, side, depths);
    for (int place = 0; place < side.length; ++place) {
      for (int depth = 0; depth < depths[place]; ++depth) part.mask.at<std::uint8_t>(side.at(place, depth)) = 0;
    }
  }
  return cv::countNonZero(part.mask) > 0 ? croppedToMask({part, given.area}) : given;
}

}  // namespace lbpw
