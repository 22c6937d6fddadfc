#include "core/model/landmark_training.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/classify/calibration.hpp"
#include "core/classify/rule.hpp"
#include "core/model/model_state.hpp"

namespace lbpw {
namespace {

/// Normal equations square the kernel's condition number, which is more than floats can bear.
using NormalSums = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<NormalSums> viewOfSums(const cv::Mat& sums) {
  return {reinterpret_cast<double*>(sums.data), sums.rows, sums.cols};
}

}  // namespace

struct LandmarkTraining::State {
  Model pilot;
  LabelledReferences landmarks;
  double gamma = 0;
  double ridge = 0;
  std::vector<double> classWeights;

  int size() const { return landmarks.references.size(); }
  cv::Mat noSums() const { return cv::Mat::zeros(size(), size() + landmarks.classCount, CV_64F); }
  Matrix kernelOf(const Matrix& distances) const { return (distances * float(-gamma)).array().exp(); }

  /// Weights and targets are those of `fitRidge`, so that the pilot's samples alone give the pilot again.
  void add(const Matrix& kernel, const std::vector<int>& labels, const cv::Mat& sums) const {
    NormalSums rows = kernel.cast<double>();
    Eigen::Map<NormalSums> total = viewOfSums(sums);
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
      const double weight = classWeights[labels[row]];
      total.col(size() + labels[row]) += std::pow(weight, 1.25) * rows.row(row).transpose();
      rows.row(row) *= std::sqrt(weight);
    }
    total.leftCols(size()).selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose());
  }

  /// Only the landmarks `used`, which ascend, get weights.
  Matrix solve(const cv::Mat& sums, const Matrix& kernel, const std::vector<int>& used) const {
    const Eigen::Map<NormalSums> total = viewOfSums(sums);
    NormalSums system = total(used, used) + ridge * kernel(used, used).cast<double>();
    // Equal landmarks make the system singular, and rounding then makes it indefinite.
    system.diagonal().array() += 1e-4 * ridge + 1e-12 * system.diagonal().maxCoeff();
    const Eigen::LLT<Eigen::Ref<NormalSums>> factor(system);
    if (factor.info() != Eigen::Success) throw Error("Kernel ridge cannot be solved for these features.");
    const NormalSums solved = factor.solve(NormalSums(total.rightCols(landmarks.classCount)(used, Eigen::all)));
    Matrix weights = Matrix::Zero(size(), landmarks.classCount);
    weights(used, Eigen::all) = solved.cast<float>();
    return weights;
  }

  nlohmann::json savedRule(const Matrix& weights) const { return {{"gamma", gamma}, {"weights", packMatrix(weights)}}; }
};

LandmarkTraining::LandmarkTraining(const Model& pilot, const std::vector<int>& classSizes) {
  const Pipeline& pipeline = pilot.state().pipeline;
  const ClassifierSettings settings = pipeline.descriptor->classifier().value_or(pilot.experiment().classifier);
  if (settings.kind != ClassifierKind::KernelRidge) {
    throw Error(fmt::format("Training with landmarks needs the classifier ridge, not {}.", infoOf(settings.kind).name));
  }
  const Dataset& data = pilot.trainingData();
  if (classSizes.size() != data.classes.size() || std::ranges::min(classSizes) < 1)
    throw Error("The landmarks must have every class.");

  const nlohmann::json saved = pipeline.classifier.save();
  std::vector<int> labels(data.samples.size());
  std::ranges::transform(data.samples, labels.begin(), &Sample::label);
  std::ranges::copy(unpackArray<int>(saved.at("copy_labels")), std::back_inserter(labels));
  std::vector<double> weights(classSizes.begin(), classSizes.end());
  const double meanSize = std::accumulate(weights.begin(), weights.end(), 0.0) / double(weights.size());
  for (double& weight : weights) weight = meanSize / weight;
  state_ = std::make_shared<State>(
      State{pilot,
            {References::restore(saved.at("references"), pilot.dimension(), Metric::SquaredEuclidean),
             std::move(labels), int(classSizes.size())},
            saved.at("rule").at("gamma").get<double>(),
            1 / settings.cost,
            std::move(weights)});
}

cv::Mat LandmarkTraining::sumsOf(const Dataset& shard, const Job& job) const {
  const State& state = *state_;
  const auto isKnown = [&](int label) { return label >= 0 && label < state.landmarks.classCount; };
  if (!std::ranges::all_of(shard.samples, isKnown, &Sample::label))
    throw Error("A sample is of a class that no landmark has.");
  const SerialBlas serial;
  const Model::State& pilot = state.pilot.state();
  cv::Mat sums = state.noSums();
  const auto describe = [&](std::size_t /*index*/, const Media& media) { return pilot.pipeline.project(media, job); };
  const auto add = [&](std::span<const std::size_t> indices, std::span<const FeatureVector> features, const Job& part) {
    if (indices.empty()) return;
    Matrix distances(features.size(), state.size());
    state.landmarks.references.forEachDistanceRow(
        features, part, [&](std::size_t place, const RowVector& row) { distances.row(Eigen::Index(place)) = row; });
    std::vector<int> labels(indices.size());
    std::ranges::transform(indices, labels.begin(), [&](std::size_t index) { return shard.samples[index].label; });
    state.add(state.kernelOf(distances), labels, sums);
  };
  const IntakeReport report = describeInBatches(pilot.intake, shard, describe, add, job);
  if (!report.skipped.empty())
    throw Error(fmt::format("Cannot use {}. {}", report.skipped.front().path.string(), report.skipped.front().reason));
  return sums;
}

Model LandmarkTraining::finish(const cv::Mat& sums, const cv::Mat& heldOutSums, const std::vector<int>& heldOut,
                               const Job& job) const {
  const State& state = *state_;
  const SerialBlas serial;
  const Dataset& data = state.pilot.trainingData();
  cv::Mat total = state.noSums();
  const auto addSums = [&](const cv::Mat& more) {
    if (more.empty()) return;
    if (more.size() != total.size() || more.type() != total.type()) throw Error("These sums are of other landmarks.");
    total += more;
  };
  // The pilot's altered copies follow its samples. Any may be of a held-out one, so all wait for the second fit.
  std::vector<int> all(state.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<bool> waits(all.size(), true);
  std::fill_n(waits.begin(), data.samples.size(), false);
  for (const int sample : heldOut) {
    if (std::size_t(sample) >= data.samples.size()) throw Error("A held-out sample is not among the landmarks.");
    waits[sample] = true;
  }
  std::vector<int> first, later;
  for (const int row : all) (waits[row] ? later : first).push_back(row);
  if (first.empty()) throw Error("Not all landmarks can be held out.");

  const Matrix distances = state.landmarks.references.mutualDistances(job.part(0, 0.3));
  const Matrix kernel = state.kernelOf(distances);
  const auto addLandmarks = [&](const std::vector<int>& rows) {
    if (!rows.empty()) state.add(kernel(rows, Eigen::all), valuesAt(state.landmarks.labels, rows), total);
  };
  addSums(sums);
  addLandmarks(first);
  job.report(0.45);
  const RulePtr trial = restoreRidgeRule(state.landmarks, state.savedRule(state.solve(total, kernel, first)));
  job.report(0.65);

  std::vector<ClassRatings> ratings(heldOut.size());
  std::ranges::transform(heldOut, ratings.begin(), [&](int sample) { return trial->rate(distances.row(sample)); });
  const std::vector<int> labels = valuesAt(state.landmarks.labels, heldOut);
  const Calibration calibration = fitCalibration(ratings, labels, data.classSizes());
  std::vector<HeldOutAnswer> answers(heldOut.size());
  for (std::size_t place = 0; place < answers.size(); ++place) {
    const int predicted = rankClasses(ratings[place]).front();
    const std::vector<double> scores = calibration.probabilities(ratings[place], predicted);
    answers[place] = {heldOut[place], labels[place], predicted, float(scores[predicted]), float(scores[labels[place]])};
  }

  addSums(heldOutSums);
  addLandmarks(later);
  job.report(0.8);
  nlohmann::json saved = state.pilot.save();
  saved["classifier"].update({{"rule", state.savedRule(state.solve(total, kernel, all))},
                              {"calibration", calibration.coefficients},
                              {"held_out", packArray(answers)}});
  return Model::restore(saved);
}

}  // namespace lbpw
