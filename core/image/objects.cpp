#include "core/image/objects.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <span>
#include <utility>

#include "core/base/disjoint_sets.hpp"

namespace lbpw {
namespace {

/// The first four of a pixel's neighbours come after it in the order of reading, and the others before.
const std::array<cv::Point, 8> kObjectSteps{{{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {-1, 0}, {0, -1}, {-1, -1}, {1, -1}}};

template <class Visit>
void forEachNonZero(const cv::Mat1i& numbers, const Job& job, const Visit& visit) {
  for (int y = 0; y < numbers.rows; ++y) {
    job.throwIfCancelled();
    const int* row = numbers[y];
    for (int x = 0; x < numbers.cols; ++x) {
      if (row[x] != 0) visit(cv::Point(x, y), row[x]);
    }
  }
}

int numberAt(const cv::Mat1i& numbers, cv::Point place) {
  return place.x >= 0 && place.y >= 0 && place.x < numbers.cols && place.y < numbers.rows ? numbers(place) : 0;
}

/// A hole is background that cannot reach the picture's edge through sides of pixels.
void fillHolesOf(cv::Mat1b& inside, const Job& job) {
  cv::Mat1i gaps;
  std::vector<char> open(cv::connectedComponents(~inside, gaps, 4));
  for (int y = 0; y < gaps.rows; ++y) open[gaps(y, 0)] = open[gaps(y, gaps.cols - 1)] = 1;
  for (int x = 0; x < gaps.cols; ++x) open[gaps(0, x)] = open[gaps(gaps.rows - 1, x)] = 1;
  forEachNonZero(gaps, job, [&](cv::Point place, int gap) { inside(place) = open[gap] != 0 ? 0 : 255; });
}

/// Gives each pixel that is not 0 the number of the peak that it reaches by steepest ascent. Returns their heights.
std::vector<float> climbToPeaks(const cv::Mat1f& height, cv::Mat1i& numbers, const Job& job) {
  std::vector<float> peaks{0};
  // Until a pixel knows its peak, it holds the complement of the index of the next pixel uphill.
  forEachNonZero(numbers, job, [&](cv::Point place, int) {
    float steepest = 0;
    std::optional<cv::Point> uphill;
    for (std::size_t way = 0; way < kObjectSteps.size(); ++way) {
      const cv::Point next = place + kObjectSteps[way];
      if (numberAt(numbers, next) == 0) continue;
      const float slope = (height(next) - height(place)) * (way % 4 < 2 ? std::numbers::sqrt2_v<float> : 1);
      if (slope > steepest || (slope == steepest && way >= 4)) std::tie(steepest, uphill) = std::pair(slope, next);
    }
    numbers(place) = uphill ? ~(uphill->y * numbers.cols + uphill->x) : int(peaks.size());
    if (!uphill) peaks.push_back(height(place));
  });
  int* const all = numbers[0];
  forEachNonZero(numbers, job, [&](cv::Point place, int peak) {
    while (peak < 0) peak = all[~peak];
    for (int* at = &numbers(place); *at < 0;) at = all + ~std::exchange(*at, peak);
  });
  return peaks;
}

/// A watershed on the distance to the background. Two parts stay apart if the neck between them is narrower than
/// the lesser one, by a margin that the steps of a smooth outline do not reach. Returns a bound on the numbers.
int splitAtNecks(const cv::Mat1b& inside, cv::Mat1i& numbers, const Job& job) {
  constexpr float kWidestNeck = 0.85F;
  cv::Mat1f distance;
  // OpenCV's exact transform squares coordinates in floats, which fails on large pictures.
  cv::distanceTransform(inside, distance, cv::DIST_L2, cv::DIST_MASK_5);
  inside.convertTo(numbers, CV_32S);
  std::vector<float> peaks = climbToPeaks(distance, numbers, job);

  struct Neck {
    float radius;
    int first, second;
  };
  std::vector<Neck> necks;
  forEachNonZero(numbers, job, [&](cv::Point place, int own) {
    for (const cv::Point step : std::span(kObjectSteps).first(4)) {
      const int other = numberAt(numbers, place + step);
      if (other == 0 || other == own) continue;
      if (necks.empty() || necks.back().first != own || necks.back().second != other) necks.push_back({0, own, other});
      necks.back().radius = std::max(necks.back().radius, std::min(distance(place), distance(place + step)));
    }
  });
  std::ranges::stable_sort(necks, std::greater(), &Neck::radius);
  DisjointSets parts(peaks.size());
  for (const auto& [radius, first, second] : necks) {
    const auto [lesser, greater] = std::minmax({peaks[parts.find(first)], peaks[parts.find(second)]});
    if (radius < std::min(kWidestNeck * lesser, lesser - 1)) continue;
    parts.join(first, second);
    peaks[parts.find(first)] = greater;
  }
  forEachNonZero(numbers, job, [&](cv::Point place, int peak) { numbers(place) = parts.find(peak); });
  return int(peaks.size());
}

/// Drops the small objects and numbers the others anew. Returns their count.
int keepLargeObjects(cv::Mat1i& numbers, int bound, double leastPixels, const Job& job) {
  std::vector<int> pixels(bound), renumbered(bound);
  forEachNonZero(numbers, job, [&](cv::Point, int number) { ++pixels[number]; });
  int count = 0;
  forEachNonZero(numbers, job, [&](cv::Point place, int number) {
    if (renumbered[number] == 0 && pixels[number] >= leastPixels) renumbered[number] = ++count;
    numbers(place) = renumbered[number];
  });
  return count;
}

struct ObjectSums {
  cv::Point origin;  ///< Moments are taken about the first pixel, so that they lose no digits far from the corner.
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0, level = 0;
  std::array<int, 4> exits{};  ///< How often each of the first four steps leaves the object.
};

void deriveShape(MeasuredObject& object, const ObjectSums& sums, const PixelSize& size) {
  using std::numbers::pi;
  const double count = object.pixels;
  const cv::Point2d mean(sums.x / count, sums.y / count);
  object.centre = mean + cv::Point2d(sums.origin);
  object.area = count * size.area();
  object.equivalentDiameter = 2 * std::sqrt(object.area / pi);

  const double xx = (sums.xx / count - mean.x * mean.x) * size.x * size.x;
  const double yy = (sums.yy / count - mean.y * mean.y) * size.y * size.y;
  const double xy = (mean.x * mean.y - sums.xy / count) * size.area();  // With y upwards.
  const double spread = std::hypot(xx - yy, 2 * xy);
  object.majorAxis = std::sqrt(8 * (xx + yy + spread));
  object.minorAxis = std::sqrt(8 * std::max(0.0, xx + yy - spread));
  object.orientation = std::atan2(2 * xy, xx - yy) * 90 / pi;

  // Crofton: a direction's exits, times the distance between its lines, are the object's width across it. The widths
  // are summed with weights that cancel their second harmonic, as oblong pixels space the directions unevenly.
  const double diagonal = std::hypot(size.x, size.y);
  object.perimeter =
      pi / 2 * (sums.exits[0] * std::pow(size.y, 3) + sums.exits[1] * std::pow(size.x, 3)) / (diagonal * diagonal) +
      pi / 4 * (sums.exits[2] + sums.exits[3]) * size.area() / diagonal;
}

std::vector<MeasuredObject> measureNumbered(const cv::Mat1i& numbers, int count, const Picture& picture,
                                            const PixelSize& size, const Job& job) {
  std::vector<MeasuredObject> objects(count);
  std::vector<ObjectSums> allSums(count);
  const cv::Rect whole({}, numbers.size());
  cv::Mat1d levels;
  int levelsRow = -1;
  forEachNonZero(numbers, job, [&](cv::Point place, int number) {
    if (std::exchange(levelsRow, place.y) != place.y) picture.frames.front().row(place.y).convertTo(levels, CV_64F);
    MeasuredObject& object = objects[number - 1];
    ObjectSums& sums = allSums[number - 1];
    if (object.pixels++ == 0) sums.origin = place;
    const cv::Point2d offset = place - sums.origin;
    sums.x += offset.x;
    sums.y += offset.y;
    sums.xx += offset.x * offset.x;
    sums.xy += offset.x * offset.y;
    sums.yy += offset.y * offset.y;
    sums.level += levels(place.x);
    for (std::size_t way = 0; way < kObjectSteps.size(); ++way) {
      const cv::Point next = place + kObjectSteps[way];
      if (numberAt(numbers, next) == number) continue;
      if (way < sums.exits.size()) ++sums.exits[way];
      object.box |= cv::Rect(place, cv::Size(1, 1));
      object.touchesBorder |= !whole.contains(next) || (!picture.mask.empty() && picture.mask.at<uchar>(next) == 0);
    }
  });
  for (int index = 0; index < count; ++index) {
    objects[index].number = index + 1;
    objects[index].meanLevel = picture.unit * allSums[index].level / objects[index].pixels;
    deriveShape(objects[index], allSums[index], size);
  }
  return objects;
}

}  // namespace

ObjectMap measureObjects(const cv::Mat& labels, int label, const Picture& picture, const PixelSize& size,
                         const ObjectSettings& settings, const Job& job) {
  CV_Assert(labels.type() == CV_8UC1 && labels.size() == picture.frames.front().size());
  const double leastPixels = settings.leastArea.pixels(size);
  cv::Mat1b inside = labels == label;
  if (settings.fillHoles) fillHolesOf(inside, job);
  if (!picture.mask.empty()) inside &= picture.mask;
  ObjectMap found;
  const int bound =
      settings.split ? splitAtNecks(inside, found.numbers, job) : cv::connectedComponents(inside, found.numbers, 8);
  const int count = keepLargeObjects(found.numbers, bound, leastPixels, job);
  found.objects = measureNumbered(found.numbers, count, picture, size, job);
  for (MeasuredObject& object : found.objects) object.label = label;
  return found;
}

}  // namespace lbpw
