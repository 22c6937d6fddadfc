#include "core/features/auto/kernel_weights.hpp"

#include <utility>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/ridge.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {
namespace {

/// A change must gain this many standard errors, or the search would follow noise.
constexpr double kErrorsToChange = 2;

/// The lower triangle only.
Matrix kernelOf(const WeightingProblem& problem, const KernelWeights& weighting, int rows, const Job& job) {
  constexpr std::size_t kRowsAtOnce = 128;
  const double scale = -weighting.gamma / totalOf(weighting.weights);
  Matrix kernel(rows, rows);
  parallelInTriangle(rows, kRowsAtOnce, job.quiet(), [&](Eigen::Index first, Eigen::Index count) {
    for (Eigen::Index row = first; row < first + count; ++row) {
      auto values = kernel.row(row).head(row + 1);
      values.setZero();
      for (std::size_t part = 0; part < weighting.weights.size(); ++part) {
        if (weighting.weights[part] > 0)
          values += float(scale * weighting.weights[part]) * problem.distances[part].row(row).head(row + 1);
      }
      values = values.array().exp();
    }
  });
  return kernel;
}

/// The merit of an answer falls with its error, from 1 to what guessing a class would get where it is the mean's.
KernelWeights validatedOnValues(const WeightingProblem& problem, KernelWeights weighting, int rows, const Job& job) {
  const HoldOut holdOut = planHoldOut({problem.folds.begin(), problem.folds.begin() + rows}, std::vector<int>(rows),
                                      problem.samples, problem.samples);
  if (holdOut.samples.empty() || totalOf(weighting.weights) == 0) return weighting;
  const std::vector<double> values = evenedOut({problem.values.begin(), problem.values.begin() + rows});
  const Matrix targets = Eigen::Map<const Eigen::VectorXd>(values.data(), rows).cast<float>();
  RidgeFit fit = fitRidge([&] { return kernelOf(problem, weighting, rows, job); }, targets, std::vector(rows, 1.0),
                          weighting.ridge, job.quiet());
  const Matrix errors = heldOutOutputs(std::move(fit), holdOut, job) - targets(holdOut.samples, Eigen::all);
  const double slope = (1 - 1.0 / problem.classCount) / std::max<double>(targets.cwiseAbs().mean(), kLeastSpread);
  weighting.merits = weighting.smoothedScores =
      mapped(indicesBelow(errors.rows()), [&](int place) { return 1 - slope * std::abs(errors(place, 0)); });
  weighting.accuracy = std::max(0.0, 1.0 - errors.cwiseAbs2().mean());
  return weighting;
}

}  // namespace

WeightingProblem weightingProblemOf(const TrainingSet& training, const std::vector<int>& rows, int samples) {
  const std::vector<double> values = training.values();
  return {.labels = valuesAt(training.labels(), rows),
          .folds = valuesAt(training.validationFolds(kChoosingFolds), rows),
          .samples = samples,
          .classCount = training.classCount(),
          .values = values.empty() ? values : valuesAt(values, rows)};
}

double spreadOf(const Matrix& rows) {
  const RowVector mean = meanRow(rows);
  double squares = 0;
  for (const auto& row : rows.rowwise()) squares += (row - mean).squaredNorm();
  return 2 * squares / double(rows.rows());
}

Matrix distancesAmong(const Matrix& rows, double unit, const Job& job) {
  Matrix distances = productsAmong(rows, job.quiet());
  const Eigen::ArrayXf norms = distances.diagonal();
  for (Eigen::Index row = 0; row < distances.rows(); ++row) {
    auto own = distances.row(row).head(row + 1).transpose().array();
    own = ((norms.head(row + 1) + norms[row] - 2 * own) / float(unit)).max(0);
  }
  return distances;
}

double meanMerit(const KernelWeights& weighting) {
  return totalOf(weighting.merits) / std::max(1.0, double(weighting.merits.size()));
}

KernelWeights validated(const WeightingProblem& problem, KernelWeights weighting, bool augment, const Job& job) {
  const int rows = augment ? int(problem.labels.size()) : problem.samples;
  if (!problem.values.empty()) return validatedOnValues(problem, std::move(weighting), rows, job);
  const std::vector<int> labels(problem.labels.begin(), problem.labels.begin() + rows);
  const int rated = augment && !problem.ratedSources.empty() ? rows : problem.samples;
  const HoldOut holdOut = planHoldOut({problem.folds.begin(), problem.folds.begin() + rows}, labels, rated, rated);
  if (holdOut.samples.empty() || totalOf(weighting.weights) == 0) return weighting;
  const Matrix outputs = heldOutOutputs(fitRidge([&] { return kernelOf(problem, weighting, rows, job); }, labels,
                                                 problem.classCount, weighting.ridge, job.quiet()),
                                        holdOut, job);

  constexpr double kSharpness = 10;
  std::vector<std::vector<double>> merits(problem.samples);  // Each sample's own, then its augmentations'.
  std::vector<double> sizes(problem.classCount);
  int right = 0;
  for (int place = 0; place < outputs.rows(); ++place) {
    const int row = holdOut.samples[place];
    RowVector rivals = outputs.row(place);
    const float own = std::exchange(rivals[labels[row]], -INFINITY);
    const double margin = own - rivals.maxCoeff();
    const bool augmented = row >= problem.samples;
    merits[augmented ? problem.ratedSources[row - problem.samples] : row].push_back(
        1 / (1 + std::exp(-kSharpness * margin)));
    if (augmented) continue;
    right += margin > 0 ? 1 : 0;
    ++sizes[labels[row]];
  }
  const double meanSize = totalOf(sizes) / double(problem.classCount - std::ranges::count(sizes, 0));
  weighting.merits.clear();
  weighting.smoothedScores.clear();
  for (int sample = 0; sample < problem.samples; ++sample) {
    if (merits[sample].empty()) continue;
    const double say = meanSize / sizes[labels[sample]];
    weighting.merits.push_back(say * merits[sample].front());
    weighting.smoothedScores.push_back(say * totalOf(merits[sample]) / double(merits[sample].size()));
  }
  weighting.accuracy = right / totalOf(sizes);
  return weighting;
}

KernelWeights validatedAlone(const WeightingProblem& problem, std::size_t part, const Job& job) {
  KernelWeights alone{std::vector<double>(problem.distances.size()), 1};
  alone.weights[part] = 1;
  return validated(problem, alone, false, job);
}

double leastGainOver(const WeightingProblem& problem, const KernelWeights& holder) {
  constexpr double kShareOfError = 0.05;
  return problem.values.empty() ? 0 : kShareOfError * (1 - meanMerit(holder));
}

bool beats(const std::vector<double>& challenger, const std::vector<double>& holder, double errors, double lead) {
  if (holder.empty() || challenger.size() != holder.size()) return false;
  const auto count = double(holder.size());
  const double gain = (totalOf(challenger) - totalOf(holder)) / count;
  double squares = 0;
  for (std::size_t sample = 0; sample < holder.size(); ++sample)
    squares += std::pow(challenger[sample] - holder[sample] - gain, 2);
  constexpr double kRounding = 2e-4;
  return gain > std::max({lead, kRounding, errors * std::sqrt(squares) / count});
}

double likeliestOf(const std::vector<double>& settings, const std::vector<KernelWeights>& tried, double usual) {
  const auto meritsOf = [](const KernelWeights& one) {
    return Eigen::Map<const Eigen::ArrayXd>(one.merits.data(), std::ssize(one.merits));
  };
  const KernelWeights& best = *std::ranges::max_element(tried, {}, meanMerit);
  if (best.merits.empty()) return usual;
  double sum = 0;
  double total = 0;
  for (std::size_t index = 0; index < tried.size(); ++index) {
    constexpr double kLeastError = 2e-4;
    const Eigen::ArrayXd lack = meritsOf(best) - meritsOf(tried[index]);
    const double error = std::sqrt((lack - lack.mean()).square().sum()) / double(lack.size()) + kLeastError;
    const double likelihood = std::exp(-std::pow(lack.mean() / error, 2) / 2);
    sum += likelihood * settings[index];
    total += likelihood;
  }
  return sum / total;
}

KernelWeights bestOf(const WeightingProblem& problem, KernelWeights holder, std::vector<KernelWeights> candidates,
                     bool augment, const Job& job) {
  std::erase_if(candidates, [](const KernelWeights& candidate) { return totalOf(candidate.weights) == 0; });
  parallelFor(candidates.size(), job,
              [&](std::size_t index) { candidates[index] = validated(problem, candidates[index], augment, job); });
  std::erase_if(candidates, [&](const KernelWeights& candidate) {
    return !beats(candidate.smoothedScores, holder.smoothedScores, kErrorsToChange, leastGainOver(problem, holder));
  });
  if (candidates.empty()) return holder;
  return std::ranges::max(candidates, {},
                          [](const KernelWeights& candidate) { return totalOf(candidate.smoothedScores); });
}

KernelWeights tuneKernel(const WeightingProblem& problem, KernelWeights start, bool augment, const Job& job) {
  std::vector<KernelWeights> candidates{
      {start.weights, 0.15, 1e-3}, {start.weights, 1, 1e-3}, {start.weights, 2, 1e-3}, {start.weights, 0.5, 3e-2}};
  return bestOf(problem, std::move(start), std::move(candidates), augment, job);
}

KernelWeights tuneWeights(const WeightingProblem& problem, KernelWeights start, const std::vector<KernelWeights>& alone,
                          bool augment, const Job& job) {
  // One telling part among many that tell nothing, such as one band of twenty, cannot be raised enough step by step.
  KernelWeights byMerit = start;
  for (std::size_t part = 0; part < start.weights.size(); ++part)
    byMerit.weights[part] *= std::pow(std::max(0.0, meanMerit(alone[part]) - 1.0 / problem.classCount), 2);
  start = bestOf(problem, std::move(start), {byMerit}, augment, job.quiet());
  for (std::size_t part = 0; part < start.weights.size(); ++part) {
    if (problem.distances[part].size() == 0) continue;
    const double weight = start.weights[part];
    std::vector<KernelWeights> candidates(2, start);
    candidates[0].weights[part] = weight > 0 ? 0 : 0.3;
    candidates[1].weights[part] = weight > 0 ? 2.5 * weight : 1;
    start = bestOf(problem, std::move(start), std::move(candidates), augment, job.step(part, problem.distances.size()));
  }
  return start;
}

}  // namespace lbpw
