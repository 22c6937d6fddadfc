#include "core/tasks/inspect/inspect_evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/tasks/segment/segment_evaluation.hpp"

namespace lbpw {
namespace {

/// Pixels' scores are counted in steps of 1/128, from −32 to 96; counts add in any order.
constexpr int kScoreBins = 1 << 14;

void countPixelScores(const cv::Mat& map, const cv::Mat& truth, std::vector<ScoredCases>& bins) {
  cv::Mat_<int> steps;
  map.convertTo(steps, CV_32S, 128, 32 * 128);
  for (int y = 0; y < map.rows; ++y) {
    const std::uint8_t* labels = truth.ptr(y);
    for (int x = 0; x < map.cols; ++x) {
      ScoredCases& bin = bins[std::clamp(steps(y, x), 0, kScoreBins - 1)];
      if (labels[x] != kUnlabelled) ++(labels[x] == kDefectPixel ? bin.positives : bin.negatives);
    }
  }
}

DetectionCurve curveOfImages(const std::vector<InspectedImage>& images, std::span<const int> times) {
  std::vector<ScoredCases> cases;
  for (std::size_t index = 0; index < images.size(); ++index) {
    const double weight = times.empty() ? 1 : times[index];
    const bool good = images[index].isGood();
    if (weight > 0) cases.push_back({float(images[index].score), good ? 0 : weight, good ? weight : 0});
  }
  return detectionCurve(std::move(cases));
}

std::optional<double> flaggedShare(const std::vector<InspectedImage>& images, bool good, double threshold) {
  const auto all = std::ranges::count(images, good, &InspectedImage::isGood);
  const auto flagged = std::ranges::count_if(
      images, [&](const InspectedImage& one) { return one.isGood() == good && one.score > threshold; });
  return all == 0 ? std::nullopt : std::optional(double(flagged) / double(all));
}

}  // namespace

std::vector<KindCount> InspectResult::byKind(double threshold) const {
  std::vector<KindCount> kinds;
  for (const InspectedImage& one : images) {
    auto count = std::ranges::find(kinds, one.kind, &KindCount::kind);
    if (count == kinds.end()) count = kinds.insert(one.isGood() ? kinds.begin() : kinds.end(), {one.kind});
    ++count->images;
    count->flagged += int(one.score > threshold);
  }
  return kinds;
}

std::optional<double> InspectResult::falseAlarmRate(double threshold) const {
  return flaggedShare(images, true, threshold);
}

std::optional<double> InspectResult::detectionRate(double threshold) const {
  return flaggedShare(images, false, threshold);
}

InspectSplit splitForInspection(const PixelCorpus& data) {
  InspectSplit split{data.training(), data.tests()};
  if (!split.tests.empty()) return split;
  std::vector<int> good;
  for (const int image : split.training) (isGoodSample(data.dataset(), image) ? good : split.tests).push_back(image);
  split.training.clear();
  std::set<std::uint64_t> learned;
  for (const int image : good) {
    if (3 * split.training.size() < 2 * good.size()) learned.insert(data.corpus().hash(image));
    (learned.contains(data.corpus().hash(image)) ? split.training : split.tests).push_back(image);
  }
  return split;
}

InspectResult testInspector(const Inspector& model, const PixelCorpus& data, const std::vector<int>& tests,
                            const Job& job) {
  InspectResult result{std::vector<InspectedImage>(tests.size())};
  const LabelledPictures pictures = data.forTesting(tests, model.input());
  std::vector<ScoredCases> bins(kScoreBins);
  for (int bin = 0; bin < kScoreBins; ++bin) bins[bin].score = float(bin) / 128 - 32;
  std::mutex counting;
  parallelFor(tests.size(), job, [&](std::size_t index) {
    const Sample& sample = data.dataset().images.samples[tests[index]];
    const Picture picture = pictures.picture(int(index));
    const auto start = std::chrono::steady_clock::now();
    Inspection found;
    try {
      found = model.inspect(picture, job.quiet());
    } catch (const Error& error) {
      throw Error(fmt::format("Cannot inspect {}: {}", sample.path.native(), error.what()));
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    result.images[index] = {tests[index], sample.path, data.dataset().images.classes[sample.label], found.score};
    cv::Mat truth = result.images[index].isGood() ? cv::Mat(cv::Mat::zeros(found.map.size(), CV_8U))
                                                  : pictures.labelsWithin(int(index), picture);
    if (!truth.empty()) truth = truth | (found.map <= kUninspectedScore);
    const std::scoped_lock lock(counting);
    result.secondsPerImage += taken.count() / double(tests.size());
    if (!truth.empty()) countPixelScores(found.map, truth, bins);
  });
  std::erase_if(bins, [](const ScoredCases& bin) { return bin.positives + bin.negatives == 0; });
  result.pixelCurve = detectionCurve(std::move(bins));
  result.imageCurve = curveOfImages(result.images, {});
  if (result.imageCurve.points.empty()) return result;
  const auto ofDraw = [&](std::span<const int> times) {
    const DetectionCurve curve = curveOfImages(result.images, times);
    return curve.points.empty() ? std::nullopt : std::optional(curve.areaUnderRoc);
  };
  result.imageAurocInterval = resampledInterval(tests.size(), ofDraw, 1);
  return result;
}

}  // namespace lbpw
