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
    middle = {middle.frames, run.bands, run.black, run.step};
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
  const int left = int(random.below(whole.width - size.width + 1));
  const int top = int(random.below(whole.height - size.height + 1));
  Picture crop;
  for (const cv::Mat& frame : picture.frames)
    crop.frames.push_back(toLevels(picture, frame(cv::Rect({left, top}, size))));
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
    mean += cv::mean(frame)[0] / count;
    squares += cv::norm(frame, cv::NORM_L2SQR) / double(frame.total()) / count;
    for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1)}) {
      contrast += cv::norm(centres, frame(cv::Rect(step, inner)), cv::NORM_L1) / (2 * inner.area() * count);
    }
  }
  constexpr double kFlat = 1e-4;
  return {mean, std::sqrt(std::max(kFlat * kFlat, squares - mean * mean)), std::clamp(contrast, kFlat, 200.0)};
}

}  // namespace

std::vector<int> balancedSubset(const TrainingSet& training, int most) {
  std::vector<std::vector<int>> classes = training.byClass();
  Random random(deriveSeed(training.seed(), "subset", most));
  for (std::vector<int>& members : classes) random.shuffle(members);
  std::vector<int> subset;
  for (std::size_t round = 0; int(subset.size()) < std::min(most, training.size()); ++round) {
    for (const std::vector<int>& members : classes) {
      if (round < members.size()) subset.push_back(members[round]);
    }
  }
  std::ranges::sort(subset);
  return subset;
}

std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job) {
  const std::vector<int> samples = balancedSubset(training, kCropSamples);
  std::vector<int> labels(samples.size());
  std::ranges::transform(samples, labels.begin(), [&](int sample) { return training.label(sample); });
  std::vector<LayerCrops> crops;
  crops.reserve(layers.size());
  for (const Layer& layer : layers)
    crops.push_back({layer, {}, std::vector<Picture>(samples.size()), labels, training.classCount()});
  parallelFor(samples.size(), job, [&](std::size_t index) {
    Layers all(middleOf(training.media(samples[index], job)), 0, {});
    Random random(deriveSeed(training.seed(), "excerpt", index));
    for (LayerCrops& one : crops) one.pictures[index] = randomCrop(all.picture(one.layer), random);
  });
  parallelFor(crops.size(), job.quiet(),
              [&](std::size_t index) { crops[index].scale = scaleOf(crops[index].pictures); });
  return crops;
}

}  // namespace lbpw
