#include "core/learners/ridge.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

/// Some columns of the inverse of a Cholesky factor, on the worker pool.
Matrix inverseColumns(const Matrix& factor, const std::vector<int>& columns, const Job& job) {
  constexpr std::size_t kAtOnce = 96;
  Matrix result = Matrix::Zero(factor.rows(), Eigen::Index(columns.size()));
  for (int place = 0; place < result.cols(); ++place) result(columns[place], place) = 1;
  parallelInBatches(columns.size(), kAtOnce, job, [&](std::size_t first, std::size_t count) {
    const Eigen::Index height = factor.rows() - columns[first];
    factor.bottomRightCorner(height, height)
        .triangularView<Eigen::Lower>()
        .solveInPlace(result.block(columns[first], Eigen::Index(first), height, Eigen::Index(count)));
  });
  return result;
}

}  // namespace

std::vector<double> classWeightsOf(const std::vector<int>& sizes) {
  const double meanSize = totalOf(sizes) / double(std::ssize(sizes) - std::ranges::count(sizes, 0));
  return mapped(sizes, [&](int size) { return meanSize / std::max(size, 1); });
}

Matrix ridgeKernel(Matrix distances, double gamma) {
  distances = (distances * float(-gamma)).array().exp();
  return distances;
}

ClassRatings RidgeRule::rate(const RowVector& distances) const {
  return ratingsOf(ridgeKernel(distances, gamma_) * weights_);
}

ClassRatings RidgeRule::ratingsOf(const RowVector& outputs) const {
  if (outputs.size() == 1) return {{outputs[0]}};
  constexpr double kLogitsPerOutput = 12;  // Until it is calibrated.
  ClassRatings ratings;
  for (Eigen::Index label = 0; label < outputs.size(); ++label)
    ratings.logits.push_back(weights_.col(label).isZero(0) ? -INFINITY : kLogitsPerOutput * outputs[label]);
  return ratings;
}

nlohmann::json RidgeRule::save() const {
  return {{"gamma", gamma_}, {"weights", packMatrix(weights_)}, {"trial_weights", packMatrix(trialWeights_)}};
}

RidgeFit fitRidge(const std::function<Matrix()>& kernel, const std::vector<int>& labels, int classCount, double ridge,
                  const Job& job, const std::vector<double>& sampleWeights) {
  std::vector<double> weights = valuesAt(classWeightsOf(sizesOfClasses(labels, classCount)), labels);
  for (std::size_t sample = 0; sample < sampleWeights.size(); ++sample) weights[sample] *= sampleWeights[sample];
  Matrix targets = Matrix::Zero(Eigen::Index(labels.size()), classCount);
  for (Eigen::Index sample = 0; sample < targets.rows(); ++sample)
    targets(sample, labels[sample]) = ridgeTarget(weights[sample]);
  return fitRidge(kernel, targets, weights, ridge, job);
}

RidgeFit fitRidge(const std::function<Matrix()>& kernel, const Matrix& targets, const std::vector<double>& weights,
                  double ridge, const Job& job) {
  for (;; ridge = std::max(10 * ridge, 1e-5)) {
    RidgeFit fit{targets, kernel()};
    for (Eigen::Index sample = 0; sample < fit.factor.rows(); ++sample)
      fit.factor(sample, sample) += float(ridge / weights[sample]);
    if (factorise(fit.factor, job)) {
      fit.weights = solveFactorised(fit.factor, fit.targets);
      return fit;
    }
    if (ridge > 1) throw Error("Kernel ridge cannot be solved for these features.");
  }
}

Matrix heldOutOutputs(RidgeFit fit, const HoldOut& holdOut, const Job& job) {
  const std::map<int, std::vector<int>> places = holdOut.placesByFold();
  std::map<int, std::vector<int>> members;
  std::size_t heldRows = 0;
  for (int row = 0; row < int(holdOut.folds.size()); ++row) {
    if (!places.contains(holdOut.folds[row])) continue;
    members[holdOut.folds[row]].push_back(row);
    ++heldRows;
  }
  // The whole inverse costs as much as a third of its columns, but cannot be stopped.
  constexpr std::size_t kLargestInverted = 4500;
  const bool inverted = 3 * heldRows > holdOut.folds.size() && holdOut.folds.size() <= kLargestInverted;
  if (inverted) invertFactor(fit.factor);
  // With A the ridged kernel, a fold's residuals are its block of A⁻¹, inverted, times its weights.
  for (const auto& [fold, rows] : members) {
    const Matrix columns =
        inverted ? Matrix(fit.factor(Eigen::all, rows)) : inverseColumns(fit.factor, rows, job.quiet());
    Matrix block = columns.transpose() * columns;
    const bool solvable = factorise(block, job.quiet());
    fit.targets(rows, Eigen::all) -=
        solvable ? solveFactorised(block, fit.weights(rows, Eigen::all)) : Matrix(fit.targets(rows, Eigen::all));
  }
  return fit.targets(holdOut.samples, Eigen::all);
}

TrainedRule trainRidgeRule(const TrainingRows& training, const ClassifierSettings& settings, const HoldOut& holdOut,
                           const Job& job) {
  if (training.references.size() > kMostRidgeSamples) {
    throw Error("Kernel ridge takes at most {} training samples, not {}. Use an SVM.", kMostRidgeSamples,
                training.references.size());
  }
  double gamma = 0;
  const auto kernel = [&] {
    Matrix values = training.references.mutualDistances(job.part(0, 0.8));
    gamma = settings.gamma.value_or(usualGamma(values));
    return ridgeKernel(std::move(values), gamma);
  };
  RidgeFit fit = fitRidge(kernel, training.labels, training.classCount, 1 / settings.cost, job.part(0.8, 1),
                          training.rowWeights());
  const auto rule = std::make_shared<RidgeRule>(gamma, fit.weights);
  const Matrix outputs = heldOutOutputs(std::move(fit), holdOut, job);
  return {rule, mapped(indicesBelow(outputs.rows()), [&](int place) { return rule->ratingsOf(outputs.row(place)); })};
}

RulePtr restoreRidgeRule(const TrainingRows& training, const nlohmann::json& saved) {
  Matrix weights = unpackMatrix(saved.at("weights"));
  Matrix trial = saved.contains("trial_weights") ? unpackMatrix(saved.at("trial_weights")) : Matrix();
  const auto fits = [&](const Matrix& one) {
    return one.rows() == training.references.size() && one.cols() == training.classCount;
  };
  requireConsistent(fits(weights) && (trial.size() == 0 || fits(trial)));
  return std::make_shared<RidgeRule>(saved.at("gamma"), std::move(weights), std::move(trial));
}

}  // namespace lbpw
