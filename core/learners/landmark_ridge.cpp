#include "core/learners/landmark_ridge.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/familiarity.hpp"
#include "core/learners/ridge.hpp"

namespace lbpw {
namespace {

const RidgeRule& ridgeRuleOf(const Classifier& classifier) {
  if (const ClassifierKind kind = classifier.settings.kind; kind != ClassifierKind::KernelRidge)
    throw Error("Training with landmarks needs the classifier ridge, not {}.", infoOf(kind).name);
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
Matrix solveForSome(const cv::Mat& sums, const PreciseMatrix& shift, const std::vector<int>& some, double ridge,
                    const Job& job) {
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
  const PreciseMatrix rightSides = all.rightCols(shift.cols()) + shift;
  Matrix weights = Matrix::Zero(shift.rows(), shift.cols());
  weights(some, Eigen::all) =
      solveNormalEquations(all.topLeftCorner(size, size), rightSides(some, Eigen::all), ridge, job);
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

LandmarkRidge::Rows LandmarkRidge::rowsOf(std::span<const FeatureVector> projected,
                                          std::span<const RatedSample> samples, const Job& job) const {
  const References& references = grown_.rows->references;
  Rows rows{Matrix(samples.size(), references.size()), Eigen::VectorXd(samples.size()),
            Matrix::Zero(std::ssize(samples), std::ssize(grown_.classSizes))};
  const std::vector<double> classWeights = classWeightsOf(grown_.classSizes);
  const double meanWeight = grown_.rows->meanWeight();
  references.forEachDistanceRow(projected, job, [&](std::size_t place, const RowVector& distances) {
    const auto row = Eigen::Index(place);
    rows.kernel.row(row) = ridgeKernel(distances, gamma_);
    rows.weights[row] = classWeights[samples[place].label] * (samples[place].weight / meanWeight);
    rows.targets(row, samples[place].label) =
        grown_.scale ? float(grown_.scale->outputOf(samples[place].value)) : ridgeTarget(rows.weights[row]);
  });
  return rows;
}

Matrix LandmarkRidge::standInTargets(const Rows& rows, const std::vector<int>& numbers, const Matrix& earlier) const {
  Matrix targets = rows.targets;
  if (earlier.size() == 0) return targets;
  const std::vector<double> before = classWeightsOf(pilot_.classSizes);
  const std::vector<double> now = classWeightsOf(grown_.classSizes);
  const double lighter = pilot_.rows->meanWeight() / grown_.rows->meanWeight();
  const int samples = pilot_.rows->samples;
  Matrix weights = Matrix::Zero(rows.kernel.cols(), rows.targets.cols());
  weights.topLeftCorner(samples, earlier.cols()) = earlier.topRows(samples);
  weights.bottomLeftCorner(earlier.rows() - samples, earlier.cols()) = earlier.bottomRows(earlier.rows() - samples);
  for (int label = 0; label < earlier.cols(); ++label)
    weights.col(label) *= ridgeTarget(lighter * now[label] / before[label]);

  const Matrix outputs = rows.kernel * weights;
  for (int row = 0; row < int(numbers.size()); ++row) {
    if (numbers[row] >= samples && numbers[row] < grown_.rows->samples) continue;
    // The ridge will take the second term off again.
    targets.row(row) = outputs.row(row) + weights.row(numbers[row]) / float(pilot_.settings.cost * rows.weights[row]);
  }
  return targets;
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
  parallelInTriangle(total.rows(), kBand, job, [&](Eigen::Index top, Eigen::Index height) {
    const auto own = kernel.middleCols(top, height).transpose();
    total.block(top, 0, height, top + height).noalias() += own * kernel.leftCols(top + height);
    total.middleRows(top, height).rightCols(targets.cols()).noalias() += own * targets;
  });
}

void LandmarkRidge::rate(const Rows& rows, std::span<const RatedSample> samples, LandmarkTrial& trial) const {
  if (trial.weights.size() == 0) return;
  const SerialBlas serial;
  const RidgeRule rule(gamma_, trial.weights);
  const Matrix outputs = rows.kernel * trial.weights;
  const double meanWeight = grown_.rows->meanWeight();
  for (int row = 0; row < outputs.rows(); ++row) {
    RatedSample rated{samples[row].sample, samples[row].label, samples[row].weight / meanWeight,
                      rule.ratingsOf(outputs.row(row))};
    // Without its class, or without another, the answer is known beforehand.
    const std::vector<double>& logits = rated.ratings.logits;
    if (grown_.scale ||
        (std::isfinite(logits[rated.label]) && std::ranges::count(logits, -INFINITY) + 1 < std::ssize(logits)))
      trial.heldOut.push_back(std::move(rated));
  }
}

void LandmarkRidge::add(std::span<const FeatureVector> projected, std::span<const RatedSample> samples,
                        const cv::Mat& sums, LandmarkTrial* trial, const Job& job) const {
  const Rows rows = rowsOf(projected, samples, job.part(0, 0.3));
  if (trial != nullptr) rate(rows, samples, *trial);
  if (!sums.empty()) addRows(rows, sums, job.part(0.3, 1));
}

PreciseMatrix LandmarkRidge::addSomeLandmarks(const std::vector<int>& numbers, const cv::Mat& sums,
                                              LandmarkTrial* trial, const Job& job) const {
  constexpr std::size_t kAtOnce = 672;
  const TrainingRows& landmarks = *grown_.rows;
  const std::vector<int> sampleOf = landmarks.sampleOfRows();
  const std::vector<int> kept = pilot_.rows->classSizes();
  PreciseMatrix shift = PreciseMatrix::Zero(sums.rows, sums.cols - sums.rows);
  forEachBatch(numbers.size(), kAtOnce, job, [&](std::size_t first, std::size_t count, const Job& part) {
    const std::vector<int> batch(&numbers[first], &numbers[first] + count);
    const auto samples = mapped(batch, [&](int row) {
      return RatedSample{row,
                         landmarks.labels[row],
                         landmarks.weights[sampleOf[row]],
                         {},
                         grown_.scale ? landmarks.values[sampleOf[row]] : 0};
    });
    Rows rows = rowsOf(landmarks.references.features(batch), samples, job.quiet());
    if (trial != nullptr) rate(rows, samples, *trial);
    if (kept != pilot_.classSizes) {
      for (int row = 0; row < int(count) && batch[row] < pilot_.rows->samples; ++row)
        rows.weights[row] *= double(pilot_.classSizes[samples[row].label]) / kept[samples[row].label];
      const Matrix unseeing = standInTargets(rows, batch, ridgeRuleOf(pilot_).trialWeights());
      rows.targets = standInTargets(rows, batch, ridgeRuleOf(pilot_).weights());
      shift += rows.kernel.transpose().cast<double>() *
               (rows.weights.asDiagonal() * (unseeing - rows.targets).cast<double>());
    }
    addRows(rows, sums, part);
    for (int row = 0; row < int(count); ++row)
      viewOfSums(sums).row(batch[row]).head(sums.rows) += rows.kernel.row(row).cast<double>() / grown_.settings.cost;
  });
  return shift;
}

LandmarkTrial LandmarkRidge::addLandmarks(const std::vector<int>& heldOut, const cv::Mat& sums, const Job& job) const {
  const SerialBlas serial;
  std::vector<int> first, later;
  for (int row = 0; const int sample : grown_.rows->sampleOfRows())
    (std::ranges::binary_search(heldOut, sample) ? later : first).push_back(row++);
  const PreciseMatrix shift = addSomeLandmarks(first, sums, nullptr, job.part(0, 0.7));
  LandmarkTrial trial;
  if (!first.empty()) trial.weights = solveForSome(sums, shift, first, 1 / grown_.settings.cost, job.part(0.7, 0.82));
  addSomeLandmarks(later, sums, &trial, job.part(0.82, 1));
  std::erase_if(trial.heldOut, [&](const RatedSample& row) { return row.sample >= grown_.rows->samples; });
  return trial;
}

ValidatedClassifier LandmarkRidge::finish(cv::Mat sums, LandmarkTrial trial, const Job& job) const {
  const SerialBlas serial;
  Eigen::Map<PreciseMatrix> equations = viewOfSums(sums);
  Matrix weights = solveNormalEquations(equations.leftCols(sums.rows), equations.rightCols(sums.cols - sums.rows),
                                        1 / grown_.settings.cost, job);
  sums.release();
  Classifier finished = grown_;
  finished.rule = std::make_shared<RidgeRule>(gamma_, std::move(weights), std::move(trial.weights));
  return calibratedOn(std::move(finished), trial.heldOut);
}

}  // namespace lbpw
