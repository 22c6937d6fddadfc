#include "core/descriptor/auto/kernel_weights.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/classify/ridge.hpp"

namespace lbpw {
namespace {

/// A change must gain this many standard errors, or the search would follow noise.
constexpr double kErrorsToChange = 2;

double totalOf(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// The lower triangle only.
Matrix kernelOf(const WeightingProblem& problem, const KernelWeights& weighting, int rows) {
  const double scale = -weighting.gamma / totalOf(weighting.weights);
  Matrix kernel = Matrix::Zero(rows, rows);
  for (int row = 0; row < rows; ++row) {
    auto values = kernel.row(row).head(row + 1);
    for (std::size_t part = 0; part < weighting.weights.size(); ++part) {
      if (weighting.weights[part] > 0)
        values += float(scale * weighting.weights[part]) * problem.distances[part].row(row).head(row + 1);
    }
    values = values.array().exp();
  }
  return kernel;
}

}  // namespace

KernelWeights validated(const WeightingProblem& problem, KernelWeights weighting, bool withCopies, const Job& job) {
  const int rows = withCopies ? int(problem.labels.size()) : problem.samples;
  const std::vector<int> labels(problem.labels.begin(), problem.labels.begin() + rows);
  const Matrix outputs = heldOutOutputs(fitRidge([&] { return kernelOf(problem, weighting, rows); }, labels,
                                                 problem.classCount, weighting.ridge, job.quiet()),
                                        std::span(problem.folds).first(rows), job);
  std::vector<double> sizes(problem.classCount);
  for (int sample = 0; sample < problem.samples; ++sample) ++sizes[labels[sample]];
  const double meanSize = problem.samples / double(problem.classCount - std::ranges::count(sizes, 0));

  constexpr double kSharpness = 10;
  int right = 0;
  weighting.merits.resize(problem.samples);
  for (int sample = 0; sample < problem.samples; ++sample) {
    RowVector rivals = outputs.row(sample);
    const float own = std::exchange(rivals[labels[sample]], -INFINITY);
    const double margin = own - rivals.maxCoeff();
    right += margin > 0 ? 1 : 0;
    weighting.merits[sample] = meanSize / sizes[labels[sample]] / (1 + std::exp(-kSharpness * margin));
  }
  weighting.accuracy = double(right) / problem.samples;
  return weighting;
}

bool beats(const KernelWeights& challenger, const KernelWeights& holder, double errors, double lead) {
  const auto count = double(holder.merits.size());
  const double gain = (totalOf(challenger.merits) - totalOf(holder.merits)) / count;
  double squares = 0;
  for (std::size_t sample = 0; sample < holder.merits.size(); ++sample) {
    squares += std::pow(challenger.merits[sample] - holder.merits[sample] - gain, 2);
  }
  constexpr double kRounding = 2e-4;
  return gain > std::max({lead, kRounding, errors * std::sqrt(squares) / count});
}

KernelWeights bestOf(const WeightingProblem& problem, KernelWeights holder, std::vector<KernelWeights> candidates,
                     bool withCopies, const Job& job) {
  std::erase_if(candidates, [](const KernelWeights& candidate) { return totalOf(candidate.weights) == 0; });
  parallelFor(candidates.size(), job,
              [&](std::size_t index) { candidates[index] = validated(problem, candidates[index], withCopies, job); });
  std::erase_if(candidates, [&](const KernelWeights& candidate) { return !beats(candidate, holder, kErrorsToChange); });
  if (candidates.empty()) return holder;
  return std::ranges::max(candidates, {}, [](const KernelWeights& candidate) { return totalOf(candidate.merits); });
}

KernelWeights tuneKernel(const WeightingProblem& problem, KernelWeights start, bool withCopies, const Job& job) {
  std::vector<KernelWeights> candidates{
      {start.weights, 0.15, 1e-3}, {start.weights, 1, 1e-3}, {start.weights, 2, 1e-3}, {start.weights, 0.5, 3e-2}};
  return bestOf(problem, std::move(start), std::move(candidates), withCopies, job);
}

KernelWeights tuneWeights(const WeightingProblem& problem, KernelWeights start, bool withCopies, const Job& job) {
  for (std::size_t part = 0; part < start.weights.size(); ++part) {
    if (problem.distances[part].size() == 0) continue;
    const double weight = start.weights[part];
    std::vector<KernelWeights> candidates(2, start);
    candidates[0].weights[part] = weight > 0 ? 0 : 0.3;
    candidates[1].weights[part] = weight > 0 ? 2.5 * weight : 1;
    start =
        bestOf(problem, std::move(start), std::move(candidates), withCopies, job.step(part, problem.distances.size()));
  }
  return start;
}

}  // namespace lbpw
