#include "core/learners/regression.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/ridge.hpp"

namespace lbpw {
namespace {

/// Each choice costs the cube of the rows that it is tried on.
constexpr std::size_t kMostTuningRows = 1000;
constexpr int kMostIntervalSamples = 4000;

// The middle of each range holds unless another choice errs clearly less. Among so many, one always errs a little less.
constexpr double kUsualGammaShare = 0.5;
constexpr double kUsualRidge = 0.03;
constexpr double kUsualPower = 0.5;
constexpr double kClearlyLess = 0.97;

struct RegressionChoice {
  double gamma = 0;
  double ridge = 0;
  ValueScale scale;
  double error = 0;
};

/// Some of the training rows, the samples among them first.
struct RegressionRows {
  std::vector<double> values;
  std::vector<double> weights;
  HoldOut holdOut;

  RegressionRows(const TrainingRows& training, const std::vector<int>& rows, int wanted)
      : weights(valuesAt(training.rowWeights(), rows)) {
    const std::vector<int> samples = valuesAt(training.sampleOfRows(), rows);
    values = valuesAt(training.values, samples);
    holdOut = planHoldOut(valuesAt(training.folds, samples), std::vector<int>(rows.size()),
                          int(std::ranges::lower_bound(rows, training.samples) - rows.begin()), wanted);
  }

  /// A column for each scale.
  Matrix targetsOn(const std::vector<ValueScale>& scales) const {
    return Matrix::NullaryExpr(std::ssize(values), std::ssize(scales), [&](Eigen::Index row, Eigen::Index column) {
      return float(scales[column].outputOf(values[row]));
    });
  }
};

/// The usual choice comes first, and the scales change fastest.
std::vector<RegressionChoice> regressionGrid(const ClassifierSettings& settings, double usual,
                                             const std::vector<ValueScale>& scales) {
  std::vector<double> ridges = filtered(std::vector{kUsualRidge, 3.0, 1.0, 0.3, 0.1, 0.01, 1e-3},
                                        [&](double ridge) { return ridge * settings.cost > 1; });
  ridges.insert(kUsualRidge * settings.cost > 1 ? ridges.end() : ridges.begin(), 1 / settings.cost);
  std::vector<RegressionChoice> grid;
  for (const double gamma : settings.gamma ? std::vector{*settings.gamma}
                                           : std::vector{usual * kUsualGammaShare, usual / 32, usual / 8, usual}) {
    for (const double ridge : ridges) {
      for (const ValueScale& scale : scales) grid.push_back({gamma, ridge, scale});
    }
  }
  return grid;
}

RegressionChoice chooseRegression(const TrainingRows& training, const ClassifierSettings& settings, const Job& job) {
  const std::vector<int> some = evenlySpaced(indicesBelow(training.samples), kMostTuningRows);
  const RegressionRows rows(training, some, int(some.size()));
  const Matrix distances = training.references.subset(some).mutualDistances(job.part(0, 0.3));
  std::vector<ValueScale> scales = scalesFor(training.values);
  std::stable_partition(scales.begin(), scales.end(), [](const ValueScale& one) { return one.power == kUsualPower; });
  const Matrix targets = rows.targetsOn(scales);
  std::vector<RegressionChoice> grid = regressionGrid(settings, usualGamma(distances), scales);
  // One fit serves every scale.
  parallelInBatches(grid.size(), scales.size(), job.part(0.3, 1), [&](std::size_t first, std::size_t count) {
    const auto kernel = [&] { return ridgeKernel(distances, grid[first].gamma); };
    const Matrix outputs =
        heldOutOutputs(fitRidge(kernel, targets, rows.weights, grid[first].ridge, job.quiet()), rows.holdOut, job);
    for (int column = 0; RegressionChoice & choice : std::span(grid).subspan(first, count)) {
      for (int place = 0; const int row : rows.holdOut.samples)
        choice.error += rows.weights[row] * std::abs(choice.scale.valueOf(outputs(place++, column)) - rows.values[row]);
      ++column;
    }
  });
  const RegressionChoice best = std::ranges::min(grid, {}, &RegressionChoice::error);
  return best.error < kClearlyLess * grid.front().error ? best : grid.front();
}

/// How many independent samples the errors are worth, where those of one fold may be alike for being of one group:
/// their number over Kish's design effect.
double independentErrors(const std::vector<double>& errors, const std::vector<int>& folds) {
  const auto count = double(errors.size());
  const double mean = totalOf(errors) / count;
  std::map<int, double> sums;
  double singly = 0;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    sums[folds[index]] += errors[index] - mean;
    singly += std::pow(errors[index] - mean, 2);
  }
  const double together = totalOf(mapped(sums, [](const auto& fold) { return fold.second * fold.second; }));
  return together > singly ? std::max(count * singly / together, double(sums.size())) : count;
}

}  // namespace

ValidatedClassifier trainRegression(const std::shared_ptr<const TrainingRows>& rows, const ClassifierSettings& settings,
                                    const Job& job) {
  const RegressionRows all(*rows, indicesBelow(rows->labels.size()), kMostIntervalSamples);
  if (all.holdOut.samples.empty())
    throw Error("The training samples are all one picture, so no number can be learned.");
  const RegressionChoice choice = chooseRegression(*rows, settings, job.part(0, 0.4));
  const auto kernel = [&] { return ridgeKernel(rows->references.mutualDistances(job.part(0.4, 0.8)), choice.gamma); };
  RidgeFit fit = fitRidge(kernel, all.targetsOn({choice.scale}), all.weights, choice.ridge, job.part(0.8, 1));
  Classifier regressor{.settings = settings,
                       .rows = rows,
                       .classSizes = rows->classSizes(),
                       .rule = std::make_shared<RidgeRule>(choice.gamma, fit.weights),
                       .scale = choice.scale};
  regressor.settings.cost = 1 / choice.ridge;
  const Matrix outputs = heldOutOutputs(std::move(fit), all.holdOut, job);
  const auto heldOut = mapped(indicesBelow(outputs.rows()), [&](int place) {
    return RatedSample{.sample = all.holdOut.samples[place], .ratings = {{outputs(place, 0)}}};
  });
  return withIntervals(std::move(regressor), heldOut);
}

ValidatedClassifier withIntervals(Classifier regressor, std::span<const RatedSample> heldOut) {
  if (heldOut.empty()) return {regressor, {}};
  ValueScale& scale = regressor.scale.value();
  Validation validation;
  std::vector<double> errors;
  std::vector<int> folds;
  for (const RatedSample& one : heldOut) {
    const double truth = regressor.rows->values[one.sample];
    const double output = one.ratings.logits.front();
    validation.values.push_back({truth, scale.valueOf(output)});
    errors.push_back(std::abs(scale.outputOf(truth) - output));
    folds.push_back(regressor.rows->folds[one.sample]);
  }
  // A new error is as likely to fall in one gap between the independent ones as in another, or beyond the last.
  const double share = kIntervalLevel * (1 + 1 / independentErrors(errors, folds));
  std::ranges::sort(errors);
  const auto rank = std::size_t(std::ceil(share * double(errors.size()) - 1e-9));
  scale.reach = rank <= errors.size() ? errors[rank - 1] : share * share * errors.back();
  return {std::move(regressor), std::move(validation)};
}

}  // namespace lbpw
