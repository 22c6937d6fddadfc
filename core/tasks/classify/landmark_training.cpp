#include "core/tasks/classify/landmark_training.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/learners/landmark_ridge.hpp"
#include "core/tasks/classify/model_state.hpp"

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
      return RatedSample{-1, shard.samples[index].label, shard.samples[index].weight, {}, shard.samples[index].value};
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
