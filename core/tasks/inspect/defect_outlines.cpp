#include "core/tasks/inspect/defect_outlines.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/image/feature_maps.hpp"
#include "core/tasks/inspect/inspector.hpp"

namespace lbpw {
namespace {

constexpr int kSurroundings = 16;

cv::Mat grownBy(const cv::Mat& plane, int pixels) {
  cv::Mat grown;
  cv::dilate(plane, grown, cv::getStructuringElement(cv::MORPH_RECT, {2 * pixels + 1, 2 * pixels + 1}));
  return grown;
}

double highestWithin(const cv::Mat& plane, const cv::Mat& where) {
  double highest = 0;
  cv::minMaxLoc(plane, nullptr, &highest, nullptr, nullptr, where);
  return highest;
}

/// One connected place of high scores, within a box that also holds some good surface around it.
struct SuspectRegion {
  cv::Mat map;
  cv::Mat inside;
  cv::Mat around;
  double depth = 0;  ///< Of its innermost pixel.

  /// Less what it would be without the defect: a smooth continuation of its surroundings.
  cv::Mat contrastOf(const cv::Mat& plane) const {
    const double shrinking = std::max(2.0, depth / 3);
    const cv::Size small(cvCeil(plane.cols / shrinking), cvCeil(plane.rows / shrinking));
    const auto smooth = [&](const cv::Mat& values) { return blurred(resampled(values, small), 2.5); };
    cv::Mat weights;
    around.convertTo(weights, CV_32F, 1.0 / 255);
    constexpr double kPrior = 0.01;
    const cv::Mat usual =
        (smooth(plane.mul(weights)) + kPrior * cv::mean(plane, around)[0]) / (smooth(weights) + kPrior);
    return plane - resampled(usual, plane.size());
  }
};

struct DefectShape {
  cv::Mat pixels;
  double clarity = 0;  ///< Its peak, in standard deviations of the surroundings.
};

/// The pixels that have half of the highest contrast near them. None unless they account for the region.
DefectShape shapeIn(const cv::Mat& contrast, double sigma, double noise, const SuspectRegion& region) {
  const double peak = highestWithin(contrast, region.inside);
  const int area = cv::countNonZero(region.inside);
  // Among so many places, texture alone reaches this far.
  if (peak < noise * (std::sqrt(2 * std::log(1 + area / (4 * sigma * sigma))) + 0.5)) return {};
  // Smoothing widens a small defect.
  const double share = 0.5 + 0.07 * sigma;
  cv::Mat own = cv::Mat::zeros(contrast.size(), CV_32F);
  contrast.copyTo(own, region.inside);
  const cv::Mat pixels = own > cv::max(grownBy(own, 8) * share, std::max(2.5 * noise, peak / 3));
  const int explained = cv::countNonZero(grownBy(pixels, 10) & region.inside);
  return explained < 0.5 * area ? DefectShape() : DefectShape{pixels, peak / noise};
}

/// Finer filters keep an outline truer, so the first that shows the defect clearly is used.
cv::Mat defectPixels(const FeatureMaps& levels, const SuspectRegion& region) {
  constexpr double kClear = 6;
  DefectShape best;
  const auto consider = [&](const cv::Mat& contrast, double sigma) {
    const cv::Mat smooth = blurred(contrast, sigma);
    const double noise =
        cv::norm(smooth, cv::NORM_L2, region.around) / std::sqrt(cv::countNonZero(region.around)) + 0.1;
    for (const double sign : {-1.0, 1.0}) {
      DefectShape shape = shapeIn(smooth * sign, sigma, noise, region);
      shape.clarity /= std::pow(sigma / 0.6, 0.25);
      if (shape.clarity > best.clarity) best = shape;
    }
  };
  if (cv::countNonZero(region.around) >= kSurroundings) {
    FeatureMaps contrasts(levels.size());
    std::ranges::transform(levels, contrasts.begin(), [&](const cv::Mat& plane) { return region.contrastOf(plane); });
    for (const double sigma : {0.6, 1.2, 2.4}) {
      for (const cv::Mat& contrast : contrasts) consider(contrast, sigma);
      if (best.clarity > kClear) return best.pixels;
    }
    const cv::Mat roughness = region.contrastOf(cv::abs(levels.front() - blurred(levels.front(), 1.5)));
    for (const double sigma : {2.0, 4.0}) consider(roughness, sigma);
  }
  if (best.clarity > 0) return best.pixels;
  return region.inside & (region.map >= std::lerp(cv::mean(region.map, region.around)[0],
                                                  highestWithin(region.map, region.inside), 0.7));
}

/// The grey, and each band's difference from it.
FeatureMaps levelsIn(const Picture& picture, cv::Rect box) {
  FeatureMaps planes;
  if (!picture.bands.empty()) cv::split(toLevels(picture, picture.bands(box)), planes);
  const cv::Mat grey = toLevels(picture, picture.frames.front()(box));
  for (cv::Mat& band : planes) band -= grey;
  planes.insert(planes.begin(), grey);
  return planes;
}

/// The greatest distance between two of its pixels' centres, and one pixel more.
double lengthOf(const std::vector<cv::Point>& outline, const PixelSize& size) {
  std::vector<cv::Point> hull;
  cv::convexHull(outline, hull);
  double longest = std::min(size.x, size.y);
  for (const cv::Point one : hull) {
    for (const cv::Point other : hull) {
      if (one == other) continue;
      const cv::Point2d apart = cv::Point2d(one - other) * (1 + 1 / cv::norm(one - other));
      longest = std::max(longest, std::hypot(apart.x * size.x, apart.y * size.y));
    }
  }
  return longest;
}

/// Pieces that nearly touch are one defect, and crumbs beside a larger piece are texture.
std::vector<Defect> defectsOf(const cv::Mat& pixels, const SuspectRegion& region, double threshold, cv::Point origin,
                              const PixelSize& size) {
  cv::Mat joined;
  cv::morphologyEx(pixels, joined, cv::MORPH_CLOSE, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  joined &= region.inside;
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(joined, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE, origin);
  std::vector<Defect> pieces;
  for (const std::vector<cv::Point>& outline : outlines) {
    const cv::Rect box = cv::boundingRect(outline);
    cv::Mat own = cv::Mat::zeros(box.size(), CV_8U);
    cv::fillPoly(own, std::vector{outline}, 255, cv::LINE_8, 0, -box.tl());
    own &= joined(box - origin);
    pieces.push_back(
        {outline, box, cv::countNonZero(own), highestWithin(region.map(box - origin), own), lengthOf(outline, size)});
  }
  if (pieces.empty()) return {};
  const int largest = std::ranges::max(pieces, {}, &Defect::area).area;
  std::erase_if(pieces, [&](const Defect& piece) { return piece.area < std::min(largest / 4, 30); });
  std::ranges::max_element(pieces, {}, &Defect::peak)->peak = highestWithin(region.map, region.inside);
  std::erase_if(pieces, [&](const Defect& piece) { return piece.peak <= threshold; });
  return pieces;
}

}  // namespace

std::vector<Defect> outlineDefects(const Picture& picture, const cv::Mat& map, double threshold,
                                   const PixelSize& size) {
  // A defect that only just crosses the threshold is larger than the part that does.
  const double fringe = 0.4 * std::abs(threshold);
  // One that changes the look of the whole picture lifts every score, and still stands out from the rest.
  double lowest = 0;
  double highest = 0;
  cv::minMaxLoc(map, &lowest, &highest, nullptr, nullptr, map > kUninspectedScore);
  if (lowest > threshold - fringe && highest > lowest + 2 * fringe) threshold = lowest + 2 * fringe;
  const cv::Mat over = map > std::max<double>(threshold - fringe, kUninspectedScore);
  std::vector<std::vector<cv::Point>> rims;
  cv::findContours(over, rims, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Defect> defects;
  for (const std::vector<cv::Point>& rim : rims) {
    const cv::Point margin(kSurroundings, kSurroundings);
    const cv::Rect bounds = cv::boundingRect(rim);
    const cv::Rect box = cv::Rect(bounds.tl() - margin, bounds.br() + margin) & cv::Rect({}, map.size());
    SuspectRegion region{map(box), cv::Mat::zeros(box.size(), CV_8U)};
    cv::fillPoly(region.inside, std::vector{rim}, 255, cv::LINE_8, 0, -box.tl());
    if (highestWithin(region.map, region.inside) <= threshold) continue;
    const cv::Mat inspected = region.map > kUninspectedScore;
    region.around = ~grownBy(region.inside | over(box), 2) & inspected;
    cv::Mat depths;
    cv::distanceTransform(region.inside, depths, cv::DIST_L1, 3);
    region.depth = std::min<double>(cv::norm(depths, cv::NORM_INF), box.width + box.height);
    region.inside &= inspected;
    std::ranges::copy(defectsOf(defectPixels(levelsIn(picture, box), region), region, threshold, box.tl(), size),
                      std::back_inserter(defects));
  }
  std::ranges::stable_sort(defects, std::greater(), &Defect::peak);
  return defects;
}

}  // namespace lbpw
