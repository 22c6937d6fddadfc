#include "core/learners/landmark_ridge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/batches.hpp"
#include "core/base/error.hpp"
#include "core/learners/familiarity.hpp"
#include "core/learners/ridge.hpp"

namespace lbpw {
namespace {

const RidgeRule& ridgeRuleOf(const Classifier& classifier) {
  if (const ClassifierKind kind = classifier.settings.kind; kind != ClassifierKind::KernelRidge)
    throw Error(fmt::format("Training with landmarks needs the classifier ridge, not {}.", infoOf(kind).name));
  return dynamic_cast<const RidgeRule&>(*classifier.rule);
}

Eigen::Map<PreciseMatrix> viewOfSums(const cv::Mat& sums) {
  return {reinterpret_cast<double*>(sums.data), sums.rows, sums.cols};
}

/// The weights from the lower triangle of KᵀWK + λL, which it overwrites, and KᵀWT.
Matrix solveNormalEquations(Eigen::Ref<PreciseMatrix> system, const Eigen::Ref<const PreciseMatrix>& rightSides,
                            double ridge, const Job& job) {
  // Equal landmarks make the system singular, and rounding then makes it indefinite.
  system.diagonal().array() += 1e-4 * ridge + 1e-12 * system.diagonal().maxCoeff();
  if (!factorise(system, job)) throw Error("Kernel ridge cannot be solved for these features.");
  PreciseMatrix solved = rightSides;
  system.triangularView<Eigen::Lower>().solveInPlace(solved);
  system.transpose().triangularView<Eigen::Upper>().solveInPlace(solved);
  return solved.cast<float>();
}

/// The same for the landmarks `some`, ascending, and leaves the sums as they were. A copy of them would take most of a
/// gigabyte, so they wait in their unused upper triangle.
Matrix solveForSome(const cv::Mat& sums, const std::vector<int>& some, double ridge, const Job& job) {
  Eigen::Map<PreciseMatrix> all = viewOfSums(sums);
  const Eigen::VectorXd diagonal = all.diagonal();
  const auto forEachRow = [&](Eigen::Index count, const auto& work) {
    for (Eigen::Index row = 0; row < count; ++row) {
      job.throwIfCancelled();
      work(row);
    }
  };
  forEachRow(all.rows(), [&](Eigen::Index row) { all.col(row).head(row) = all.row(row).head(row).transpose(); });
  const auto size = Eigen::Index(some.size());
  forEachRow(size, [&](Eigen::Index row) {
    for (Eigen::Index column = 0; column <= row; ++column) all(row, column) = all(some[row], some[column]);
  });
  Matrix weights =
      solveNormalEquations(all.topLeftCorner(size, size), all(some, Eigen::seq(sums.rows, sums.cols - 1)), ridge, job);
  forEachRow(size, [&](Eigen::Index row) { all.row(row).head(row) = all.col(row).head(row).transpose(); });
  all.diagonal() = diagonal;
  return weights;
}

}  // namespace

LandmarkRidge::LandmarkRidge(Classifier pilot, std::vector<int> classSizes)
    : pilot_(std::move(pilot)), grown_(pilot_), gamma_(ridgeRuleOf(pilot_).gamma()) {
  grown_.classSizes = std::move(classSizes);
}

LandmarkRidge::LandmarkRidge(const Classifier& pilot, NewSamples landmarks, std::vector<int> classSizes, const Job& job)
    : LandmarkRidge(pilot, std::move(classSizes)) {
  grown_.rows = std::make_shared<TrainingRows>(pilot.rows->with(std::move(landmarks)));
  grown_.familiarity = std::make_shared<Familiarity>(*grown_.rows, job);
}

LandmarkRidge::Rows LandmarkRidge::rowsOf(std::span<const FeatureVector> projected, const std::vector<int>& labels,
                                          const Job& job) const {
  const References& references = grown_.rows->references;
  Rows rows{Matrix(labels.size(), references.size()), Eigen::VectorXd(labels.size()),
            Matrix::Zero(std::ssize(labels), std::ssize(grown_.classSizes))};
  const std::vector<double> classWeights = classWeightsOf(grown_.classSizes);
  references.forEachDistanceRow(projected, job, [&](std::size_t place, const RowVector& distances) {
    const auto row = Eigen::Index(place);
    rows.kernel.row(row) = ridgeKernel(distances, gamma_);
    rows.weights[row] = classWeights[labels[place]];
    rows.targets(row, labels[place]) = ridgeTarget(rows.weights[row]);
  });
  return rows;
}

void LandmarkRidge::standInForUnkept(Rows& rows, const std::vector<int>& numbers) const {
  const std::vector<int> kept = pilot_.rows->classSizes();
  if (kept == pilot_.classSizes) return;
  const std::vector<double> before = classWeightsOf(pilot_.classSizes);
  const std::vector<double> now = classWeightsOf(grown_.classSizes);
  const Matrix& earlier = ridgeRuleOf(pilot_).weights();
  const Eigen::Index augmentations = earlier.rows() - pilot_.rows->samples;
  Matrix weights = Matrix::Zero(rows.kernel.cols(), rows.targets.cols());
  weights.topLeftCorner(pilot_.rows->samples, earlier.cols()) = earlier.topRows(pilot_.rows->samples);
  weights.bottomLeftCorner(augmentations, earlier.cols()) = earlier.bottomRows(augmentations);
  for (int label = 0; label < earlier.cols(); ++label) weights.col(label) *= ridgeTarget(now[label] / before[label]);

  const Matrix outputs = rows.kernel * weights;
  for (int row = 0; row < int(numbers.size()); ++row) {
    const int landmark = numbers[row];
    if (landmark >= pilot_.rows->samples && landmark < grown_.rows->samples) continue;
    const int label = grown_.rows->labels[landmark];
    if (landmark < pilot_.rows->samples) rows.weights[row] *= double(pilot_.classSizes[label]) / kept[label];
    // The ridge will take the second term off again.
    rows.targets.row(row) = outputs.row(row) + weights.row(landmark) / float(pilot_.settings.cost * rows.weights[row]);
  }
}

cv::Mat LandmarkRidge::noSums() const {
  const int size = grown_.rows->references.size();
  return cv::Mat::zeros(size, size + int(grown_.classSizes.size()), CV_64F);
}

void LandmarkRidge::addRows(const Rows& rows, const cv::Mat& sums, const Job& job) {
  constexpr Eigen::Index kBand = 384;
  Eigen::Map<PreciseMatrix> total = viewOfSums(sums);
  const PreciseMatrix kernel = rows.weights.cwiseSqrt().asDiagonal() * rows.kernel.cast<double>();
  const PreciseMatrix targets = rows.weights.cwiseSqrt().asDiagonal() * rows.targets.cast<double>();
  const Eigen::Index bands = (total.rows() + kBand - 1) / kBand;
  parallelFor(bands, job, [&](std::size_t turn) {
    const Eigen::Index top = kBand * Eigen::Index(rowOfTriangle(turn, bands));
    const Eigen::Index height = std::min(kBand, total.rows() - top);
    const auto own = kernel.middleCols(top, height).transpose();
    total.block(top, 0, height, top + height).noalias() += own * kernel.leftCols(top + height);
    total.middleRows(top, height).rightCols(targets.cols()).noalias() += own * targets;
  });
}

void LandmarkRidge::add(std::span<const FeatureVector> projected, const std::vector<int>& labels, const cv::Mat& sums,
                        const Job& job) const {
  addRows(rowsOf(projected, labels, job.part(0, 0.3)), sums, job.part(0.3, 1));
}

void LandmarkRidge::addLandmarks(const std::vector<int>& numbers, const cv::Mat& sums,
                                 const std::function<void(int, const RowVector&)>& visit, const Job& job) const {
  constexpr std::size_t kAtOnce = 672;
  forEachBatch(numbers.size(), kAtOnce, job, [&](std::size_t first, std::size_t count, const Job& part) {
    const std::vector<int> batch(&numbers[first], &numbers[first] + count);
    Rows rows = rowsOf(grown_.rows->references.features(batch), valuesAt(grown_.rows->labels, batch), job.quiet());
    standInForUnkept(rows, batch);
    addRows(rows, sums, part);
    for (int row = 0; row < int(batch.size()); ++row) {
      viewOfSums(sums).row(batch[row]).head(sums.rows) += rows.kernel.row(row).cast<double>() / grown_.settings.cost;
      if (visit) visit(batch[row], rows.kernel.row(row));
    }
  });
}

ValidatedClassifier LandmarkRidge::finish(cv::Mat sums, const std::vector<int>& heldOut,
                                          const std::function<void(const cv::Mat& sums)>& addWaiting,
                                          const Job& job) const {
  const SerialBlas serial;
  const double ridge = 1 / grown_.settings.cost;
  std::vector<int> first, later;
  for (int row = 0; const int sample : grown_.rows->sampleOfRows())
    (std::ranges::binary_search(heldOut, sample) ? later : first).push_back(row++);
  addLandmarks(first, sums, nullptr, job.part(0, 0.6));

  std::vector<ClassRatings> ratings;
  if (!heldOut.empty()) {
    const RidgeRule trial(gamma_, solveForSome(sums, first, ridge, job.part(0.6, 0.7)));
    const auto rate = [&](int landmark, const RowVector& kernel) {
      if (landmark < grown_.rows->samples)
        ratings.push_back(trial.ratingsOf(RowVector(kernel(first)) * trial.weights()));
    };
    addLandmarks(later, sums, rate, job.part(0.7, 0.85));
  }
  addWaiting(sums);
  Eigen::Map<PreciseMatrix> equations = viewOfSums(sums);
  Matrix weights = solveNormalEquations(equations.leftCols(sums.rows), equations.rightCols(sums.cols - sums.rows),
                                        ridge, job.part(0.85, 1));
  sums.release();

  Classifier finished = grown_;
  finished.rule = std::make_shared<RidgeRule>(gamma_, std::move(weights));
  const std::vector<int> labels = valuesAt(finished.rows->labels, heldOut);
  Calibration calibration = fitCalibration(ratings, labels, finished.classSizes);
  if (heldOut.empty() && pilot_.calibration) calibration.coefficients = pilot_.calibration->coefficients;
  finished.calibration = calibration;
  return {finished, validationOf(calibration, ratings, heldOut, labels)};
}

}  // namespace lbpw
