#include "core/learners/ridge.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

/// Some columns of the inverse of a Cholesky factor, as rows. `columns` ascend, and each is 0 above its own place.
Matrix inverseColumns(const Matrix& factor, const std::vector<int>& columns, const Job& job) {
  constexpr std::size_t kAtOnce = 128;
  Matrix result = Matrix::Zero(std::ssize(columns), factor.rows());
  for (int place = 0; place < result.rows(); ++place) result(place, columns[place]) = 1;
  parallelInTriangle(columns.size(), kAtOnce, job, [&](Eigen::Index first, Eigen::Index count) {
    const Eigen::Index height = factor.rows() - columns[first];
    factor.bottomRightCorner(height, height)
        .transpose()
        .triangularView<Eigen::Upper>()
        .solveInPlace<Eigen::OnTheRight>(result.block(first, columns[first], count, height));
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
  const std::vector<int>& foldOf = holdOut.folds;
  const auto members = mapped(holdOut.placesByFold(), [&](const auto& fold) {
    return indicesWhere(foldOf.size(), [&](int row) { return foldOf[row] == fold.first; });
  });
  // The more columns are solved together, the more of their zeros are skipped.
  constexpr std::size_t kMostEntries = 20'000'000;
  std::size_t entriesEach = 1;
  for (const std::vector<int>& rows : members) entriesEach = std::max(entriesEach, rows.size() * foldOf.size());
  const auto leaveOut = [&](std::size_t first, std::size_t count, const Job& batch) {
    std::vector<int> held;
    for (const std::vector<int>& rows : std::span(members).subspan(first, count))
      held.insert(held.end(), rows.begin(), rows.end());
    std::ranges::sort(held);
    const Matrix inverse = inverseColumns(fit.factor, held, batch);
    // With A the ridged kernel, a fold's residuals are its block of A⁻¹, inverted, times its weights.
    parallelFor(count, batch, [&](std::size_t fold) {
      const std::vector<int>& rows = members[first + fold];
      Matrix own(std::ssize(rows), inverse.cols());
      for (Eigen::Index row = 0; row < own.rows(); ++row)
        own.row(row) = inverse.row(std::ranges::lower_bound(held, rows[row]) - held.begin());
      Matrix block = productsAmong(own, batch);
      fit.targets(rows, Eigen::all) -= factorise(block, batch) ? solveFactorised(block, fit.weights(rows, Eigen::all))
                                                               : Matrix(fit.targets(rows, Eigen::all));
    });
  };
  forEachBatch(members.size(), std::max<std::size_t>(1, kMostEntries / entriesEach), job.quiet(), leaveOut);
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
