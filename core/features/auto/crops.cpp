#include "core/features/auto/crops.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

constexpr int kCropSamples = 400;
constexpr int kCropSide = 112;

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
    Layers all(middleOf(training.media(samples[index], job)), true);
    Random random(deriveSeed(training.seed(), "excerpt", index));
    for (LayerCrops& one : crops) one.pictures[index] = randomCrop(all.picture(one.layer), random);
  });
  parallelFor(crops.size(), job.quiet(),
              [&](std::size_t index) { crops[index].scale = scaleOf(crops[index].pictures); });
  return crops;
}

}  // namespace lbpw
