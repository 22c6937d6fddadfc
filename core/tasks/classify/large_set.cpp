#include "core/tasks/classify/large_set.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {

std::vector<double> weightsOf(const TrainingSet& training) {
  return mapped(indicesBelow(training.size()), [&](int sample) {
    const double weight = training.weight(sample);
    if (std::isfinite(weight) && weight > 0) return weight;
    throw Error("The weight of {} must be a number above 0, not {}.", training.path(sample).string(), weight);
  });
}

void LargeSet::add(const std::vector<int>& samples, const cv::Mat& sums, LandmarkTrial* trial, const Job& job) const {
  const auto sink = [&](std::span<const std::size_t> places, std::span<const FeatureVector> features,
                        const Job& batch) {
    const auto known = [&](std::size_t place) {
      return RatedSample{samples[place],
                         labels[samples[place]],
                         weights[samples[place]],
                         {},
                         values.empty() ? 0 : values[samples[place]]};
    };
    ridge.add(features, mapped(places, known), sums, trial, batch);
  };
  inBatches(
      samples.size(), [&](std::size_t place) { return project(samples[place]); }, sink, job);
}

ValidatedClassifier LargeSet::learn(const LandmarkPlan& plan, const Job& job, const std::vector<int>& rated,
                                    const std::function<void(LandmarkTrial&)>& review) const {
  const double summed = 0.9 * double(plan.others.size()) / double(labels.size());
  const double tried = 0.95 - 0.9 * double(plan.waiting.size()) / double(labels.size());
  cv::Mat sums = ridge.noSums();
  add(plan.others, sums, nullptr, job.part(0, summed));
  LandmarkTrial trial = ridge.addLandmarks(plan.heldOut, sums, job.part(summed, tried));
  const auto landmarks = std::ssize(trial.heldOut);
  add(rated, sums, &trial, job.quiet());
  for (RatedSample& unkept : std::span(trial.heldOut).subspan(landmarks)) unkept.sample = -1;
  if (review) review(trial);
  add(plan.waiting, sums, nullptr, job.part(tried, 0.95));
  return ridge.finish(std::move(sums), std::move(trial), job.part(0.95, 1));
}

std::vector<RatedSample> LargeSet::rateEach(const std::vector<int>& landmarks, const std::vector<int>& folds,
                                            const Job& job) const {
  const auto isOther = [&](int sample) { return !std::ranges::binary_search(landmarks, sample); };
  const cv::Mat all = ridge.noSums();
  add(indicesWhere(labels.size(), isOther), all, nullptr, job.part(0, 0.3));
  std::vector<RatedSample> rated;
  for (int fold = 0, count = std::ranges::max(folds) + 1; fold < count; ++fold) {
    const Job step = job.part(0.3, 1).step(fold, count);
    const auto others =
        indicesWhere(labels.size(), [&](int sample) { return folds[sample] == fold && isOther(sample); });
    const auto kept = indicesWhere(landmarks.size(), [&](int place) { return folds[landmarks[place]] == fold; });
    const cv::Mat sums = ridge.noSums();
    add(others, sums, nullptr, step.part(0, 0.4));
    cv::subtract(all, sums, sums);
    LandmarkTrial trial = ridge.addLandmarks(kept, sums, step.part(0.4, 0.7));
    for (RatedSample& landmark : trial.heldOut) landmark.sample = landmarks[landmark.sample];
    add(others, {}, &trial, step.part(0.7, 1));
    std::ranges::move(trial.heldOut, std::back_inserter(rated));
  }
  std::ranges::sort(rated, {}, &RatedSample::sample);
  return rated;
}

}  // namespace lbpw
