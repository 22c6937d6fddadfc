#include "core/tasks/classify/large_set.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {
namespace {

LandmarkRidge ridgeOfPilot(const Model& pilot, const std::vector<int>& classSizes) {
  if (!std::ranges::equal(classSizes, pilot.classSizes(), std::greater_equal{}))
    throw Error("The landmarks must have every class.");
  return {pilot.state().pipeline.classifier, classSizes};
}

/// Only a triangle of the sums counts, so only that travels. Visits each stretch of it, with its place in one row.
int forEachStretchOfSums(const cv::Mat& sums, const std::function<void(cv::Mat stretch, cv::Range packed)>& visit) {
  int place = 0;
  for (int row = 0; row < sums.rows; ++row) {
    for (const cv::Range columns : {cv::Range(0, row + 1), cv::Range(sums.rows, sums.cols)}) {
      if (visit) visit(sums.row(row).colRange(columns), columns + (place - columns.start));
      place += columns.size();
    }
  }
  return place;
}

cv::Mat packedSums(const cv::Mat& sums) {
  cv::Mat packed(1, forEachStretchOfSums(sums, nullptr), CV_64F);
  forEachStretchOfSums(sums, [&](const cv::Mat& stretch, cv::Range place) { stretch.copyTo(packed.colRange(place)); });
  return packed;
}

void addPackedSums(const cv::Mat& packed, const cv::Mat& sums) {
  if (packed.empty()) return;
  if (packed.size() != cv::Size(forEachStretchOfSums(sums, nullptr), 1) || packed.type() != CV_64F)
    throw Error("These sums are of other landmarks.");
  forEachStretchOfSums(sums, [&](cv::Mat stretch, cv::Range place) { stretch += packed.colRange(place); });
}

}  // namespace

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
      return RatedSample{samples[place], labels[samples[place]], weights[samples[place]]};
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

cv::Mat sumsOfShard(const Model& pilot, const std::vector<int>& classSizes, const Dataset& shard, const Job& job) {
  const LandmarkRidge ridge = ridgeOfPilot(pilot, classSizes);
  if (!areIndices(mapped(shard.samples, &Sample::label), int(classSizes.size())))
    throw Error("A sample is of a class that no landmark has.");
  const cv::Mat sums = ridge.noSums();
  const auto describe = [&](std::size_t /*index*/, const Media& media) {
    return pilot.state().pipeline.project(media, job);
  };
  const auto add = [&](std::span<const std::size_t> indices, std::span<const FeatureVector> features, const Job& part) {
    const auto known = [&](std::size_t index) {
      return RatedSample{-1, shard.samples[index].label, shard.samples[index].weight};
    };
    ridge.add(features, mapped(indices, known), sums, nullptr, part);
  };
  const InputReport report = describeInBatches(pilot.state().input, shard, describe, add, job);
  if (!report.skipped.empty())
    throw Error("Cannot use {}. {}", report.skipped.front().path.string(), report.skipped.front().reason);
  return packedSums(sums);
}

Model modelFromSums(const Model& pilot, const std::vector<int>& classSizes, const cv::Mat& others,
                    const cv::Mat& waiting, const std::vector<int>& heldOut, const Job& job) {
  const LandmarkRidge ridge = ridgeOfPilot(pilot, classSizes);
  cv::Mat sums = ridge.noSums();
  addPackedSums(others, sums);
  LandmarkTrial trial = ridge.addLandmarks(heldOut, sums, job.part(0, 0.85));
  addPackedSums(waiting, sums);
  const auto state = std::make_shared<Model::State>(pilot.state());
  state->pipeline.adopt(ridge.finish(std::move(sums), std::move(trial), job.part(0.85, 1)));
  return Model(state);
}

}  // namespace lbpw
