#include "core/tasks/inspect/synthetic_defects.hpp"

#include <opencv2/imgproc.hpp>

#include "core/dataset/labels/strokes.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {
namespace {

double between(double low, double high, Random& random) { return low + (high - low) * random.uniform(); }
double logBetween(double low, double high, Random& random) { return low * std::pow(high / low, random.uniform()); }
cv::Point2d heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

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
  const cv::Point2d centre(between(0, size.width, random), between(0, size.height, random));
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
  return [=](const cv::Mat& levels, int) {
    cv::Mat turned;
    cv::warpAffine(levels, turned, cv::getRotationMatrix2D(cv::Point2f(levels.size()) / 2, degrees, zoom),
                   levels.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return cv::Mat(turned * faintGain);
  };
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
  cv::Mat opacity;
  shape.convertTo(opacity, CV_32F, 1.0 / 255);
  opacity = blurred(opacity, softness);
  opacity /= cv::norm(opacity, cv::NORM_INF);

  const cv::Mat grey = toLevels(picture, picture.frames.front()(box));
  const double texture = cv::norm(grey, blurred(grey, 3)) / std::sqrt(double(box.area()));
  const int bandCount = picture.bands.empty() ? 0 : picture.bands.channels();
  const DefectEffect effect = defectEffect(texture / std::max(cv::mean(grey)[0], 8.0), area, bandCount, random);
  FeatureMaps planes;
  if (bandCount > 0) cv::split(toLevels(picture, picture.bands(box)), planes);
  planes.insert(planes.begin(), grey);
  double strongest = 0;
  for (int band = 0; band <= bandCount; ++band) {
    const cv::Mat change = cv::Mat(effect(planes[band], band) - planes[band]).mul(opacity);
    strongest = std::max(strongest, cv::norm(change, cv::NORM_L2, shape));
    cv::Mat(planes[band] + change).convertTo(planes[band], picture.frames.front().depth(), picture.step, picture.black);
  }
  const double perPixel = strongest / std::sqrt(area);
  if (perPixel < std::max(10.0, 0.5 * texture) || strongest < 9 * texture) return;

  planes.front().copyTo(picture.frames.front()(box));
  if (bandCount > 0) cv::merge(&planes[1], bandCount, picture.bands(box));
  cv::Mat rim;
  cv::dilate(opacity > 0.1, rim, cv::getStructuringElement(cv::MORPH_RECT, {2 * kRim + 1, 2 * kRim + 1}));
  labels.setTo(kUnlabelled, rim & (labels == kGoodPixel));
  labels.setTo(kDefectPixel, shape);
}

}  // namespace

DamagedPicture withSyntheticDefects(const Picture& good, int count, Random& random) {
  DamagedPicture damaged{good, cv::Mat::zeros(good.frames.front().size(), CV_8U)};
  damaged.picture.frames = {good.frames.front().clone()};
  damaged.picture.bands = good.bands.clone();
  for (int defect = 0; defect < count; ++defect) addDefect(damaged, random);
  if (!good.mask.empty()) damaged.labels.setTo(kUnlabelled, ~good.mask);
  return damaged;
}

}  // namespace lbpw
