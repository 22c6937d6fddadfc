#include "core/features/dense/filter_bank.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

constexpr int kShapeScales = 5;

/// Central differences.
struct Derivatives {
  explicit Derivatives(const cv::Mat& plane) {
    cv::Mat padded;
    cv::copyMakeBorder(plane, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
    const auto at = [&](int right, int down) { return padded(cv::Rect({1 + right, 1 + down}, plane.size())); };
    x = at(1, 0) - at(-1, 0);
    y = at(0, 1) - at(0, -1);
    cv::scaleAdd(plane, -2, at(1, 0) + at(-1, 0), xx);
    cv::scaleAdd(plane, -2, at(0, 1) + at(0, -1), yy);
    cv::addWeighted(at(1, 1) - at(1, -1), 0.25, at(-1, 1) - at(-1, -1), -0.25, 0, xy);
  }

  cv::Mat x, y, xx, yy, xy;
};

/// Twice the eigenvalues of the symmetric matrix [a c; c b] in each cell, the greater first.
FeatureMaps eigenvaluePlanes(const cv::Mat& a, const cv::Mat& b, const cv::Mat& c) {
  cv::Mat spread;
  cv::magnitude(a - b, c + c, spread);
  const cv::Mat trace = a + b;
  return {trace + spread, trace - spread};
}

FeatureMaps halvings(const cv::Mat& plane, int count) {
  FeatureMaps pyramid{plane};
  while (int(pyramid.size()) < count) pyramid.push_back(resampled(pyramid.back(), pyramid.back().size() / 2));
  return pyramid;
}

FeatureMaps bandLevels(const Picture& picture) {
  FeatureMaps bands;
  if (!picture.bands.empty()) cv::split(toLevels(picture, picture.bands), bands);
  return bands;
}

/// The blurred level comes first.
FeatureMaps shapesAtScale(const cv::Mat& level, cv::Size grid, bool roots) {
  const cv::Mat smooth = blurred(level, 0.8);
  const Derivatives slope(smooth);
  cv::Mat steepness;
  cv::magnitude(slope.x, slope.y, steepness);
  FeatureMaps found{smooth, steepness};
  append(found, eigenvaluePlanes(slope.xx, slope.yy, slope.xy));

  const bool finest = level.cols > grid.width;
  const auto pooled = [&](const cv::Mat& product) {
    return finest ? blurred(resampled(product, grid), 1) : blurred(product, 1.6);
  };
  FeatureMaps tensor{pooled(slope.x.mul(slope.x)), pooled(slope.y.mul(slope.y)), pooled(slope.x.mul(slope.y))};
  const auto addTensor = [&] {
    FeatureMaps strengths = eigenvaluePlanes(tensor[0], tensor[1], tensor[2]);
    found.emplace_back((strengths[0] - strengths[1]) / (strengths[0] + strengths[1] + 1));
    return strengths;
  };
  for (cv::Mat strength : addTensor()) {
    for (int root = 0; roots && root < 2; ++root) cv::sqrt(cv::max(strength, 0), strength);
    found.push_back(strength);
  }
  // Trees cannot divide, and a road or a fibre shows in how long its direction holds.
  if (level.cols * 2 >= grid.width) {
    tensor = blurred(tensor, 3.6);
    addTensor();
  }
  return resampled(found, grid);
}

/// The logarithm, with a floor that is a share of the local brightness and so follows the exposure.
cv::Mat logarithmOf(const cv::Mat& levels, const cv::Mat& floor) {
  cv::Mat logarithm;
  cv::log(cv::max(levels, 0) + floor, logarithm);
  return logarithm;
}

FeatureMaps energiesAtScale(const cv::Mat& level, const FeatureMaps& tints, cv::Size grid) {
  const cv::Mat smooth = blurred(level, 0.8);
  const cv::Mat band = smooth - blurred(smooth, 1.6);
  const Derivatives slope(smooth);

  const cv::Size pooledSize = level.cols > grid.width ? grid : level.size();
  const auto mean = [&](const cv::Mat& plane) { return blurred(resampled(plane, pooledSize), 0.8); };
  const auto energy = [&](const cv::Mat& plane) { return mean(cv::abs(plane)); };
  cv::Mat lowest;
  cv::Mat highest;
  cv::erode(band, lowest, {});
  cv::dilate(band, highest, {});
  FeatureMaps found{mean(band),
                    resampled(lowest, pooledSize),
                    resampled(highest, pooledSize),
                    energy(band),
                    energy(slope.x),
                    energy(slope.y),
                    energy(slope.x + slope.y),
                    energy(slope.x - slope.y),
                    energy(slope.xx),
                    energy(slope.yy),
                    energy(slope.xy),
                    energy(level - smooth),
                    mean(smooth)};
  for (const cv::Mat& tint : tints) found.push_back(mean(tint));
  return resampled(found, grid);
}

}  // namespace

std::vector<int> shapeFilterScales(int bandCount) {
  std::vector<int> scales{0, 0, 1};
  for (int band = 0; band < bandCount; ++band) scales.insert(scales.end(), {0, 1, 3});
  for (int scale = 0; scale < kShapeScales; ++scale) {
    scales.insert(scales.end(), 7, scale);
    if (scale < 3) scales.push_back(scale + 1);
  }
  return scales;
}

static FeatureMaps shapeFiltersWith(const Picture& picture, bool roots) {
  const FeatureMaps pyramid = halvings(toLevels(picture, picture.frames.front()), kShapeScales);
  const cv::Size grid = pyramid.front().size() / kShapeCell;
  std::vector<FeatureMaps> scales(kShapeScales);
  parallelFor(kShapeScales, {}, [&](std::size_t scale) { scales[scale] = shapesAtScale(pyramid[scale], grid, roots); });

  const cv::Mat surroundings = resampled(blurred(pyramid.back(), 2.4), grid);
  const auto level = [&](int scale) { return scales[scale].front(); };
  FeatureMaps found{level(0), level(0) - level(2), level(1) - level(3)};
  for (const cv::Mat& band : bandLevels(picture)) {
    const cv::Mat tint = resampled(band, grid) - pyramid[1];
    append(found, {tint, blurred(tint, 1.5), resampled(blurred(resampled(tint, grid / 4), 1.2), grid)});
  }
  for (const FeatureMaps& scale : scales) {
    found.emplace_back(scale.front() - surroundings);
    found.insert(found.end(), scale.begin() + 1, scale.end());
  }
  return found;
}

FeatureMaps shapeFilters(const Picture& picture) { return shapeFiltersWith(picture, false); }
FeatureMaps evenShapeFilters(const Picture& picture) { return shapeFiltersWith(picture, true); }

FeatureMaps levelsAmong(const FeatureMaps& shapeFilters, int bandCount) {
  FeatureMaps levels;
  for (int band = 0; band <= bandCount; ++band) levels.push_back(shapeFilters[std::size_t(3) * band]);
  return levels;
}

FeatureMaps pixelFilters(const Picture& picture) {
  const cv::Mat grey = toLevels(picture, picture.frames.front());
  const cv::Mat level = blurred(grey, 0.8);
  const cv::Mat surroundings = resampled(blurred(resampled(grey, grey.size() / 4), 0.8), grey.size());
  FeatureMaps found{level, level - surroundings, level - blurred(level, 1.2)};
  for (const cv::Mat& band : bandLevels(picture)) found.push_back(blurred(band - grey, 0.8));
  return found;
}

int energyFiltersPerScale(int bandCount) { return 13 + bandCount; }

std::vector<FeatureMaps> energyFilters(const Picture& picture) {
  constexpr double kFloorShare = 0.15;
  const cv::Mat grey = toLevels(picture, picture.frames.front());
  const cv::Size grid = grey.size() / kEnergyCell;
  const cv::Mat brightness = blurred(cv::max(halvings(grey, 5).back(), 0), 1.2);
  const cv::Mat floor = resampled(brightness * kFloorShare + 1, grey.size());
  const FeatureMaps pyramid = halvings(logarithmOf(grey, floor), kEnergyScales);

  std::vector<FeatureMaps> tints(kEnergyScales);
  for (const cv::Mat& band : bandLevels(picture)) {
    const FeatureMaps halved = halvings(logarithmOf(band, floor) - pyramid.front(), kEnergyScales);
    for (int scale = 0; scale < kEnergyScales; ++scale) tints[scale].push_back(halved[scale]);
  }
  std::vector<FeatureMaps> scales(kEnergyScales);
  parallelFor(kEnergyScales, {},
              [&](std::size_t scale) { scales[scale] = energiesAtScale(pyramid[scale], tints[scale], grid); });
  return scales;
}

}  // namespace lbpw
