#include "core/tasks/inspect/synthetic_defects.hpp"

#include <opencv2/imgproc.hpp>

#include "core/dataset/labels/strokes.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {
namespace {

double between(double low, double high, Random& random) { return low + (high - low) * random.uniform(); }
double logBetween(double low, double high, Random& random) { return low * std::pow(high / low, random.uniform()); }
cv::Point2d heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// One draw a statement, as compilers take a call's arguments in different orders.
cv::Point2d anywhereIn(cv::Size size, Random& random) {
  const double y = between(0, size.height, random);
  return {between(0, size.width, random), y};
}

double nearlyUpright(Random& random) {
  const double quarters = CV_PI / 2 * double(random.below(4));
  return quarters + random.normal() / 20;
}

Stroke blobOutline(cv::Point2d centre, double radius, Random& random) {
  constexpr int kCorners = 12;
  const double turn = between(0, CV_PI, random);
  const double stretch = logBetween(1, 2, random);
  Stroke blob{255, 0, std::vector<cv::Point2d>(kCorners)};
  for (int corner = 0; corner < kCorners; ++corner) {
    const cv::Point2d round = heading(2 * CV_PI * corner / kCorners) * radius * between(0.75, 1.25, random);
    blob.points[corner] = centre + heading(turn) * round.x * stretch + heading(turn + CV_PI / 2) * round.y / stretch;
  }
  return blob;
}

Stroke lineOutline(cv::Point2d centre, double length, double width, double angle, double bend, Random& random) {
  constexpr int kSteps = 8;
  Stroke line{255, width, std::vector(kSteps + 1, centre - heading(angle) * length / 2)};
  for (int step = 0; step < kSteps; ++step) {
    line.points[step + 1] = line.points[step] + heading(angle) * length / kSteps;
    angle += bend * random.normal();
  }
  return line;
}

/// With σ of its edge.
std::pair<Stroke, double> defectOutline(cv::Size size, Random& random) {
  const cv::Point2d centre = anywhereIn(size, random);
  const double choice = random.uniform();
  if (choice < 0.4) return {blobOutline(centre, logBetween(2, 12, random), random), between(0.5, 1.2, random)};
  if (choice < 0.6) {
    const double radius = logBetween(10, 90, random);
    return {blobOutline(centre, radius, random), logBetween(0.8, radius / 4, random)};
  }
  const bool scratch = choice < 0.85;
  const double length = scratch ? logBetween(15, 100, random) : logBetween(40, 200, random);
  const double width = scratch ? logBetween(1.5, 4.5, random) : logBetween(2, 9, random);
  const double angle = scratch ? between(0, CV_PI, random) : CV_PI / 2 * double(random.below(2));
  return {lineOutline(centre, length, width, angle, scratch ? 0.3 : 0.01, random), between(0.5, 1, random)};
}

cv::Mat turnedSurface(const cv::Mat& levels, double degrees, double zoom) {
  cv::Mat turned;
  cv::warpAffine(levels, turned, cv::getRotationMatrix2D(cv::Point2f(levels.size()) / 2, degrees, zoom), levels.size(),
                 cv::INTER_LINEAR, cv::BORDER_REFLECT);
  return turned;
}

/// What a band's levels become inside a defect. Band 0 is the grey.
using DefectEffect = std::function<cv::Mat(const cv::Mat& levels, int band)>;

/// `grain` is the texture's contrast as a share of its brightness.
DefectEffect defectEffect(double grain, double area, int bandCount, Random& random) {
  const double choice = random.uniform();
  // A large stain shows at less contrast than a speck.
  const double least = std::max(0.15, grain * std::max(0.6, 12 / std::sqrt(area)));
  const double change = std::min(1.6, logBetween(least, std::max(3 * least, 1.0), random));
  const double gain = std::exp(random.uniform() < 0.6 ? -change : 0.8 * change);
  if (choice < 0.55) {
    std::vector<double> gains(bandCount + 1, gain);
    const bool tinted = bandCount > 0 && random.uniform() < 0.4;
    for (int band = 1; tinted && band <= bandCount; ++band) gains[band] = std::exp(change * random.normal());
    if (tinted) gains[0] = cv::mean(cv::Mat(gains).rowRange(1, bandCount + 1))[0];
    return [gains](const cv::Mat& levels, int band) { return cv::Mat(levels * gains[band]); };
  }
  const double faintGain = random.uniform() < 0.5 ? 1 : std::sqrt(gain);
  if (choice < 0.8) {
    const double sigma = logBetween(1.5, 4, random);
    const double contrast = choice < 0.7 ? between(0, 0.3, random) : between(1.8, 3, random);
    return [=](const cv::Mat& levels, int) {
      return cv::Mat((blurred(levels, sigma) * (1 - contrast) + levels * contrast) * faintGain);
    };
  }
  const double degrees = between(20, 160, random);
  const double zoom = logBetween(0.7, 2.5, random);
  return [=](const cv::Mat& levels, int) { return cv::Mat(turnedSurface(levels, degrees, zoom) * faintGain); };
}

DefectEffect broadEffect(Random& random) {
  const auto eitherWay = [&](double change) { return std::exp(random.below(2) == 0 ? change : -change); };
  const double choice = random.uniform();
  const double strength = choice < 0.3 || random.below(2) == 0 ? 1 : 0.3;
  const double gain = eitherWay(strength * logBetween(0.1, 0.5, random));
  if (choice < 0.3) return [=](const cv::Mat& levels, int) { return cv::Mat(levels * gain); };
  if (choice < 0.6) {
    const double sigma = logBetween(1, 4, random);
    const double contrast = eitherWay(between(0.35, 1, random));
    return [=](const cv::Mat& levels, int) {
      return cv::Mat((blurred(levels, sigma) * (1 - contrast) + levels * contrast) * gain);
    };
  }
  if (choice < 0.85) {
    const int length = int(logBetween(5, 25, random));
    const cv::Size line = random.below(2) == 0 ? cv::Size(length, 1) : cv::Size(1, length);
    const double streaks = logBetween(0.4, 2.5, random);
    const double grain = logBetween(0.4, 2, random);
    return [=](const cv::Mat& levels, int) {
      cv::Mat streaked;
      cv::blur(levels, streaked, line);
      return cv::Mat((blurred(levels, 4) * (1 - streaks) + streaked * (streaks - grain) + levels * grain) * gain);
    };
  }
  const double degrees = between(15, 165, random);
  const double zoom = logBetween(0.7, 2, random);
  return [=](const cv::Mat& levels, int) {
    const cv::Mat light = cv::max(blurred(levels, 8), 1);
    return cv::Mat(turnedSurface(levels / light, degrees, zoom).mul(light, gain));
  };
}

Stroke broadOutline(cv::Size size, Random& random) {
  const cv::Point2d centre = anywhereIn(size, random);
  if (random.below(2) == 0) return blobOutline(centre, logBetween(0.12, 0.33, random) * std::sqrt(size.area()), random);
  const double angle = random.below(2) == 0 ? between(0, 2 * CV_PI, random) : nearlyUpright(random);
  const cv::Point2d outward = heading(angle);
  const double reach = (std::abs(outward.x) * size.width + std::abs(outward.y) * size.height) / 2;
  const cv::Point2d rim = cv::Point2d(size.width, size.height) / 2 + outward * reach * between(0.2, 0.75, random);
  const cv::Point2d along = heading(angle + CV_PI / 2) * (size.width + size.height);
  return {255, 0, {rim - along, rim + along, rim + along + outward * reach, rim - along + outward * reach}};
}

/// The picture's grey and then its bands within `box`, as levels.
FeatureMaps planesIn(const Picture& picture, cv::Rect box) {
  FeatureMaps planes;
  if (!picture.bands.empty()) cv::split(toLevels(picture, picture.bands(box)), planes);
  planes.insert(planes.begin(), toLevels(picture, picture.frames.front()(box)));
  return planes;
}

void putPlanes(FeatureMaps planes, cv::Rect box, Picture& picture) {
  for (cv::Mat& plane : planes) plane.convertTo(plane, picture.frames.front().depth(), picture.step, picture.black);
  planes.front().copyTo(picture.frames.front()(box));
  if (planes.size() > 1) cv::merge(&planes[1], planes.size() - 1, picture.bands(box));
}

cv::Mat opacityOf(const cv::Mat& shape, double softness) {
  cv::Mat opacity;
  shape.convertTo(opacity, CV_32F, 1.0 / 255);
  opacity = blurred(opacity, softness);
  return opacity / std::max(cv::norm(opacity, cv::NORM_INF), 1e-6);
}

DamagedPicture undamaged(const Picture& good) {
  const cv::Size size = good.frames.front().size();
  return {cropOf(good, {{}, size}), cv::Mat::zeros(size, CV_8U)};
}

/// Does nothing where the defect would not show, or would touch another.
void addDefect(DamagedPicture& damaged, Random& random) {
  constexpr int kRim = 8;
  Picture& picture = damaged.picture;
  const auto [outline, softness] = defectOutline(damaged.labels.size(), random);
  const int margin = gaussianReach(softness) + kRim;
  const cv::Rect box = (boundsOf(outline) - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
                       cv::Rect({}, damaged.labels.size());
  cv::Mat shape = cv::Mat::zeros(box.size(), CV_8U);
  drawStroke(outline, shape, box.tl());
  if (!picture.mask.empty()) shape &= picture.mask(box);
  cv::Mat labels = damaged.labels(box);
  const int area = cv::countNonZero(shape);
  if (area < 6 || cv::countNonZero(labels & shape) > 0) return;
  const cv::Mat opacity = opacityOf(shape, softness);

  FeatureMaps planes = planesIn(picture, box);
  const cv::Mat grey = planes.front();
  const double texture = cv::norm(grey, blurred(grey, 3)) / std::sqrt(double(box.area()));
  const int bandCount = picture.bands.empty() ? 0 : picture.bands.channels();
  const DefectEffect effect = defectEffect(texture / std::max(cv::mean(grey)[0], 8.0), area, bandCount, random);
  double strongest = 0;
  for (int band = 0; band <= bandCount; ++band) {
    const cv::Mat change = cv::Mat(effect(planes[band], band) - planes[band]).mul(opacity);
    strongest = std::max(strongest, cv::norm(change, cv::NORM_L2, shape));
    planes[band] += change;
  }
  const double perPixel = strongest / std::sqrt(area);
  if (perPixel < std::max(10.0, 0.5 * texture) || strongest < 9 * texture) return;

  putPlanes(planes, box, picture);
  cv::Mat rim;
  cv::dilate(opacity > 0.1, rim, cv::getStructuringElement(cv::MORPH_RECT, {2 * kRim + 1, 2 * kRim + 1}));
  labels.setTo(kUnlabelled, rim & (labels == kGoodPixel));
  labels.setTo(kDefectPixel, shape);
}

}  // namespace

DamagedPicture withSyntheticDefects(const Picture& good, int count, Random& random) {
  DamagedPicture damaged = undamaged(good);
  for (int defect = 0; defect < count; ++defect) addDefect(damaged, random);
  if (!good.mask.empty()) damaged.labels.setTo(kUnlabelled, ~good.mask);
  return damaged;
}

DamagedPicture withBroadDefect(const Picture& good, Random& random) {
  DamagedPicture damaged = undamaged(good);
  const cv::Rect whole({}, damaged.labels.size());
  cv::Mat shape = cv::Mat::zeros(whole.size(), CV_8U);
  drawStroke(broadOutline(whole.size(), random), shape);
  const cv::Mat opacity = opacityOf(shape, logBetween(1, 4, random));
  const DefectEffect effect = broadEffect(random);
  FeatureMaps planes = planesIn(good, whole);
  for (cv::Mat& plane : planes) plane += cv::Mat(effect(plane, 0) - plane).mul(opacity);
  putPlanes(planes, whole, damaged.picture);
  damaged.labels.setTo(kDefectPixel, shape);
  if (!good.mask.empty()) damaged.labels.setTo(kUnlabelled, ~good.mask);
  return damaged;
}

}  // namespace lbpw
