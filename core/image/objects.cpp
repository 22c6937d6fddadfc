#include "core/image/objects.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <span>
#include <utility>

#include "core/base/lists.hpp"
#include "core/image/watershed.hpp"

namespace lbpw {
namespace {

/// The first four of a pixel's neighbours come after it in the order of reading, and the others before.
const std::array<cv::Point, 8> kObjectSteps{{{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {-1, 0}, {0, -1}, {-1, -1}, {1, -1}}};

/// A hole is background that cannot reach the picture's edge through sides of pixels.
void fillHolesOf(cv::Mat1b& inside, const Job& job) {
  cv::Mat1i gaps;
  std::vector<char> open(cv::connectedComponents(~inside, gaps, 4));
  for (int y = 0; y < gaps.rows; ++y) open[gaps(y, 0)] = open[gaps(y, gaps.cols - 1)] = 1;
  for (int x = 0; x < gaps.cols; ++x) open[gaps(0, x)] = open[gaps(gaps.rows - 1, x)] = 1;
  forEachNonZero(gaps, job, [&](cv::Point place, int gap) { inside(place) = open[gap] != 0 ? 0 : 255; });
}

int splitFlatObjects(const cv::Mat1b& inside, cv::Mat1i& numbers, const Job& job) {
  cv::Mat1f distance;
  // OpenCV's exact transform squares coordinates in floats, which fails on large pictures.
  cv::distanceTransform(inside, distance, cv::DIST_L2, cv::DIST_MASK_5);
  inside.convertTo(numbers, CV_32S);
  const auto stepBy = [](cv::Point way) {
    return NeighbourStep{way, way.dot(way) == 1 ? std::numbers::sqrt2_v<float> : 1};
  };
  return splitAtNecks(distance, mapped(kObjectSteps, stepBy), 1, numbers, job);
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
  const auto count = double(object.pixels);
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
    objects[index].meanLevel = picture.unit * allSums[index].level / double(objects[index].pixels);
    deriveShape(objects[index], allSums[index], size);
  }
  return objects;
}

}  // namespace

std::vector<ObjectMeasure> objectMeasures(bool flat, bool solid) {
  using enum ObjectMeasure::Of;
  using Unit = ObjectMeasure::Unit;
  const std::vector<ObjectMeasure> all{
      {"area", "Area", Unit::Area, &MeasuredObject::area, Flat},
      {"volume", "Volume", Unit::Volume, &MeasuredObject::volume, Solid},
      {"equivalent_diameter", "Diameter", Unit::Length, &MeasuredObject::equivalentDiameter},
      {"major_axis", "Major axis", Unit::Length, &MeasuredObject::majorAxis},
      {"middle_axis", "Middle axis", Unit::Length, &MeasuredObject::middleAxis, Solid},
      {"minor_axis", "Minor axis", Unit::Length, &MeasuredObject::minorAxis},
      {"orientation", "Orientation", Unit::Degrees, &MeasuredObject::orientation, Flat},
      {"perimeter", "Perimeter", Unit::Length, &MeasuredObject::perimeter, Flat},
      {"surface_area", "Surface", Unit::Area, &MeasuredObject::surfaceArea, Solid},
      {"mean_level", "Mean level", Unit::Level, &MeasuredObject::meanLevel}};
  return filtered(
      all, [&](const ObjectMeasure& one) { return (flat && one.appliesTo(false)) || (solid && one.appliesTo(true)); });
}

ObjectMap measureObjects(const cv::Mat& labels, int label, const Picture& picture, const PixelSize& size,
                         const ObjectSettings& settings, const Job& job) {
  CV_Assert(labels.type() == CV_8UC1 && labels.size() == picture.frames.front().size());
  const double leastPixels = settings.leastArea.pixels(size);
  cv::Mat1b inside = labels == label;
  if (settings.fillHoles) fillHolesOf(inside, job);
  if (!picture.mask.empty()) inside &= picture.mask;
  ObjectMap found;
  const int bound =
      settings.split ? splitFlatObjects(inside, found.numbers, job) : cv::connectedComponents(inside, found.numbers, 8);
  const int count = keepLargeObjects(found.numbers, bound, leastPixels, job);
  found.objects = measureNumbered(found.numbers, count, picture, size, job);
  for (MeasuredObject& object : found.objects) object.label = label;
  return found;
}

}  // namespace lbpw
