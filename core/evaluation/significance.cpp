#include "core/evaluation/significance.hpp"

#include <fmt/format.h>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cfloat>
#include <set>

#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {
namespace {

constexpr double kSignificanceLevel = 0.05;

/// The variance of an estimate, and the degrees of freedom with which it is known.
struct Uncertainty {
  double variance = 0;
  double freedom = 1;
};

/// Of the sum of two independent errors (Welch and Satterthwaite).
Uncertainty operator+(const Uncertainty& a, const Uncertainty& b) {
  const double variance = a.variance + b.variance;
  if (variance == 0) return {0, a.freedom};
  return {variance, variance * variance / (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom)};
}

/// Values summed within each of some clusters.
struct ClusterSums {
  std::size_t clusters;
  std::vector<double> sums = std::vector<double>(clusters), sizes = sums;
  double count = 0, sum = 0, size = 0;

  void add(std::size_t cluster, double value) {
    count += sizes[cluster]++ == 0 ? 1 : 0;
    sums[cluster] += value;
    sum += value;
    ++size;
  }

  double mean() const { return sum / size; }

  /// How many clusters of equal size these are worth (Kish).
  double effectiveCount() const { return size * size / cv::norm(sizes, cv::NORM_L2SQR); }

  /// Of the mean, by leaving out one cluster at a time.
  Uncertainty jackknife() const {
    if (count < 2) return {};
    double squares = 0;
    for (std::size_t cluster = 0; cluster < sums.size(); ++cluster) {
      const double change = (sums[cluster] - mean() * sizes[cluster]) / (size - sizes[cluster]);
      squares += change * change;
    }
    return {squares * (count - 1) / count, std::max(1.0, effectiveCount() - 1)};
  }
};

/// The mean of one value for each outcome.
struct OutcomeMean {
  double mean = 0;
  Uncertainty error;
  double independentSamples = 0;  ///< The most that the outcomes can be worth.
  double effectiveUnits = 0;      ///< Exactly 1 for a single unit, from which nothing follows.
  bool oneOutcomePerUnit = false;
};

using OutcomeValue = std::function<double(std::size_t trial, std::size_t index)>;

/// Whether the trials are folds, perhaps repeated: they test all samples equally often, and none tests them all.
bool areFolds(const ClusterSums& bySample, std::size_t trials) {
  const std::vector<double> tests = filtered(bySample.sizes, [](double count) { return count > 0; });
  return std::ranges::min(tests) == std::ranges::max(tests) && tests.front() < double(trials);
}

OutcomeMean meanOver(const std::vector<TrialResult>& trials, std::span<const int> units, const OutcomeValue& value) {
  ClusterSums byUnit{units.size()}, bySample{units.size()}, byTrial{trials.size()};
  for (std::size_t trial = 0; trial < trials.size(); ++trial) {
    for (std::size_t index = 0; index < trials[trial].outcomes.size(); ++index) {
      const int sample = trials[trial].outcomes[index].sample;
      const double one = value(trial, index);
      byUnit.add(units[sample], one);
      bySample.add(sample, one);
      byTrial.add(trial, one);
    }
  }
  // With several trials, a trains the model that tests b, and b the one that tests a. Their outcomes then share a
  // term that no spread between units or trials reveals, and which up to doubles the variance.
  const double sharedTraining = trials.size() > 1 ? 2 : 1;
  Uncertainty error = byUnit.jackknife();
  error.variance = sharedTraining * std::max(error.variance, bySample.jackknife().variance);
  // Random draws are a few of all possible splits. Folds, however often dealt, test everything each time.
  if (bySample.count < bySample.size && !areFolds(bySample, trials.size())) error = error + byTrial.jackknife();
  return {byUnit.mean(), error, bySample.count / sharedTraining, byUnit.effectiveCount(), byUnit.count == byUnit.size};
}

double rightness(const std::vector<TrialResult>& trials, std::size_t trial, std::size_t index) {
  return trials[trial].outcomes[index].rank == 1 ? 1 : 0;
}

OutcomeMean accuracyOver(const std::vector<TrialResult>& trials, std::span<const int> units) {
  return meanOver(trials, units, std::bind_front(rightness, std::cref(trials)));
}

/// The variance of an accuracy, which is not zero even where every outcome is the same.
Uncertainty accuracyError(const OutcomeMean& accuracy) {
  const double least = 1 / (accuracy.independentSamples * accuracy.independentSamples);
  return {std::max(accuracy.error.variance, least), accuracy.error.freedom};
}

double tTest(double difference, const Uncertainty& error) {
  if (difference == 0) return 1;
  return 2 * cdf(boost::math::students_t(error.freedom), -std::abs(difference) / std::sqrt(error.variance));
}

double mcNemarTest(const TrialResult& first, const TrialResult& second) {
  int onlyFirst = 0;
  int onlySecond = 0;
  for (std::size_t index = 0; index < first.outcomes.size(); ++index) {
    const bool firstRight = first.outcomes[index].rank == 1;
    if (firstRight != (second.outcomes[index].rank == 1)) ++(firstRight ? onlyFirst : onlySecond);
  }
  if (onlyFirst == onlySecond) return 1;
  return std::min(1.0, 2 * cdf(boost::math::binomial(onlyFirst + onlySecond, 0.5), std::min(onlyFirst, onlySecond)));
}

/// Of the metric behind the draws of `first`, less that behind the same draws of `second` if it has any.
Uncertainty resampledError(const MethodResult& first, const Resampling& second = {}) {
  std::vector<double> values = first.resampling.values;
  if (!second.values.empty()) std::ranges::transform(values, second.values, values.begin(), std::minus());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  cv::Scalar mean, deviation;
  cv::meanStdDev(values, mean, deviation);
  // The bootstrap falls short by one unit, and several trials share their training data as in `meanOver`.
  const double units = first.resampling.units;
  const double variance = deviation[0] * deviation[0] * units / (units - 1) * (first.trials.size() > 1 ? 2 : 1);
  return {std::max(variance, DBL_EPSILON), units - 1};
}

/// The metric by which methods are compared.
std::optional<double> scoreOf(const MethodResult& method) {
  return method.measurements.empty() ? pooledAccuracy(method.trials) : method.measurements.front().value;
}

/// `error` is that of the difference; without it nothing can be told.
void applyTTest(const std::optional<Uncertainty>& error, Comparison& pair) {
  if (!error) return;
  pair.pValue = tTest(pair.difference, *error);
  const double half =
      quantile(boost::math::students_t(error->freedom), 1 - kSignificanceLevel / 2) * std::sqrt(error->variance);
  pair.interval = Interval{pair.difference - half, pair.difference + half};
}

/// Gives `pair`, which has its difference, a test, a p-value and an interval.
void testPair(const MethodResult& first, const MethodResult& second, std::span<const int> units, Comparison& pair) {
  const bool paired = shareSplits(first, second);
  std::optional<Uncertainty> error;
  if (first.resampling.units > 0) {
    pair.test = fmt::format("{}paired bootstrap t-test over independent units", paired ? "" : "un");
    if (middleOf(first.resampling) && middleOf(second.resampling))
      error = paired ? resampledError(first, second.resampling) : resampledError(first) + resampledError(second);
    return applyTTest(error, pair);
  }
  if (!paired) {
    const OutcomeMean a = accuracyOver(first.trials, units);
    const OutcomeMean b = accuracyOver(second.trials, units);
    pair.test = "unpaired t-test over independent units";
    if (std::min(a.effectiveUnits, b.effectiveUnits) > 1) error = accuracyError(a) + accuracyError(b);
    return applyTTest(error, pair);
  }
  const OutcomeMean lead = meanOver(first.trials, units, [&](std::size_t trial, std::size_t index) {
    return rightness(first.trials, trial, index) - rightness(second.trials, trial, index);
  });
  pair.test = "paired t-test over independent units";
  if (lead.effectiveUnits > 1) error = accuracyError(lead);
  applyTTest(error, pair);
  if (first.trials.size() > 1 || !lead.oneOutcomePerUnit) return;
  pair.test = "McNemar's exact test";
  pair.pValue = mcNemarTest(first.trials.front(), second.trials.front());
}

void adjustByHolm(std::vector<Comparison>& comparisons) {
  auto order = mapped(comparisons, [](Comparison& comparison) { return &comparison; });
  std::ranges::stable_sort(order, {}, &Comparison::pValue);
  double adjusted = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    adjusted = std::clamp(order[rank]->pValue * double(order.size() - rank), adjusted, 1.0);
    order[rank]->adjustedPValue = adjusted;
    order[rank]->withinNoise = adjusted >= kSignificanceLevel;
  }
}

/// `correction` tells what the p-value is adjusted for, or is empty.
std::string verdictOf(const Comparison& comparison, const std::vector<MethodResult>& methods,
                      const std::string& correction) {
  const std::vector<Measurement>& measured = methods[comparison.first].measurements;
  const TaskMetric metric = measured.empty() ? TaskMetric() : *measured.front().metric;
  const bool firstLeads = metric.merit(comparison.difference) >= 0;
  const MethodResult& leader = methods[firstLeads ? comparison.first : comparison.second];
  const MethodResult& other = methods[firstLeads ? comparison.second : comparison.first];
  const double lead = std::abs(comparison.difference);
  const std::string chance =
      pValueText(comparison.adjustedPValue) + (shareSplits(leader, other) ? "" : ", unpaired") + correction;
  const int decimals = metric.decimals(measured.empty() ? 0 : measured.front().value.value_or(0));
  if (metric.shown(lead) < 0.5 * std::pow(10, -decimals))
    return fmt::format("{} and {} are level, within noise ({}).", leader.title, other.title, chance);
  return fmt::format("{} leads {} by {} {}, which is {} ({}).", leader.title, other.title,
                     fixedText(metric.shown(lead), decimals), metric.isShare ? "points" : "in " + metric.title,
                     comparison.withinNoise ? "within noise" : "more than noise explains", chance);
}

std::set<int> testedSamples(const ExperimentResult& result) {
  std::set<int> samples;
  for (const TrialResult& trial : result.methods.at(0).trials) {
    for (const Outcome& outcome : trial.outcomes) samples.insert(outcome.sample);
  }
  return samples;
}

}  // namespace

double pooledAccuracy(std::span<const TrialResult> trials) {
  double right = 0;
  double tested = 0;
  for (const TrialResult& trial : trials) {
    right += double(std::ranges::count(trial.outcomes, 1, &Outcome::rank));
    tested += double(trial.outcomes.size());
  }
  return tested == 0 ? 0 : right / tested;
}

Interval accuracyInterval(const std::vector<TrialResult>& trials, std::span<const int> units) {
  const OutcomeMean accuracy = accuracyOver(trials, units);
  if (!(accuracy.effectiveUnits > 1)) return {0, 1};
  const double mean = accuracy.mean;
  const double binomial = mean * (1 - mean);
  const double worth = binomial > 0 ? std::min(accuracy.independentSamples, binomial / accuracy.error.variance)
                                    : accuracy.independentSamples;
  const double t = quantile(boost::math::students_t(accuracy.error.freedom), 1 - kSignificanceLevel / 2);
  const double spread = t * t / worth;
  const double centre = (mean + spread / 2) / (1 + spread);
  const double half = std::sqrt(spread * binomial + spread * spread / 4) / (1 + spread);
  // The rule of three: a few units that agree do not rule out others that are wholly wrong, or wholly right.
  const double unseen = 3 / (accuracy.effectiveUnits + 3);
  return {std::clamp(centre - half, 0.0, mean * (1 - unseen)),
          std::min(1.0, std::max(centre + half, mean + (1 - mean) * unseen))};
}

Resampling resample(const TaskMetric& metric, const std::vector<TrialResult>& trials, const ExperimentResult& result) {
  constexpr int kDraws = 1000;
  std::map<int, std::size_t> places;
  std::vector<Tally> tallies;
  for (const TrialResult& trial : trials) {
    for (const Outcome& outcome : trial.outcomes) {
      const std::size_t place = places.emplace(result.units[outcome.sample], places.size()).first->second;
      tallies.resize(places.size());
      std::ranges::copy(metric.tallyOf(result.dataset, outcome), std::back_inserter(tallies[place]));
    }
  }
  Random random(deriveSeed(result.experiment.seed, "interval"));
  Resampling draws{std::vector<double>(kDraws), int(tallies.size())};
  for (double& value : draws.values) {
    Tally drawn;
    for (int unit = 0; unit < draws.units; ++unit)
      std::ranges::copy(tallies[random.below(tallies.size())], std::back_inserter(drawn));
    value = metric.valueOf(drawn).value_or(NAN);
  }
  return draws;
}

std::optional<Interval> middleOf(const Resampling& draws) {
  std::vector<double> values = draws.values;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (draws.units < 3 || values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return Interval{values[values.size() / 40], values[values.size() - 1 - values.size() / 40]};
}

bool shareSplits(const MethodResult& first, const MethodResult& second) {
  return std::ranges::equal(first.trials, second.trials, [](const TrialResult& a, const TrialResult& b) {
    return std::ranges::equal(a.outcomes, b.outcomes, {}, &Outcome::sample, &Outcome::sample);
  });
}

std::vector<Comparison> compareMethods(const std::vector<MethodResult>& methods, std::span<const int> units,
                                       std::optional<int> reference) {
  std::vector<Comparison> comparisons;
  for (int first = 0; first < int(methods.size()); ++first) {
    for (int second = first + 1; second < int(methods.size()); ++second) {
      const std::optional<double> a = scoreOf(methods[first]), b = scoreOf(methods[second]);
      if (!a || !b || (reference && first != *reference && second != *reference)) continue;
      testPair(methods[first], methods[second], units, comparisons.emplace_back(Comparison{first, second, *a - *b}));
    }
  }
  adjustByHolm(comparisons);
  const std::string correction = comparisons.size() < 2 ? ""
                                                        : fmt::format(", Holm-adjusted for {} {}", comparisons.size(),
                                                                      reference ? "variants" : "pairs");
  for (Comparison& comparison : comparisons) comparison.verdict = verdictOf(comparison, methods, correction);
  return comparisons;
}

std::size_t testedUnits(const ExperimentResult& result) {
  std::set<int> units;
  for (const int sample : testedSamples(result)) units.insert(result.units.at(sample));
  return units.size();
}

std::string describeUnits(const ExperimentResult& result) {
  const std::set<int> samples = testedSamples(result);
  const std::size_t units = testedUnits(result);
  if (units == samples.size()) return countOf(units, "sample");
  const auto isGrouped = [&](int sample) { return !result.dataset.samples[sample].group.empty(); };
  if (std::ranges::all_of(samples, isGrouped)) return countOf(units, "group");
  return countOf(units, std::ranges::any_of(samples, isGrouped) ? "independent unit" : "distinct sample");
}

}  // namespace lbpw
