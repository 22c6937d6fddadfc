#include "core/tasks/segment/segment_evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

struct ImageSplit {
  std::vector<int> training;
  std::vector<int> tests;
};

/// Copies of an image stay in one fold.
std::vector<ImageSplit> splitImages(const PixelCorpus& data, int folds, std::uint64_t seed) {
  if (!data.tests().empty()) return {{data.training(), data.tests()}};
  std::map<std::uint64_t, std::vector<int>> copies;
  for (const int image : data.training()) {
    if (!data.forTesting({image}, {}).labels(0).empty()) copies[data.corpus().hash(image)].push_back(image);
  }
  if (copies.size() < 2 || folds < 2) {
    throw Error(
        "Judging a segmenter needs labelled images that it has not learned from: a 'test' folder, or at least "
        "two different images to take turns.");
  }
  std::vector<std::vector<int>> units;
  units.reserve(copies.size());
  for (const auto& [hash, images] : copies) units.push_back(images);
  Random(deriveSeed(seed, "folds")).shuffle(units);
  std::vector<ImageSplit> splits(std::min<std::size_t>(folds, units.size()));
  for (std::size_t fold = 0; fold < splits.size(); ++fold) {
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      std::ranges::copy(units[unit],
                        std::back_inserter(unit % splits.size() == fold ? splits[fold].tests : splits[fold].training));
    }
  }
  return splits;
}

}  // namespace

Interval resampledInterval(std::size_t count, const std::function<std::optional<double>(std::span<const int>)>& measure,
                           std::uint64_t seed) {
  constexpr int kDraws = 1000;
  Random random(deriveSeed(seed, "interval"));
  std::vector<double> values;
  for (int draw = 0; draw < kDraws; ++draw) {
    std::vector<int> times(count);
    for (std::size_t unit = 0; unit < count; ++unit) ++times[random.below(count)];
    if (const std::optional<double> value = measure(times)) values.push_back(*value);
  }
  if (values.empty()) return {0, 1};
  std::ranges::sort(values);
  return {values[values.size() / 40], values[values.size() - 1 - values.size() / 40]};
}

std::vector<SegmentedImage> testSegmenter(const Segmenter& model, const LabelledPictures& tests, const Job& job) {
  std::vector<SegmentedImage> images;
  for (int index = 0; index < tests.size(); ++index) {
    const Picture picture = tests.picture(index);
    const cv::Mat truth = tests.labelsWithin(index, picture);
    if (truth.empty()) continue;
    PixelConfusion confusion(tests.legend.size());
    try {
      confusion.add(truth, model.segment(picture, {}, job.step(index, tests.size())).labels);
    } catch (const Error& error) {
      throw Error(fmt::format("Cannot segment {}: {}", tests.names[index], error.what()));
    }
    if (confusion.pixels() > 0) images.push_back({tests.names[index], confusion});
  }
  return images;
}

SegmentResult summarised(SegmentResult result, std::uint64_t seed) {
  const auto classCount = int(result.images.front().confusion.counts().size());
  result.confusion = PixelConfusion(classCount);
  for (const SegmentedImage& image : result.images) result.confusion += image.confusion;
  if (result.images.size() < 3) return result;

  const auto interval = [&](double (PixelConfusion::*measure)() const) {
    const auto ofDraw = [&](std::span<const int> times) {
      PixelConfusion drawn(classCount);
      for (std::size_t image = 0; image < times.size(); ++image) {
        for (int time = 0; time < times[image]; ++time) drawn += result.images[image].confusion;
      }
      return (drawn.*measure)();
    };
    return resampledInterval(result.images.size(), ofDraw, seed);
  };
  result.accuracyInterval = interval(&PixelConfusion::accuracy);
  result.meanIouInterval = interval(&PixelConfusion::meanIou);
  return result;
}

SegmentResult evaluateSegmenter(const PixelCorpus& data, const SegmentSettings& settings, int folds, const Job& job) {
  using Clock = std::chrono::steady_clock;
  SegmentResult result{settings.codes};
  const std::vector<ImageSplit> splits = splitImages(data, folds, settings.seed);
  for (std::size_t fold = 0; fold < splits.size(); ++fold) {
    const Job own = job.step(fold, splits.size());
    const Clock::time_point start = Clock::now();
    const Segmenter model = Segmenter::train(data.forTraining(splits[fold].training), settings, own.part(0, 0.75));
    const Clock::time_point trained = Clock::now();
    std::ranges::move(testSegmenter(model, data.forTesting(splits[fold].tests, model.input()), own.part(0.75, 1)),
                      std::back_inserter(result.images));
    result.plans.push_back(model.plan());
    result.trainingSeconds += std::chrono::duration<double>(trained - start).count();
    result.testingSeconds += std::chrono::duration<double>(Clock::now() - trained).count();
  }
  if (result.images.empty()) throw Error("No test image has a labelled pixel.");
  return summarised(std::move(result), settings.seed);
}

}  // namespace lbpw
