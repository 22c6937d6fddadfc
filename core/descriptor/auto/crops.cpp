#include "core/descriptor/auto/crops.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

constexpr int kCropSamples = 400;
constexpr int kCropSide = 112;
constexpr int kCropFrames = 5;

/// The image, or a few frames from the middle of the clip.
Picture middleOf(const Media& media) {
  Picture middle;
  const int count = std::min(kCropFrames, media.shape().frames);
  const int first = (media.shape().frames - count) / 2;
  media.forEachRun(0, [&](const Picture& run, int firstFrame) {
    middle = {middle.frames, run.bands, run.black, run.step, run.mask};
    for (int frame = std::max(first, firstFrame); frame < std::min(first + count, firstFrame + int(run.frames.size()));
         ++frame) {
      middle.frames.push_back(count == 1 ? run.frames[0] : run.frames[frame - firstFrame].clone());
    }
  });
  return middle;
}

Picture randomCrop(const Picture& picture, Random& random) {
  const cv::Size whole = picture.frames.front().size();
  const cv::Size size(std::min(whole.width, kCropSide), std::min(whole.height, kCropSide));
  cv::Rect area({}, size);
  area.x = int(random.below(whole.width - size.width + 1));
  area.y = int(random.below(whole.height - size.height + 1));
  Picture crop;
  if (!picture.mask.empty()) {
    // Round a random pixel that counts.
    std::vector<cv::Point> inside;
    cv::findNonZero(picture.mask, inside);
    const cv::Point corner = inside.empty() ? area.tl() : inside[random.below(inside.size())] - cv::Point(size / 2);
    area.x = std::clamp(corner.x, 0, whole.width - size.width);
    area.y = std::clamp(corner.y, 0, whole.height - size.height);
    crop.mask = picture.mask(area).clone();
  }
  for (const cv::Mat& frame : picture.frames) crop.frames.push_back(toLevels(picture, frame(area)));
  return crop;
}

LayerScale scaleOf(const std::vector<Picture>& pictures) {
  const auto count = double(pictures.size());
  double mean = 0;
  double squares = 0;
  double contrast = 0;
  for (const Picture& picture : pictures) {
    const cv::Mat& frame = picture.frames.front();
    const cv::Size inner = frame.size() - cv::Size(1, 1);
    const cv::Mat centres = frame(cv::Rect({0, 0}, inner));
    const bool masked = !picture.mask.empty();
    const double share = masked ? std::max(1, cv::countNonZero(picture.mask)) / double(frame.total()) : 1;
    mean += cv::mean(frame, picture.mask)[0] / count;
    squares += cv::norm(frame, cv::NORM_L2SQR, picture.mask) / (share * double(frame.total())) / count;
    for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1)}) {
      const cv::Rect next(step, inner);
      contrast += cv::norm(centres, frame(next), cv::NORM_L1, masked ? picture.mask(next) : cv::Mat()) /
                  (2 * share * inner.area() * count);
    }
  }
  constexpr double kFlat = 1e-4;
  return {mean, std::sqrt(std::max(kFlat * kFlat, squares - mean * mean)), std::clamp(contrast, kFlat, 200.0)};
}

}  // namespace

std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job) {
  const std::vector<int> samples = training.balancedSubset(kCropSamples);
  std::vector<int> labels(samples.size());
  std::ranges::transform(samples, labels.begin(), [&](int sample) { return training.label(sample); });
  std::vector<LayerCrops> crops;
  crops.reserve(layers.size());
  for (const Layer& layer : layers)
    crops.push_back({layer, {}, std::vector<Picture>(samples.size()), labels, training.classCount()});
  parallelFor(samples.size(), job, [&](std::size_t index) {
    Layers all(middleOf(training.media(samples[index], job)), 0);
    Random random(deriveSeed(training.seed(), "excerpt", index));
    for (LayerCrops& one : crops) one.pictures[index] = randomCrop(all.picture(one.layer), random);
  });
  parallelFor(crops.size(), job.quiet(),
              [&](std::size_t index) { crops[index].scale = scaleOf(crops[index].pictures); });
  return crops;
}

}  // namespace lbpw
