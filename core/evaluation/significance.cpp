#include "core/evaluation/significance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>
#include <set>

namespace lbpw {
namespace {

constexpr double kSignificanceLevel = 0.05;

bool trialsAreTheUnit(const std::vector<TrialResult>& trials, const Protocol& protocol) {
  return trials.size() > 1 &&
         (protocol.kind == Protocol::Kind::Repeats || protocol.kind == Protocol::Kind::LeaveGroupOut);
}

/// The standard error of the mean of one value per trial, allowing for the training samples that trials share.
double correctedError(const std::vector<double>& values, const std::vector<TrialResult>& trials) {
  const auto count = double(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / (count - 1);
  double tested = 0;
  double trained = 0;
  for (const TrialResult& trial : trials) {
    tested += double(trial.outcomes.size());
    trained += trial.trainingSamples;
  }
  // Accuracies move in steps of one sample, so equal ones do not show that there is no variance.
  const double step = count / tested;
  return std::sqrt(std::max(variance, step * step / 4) * (1 / count + tested / trained));
}

double correctedTTest(const MethodResult& first, const MethodResult& second) {
  std::vector<double> differences;
  for (std::size_t trial = 0; trial < first.trials.size(); ++trial) {
    differences.push_back(first.trials[trial].accuracy - second.trials[trial].accuracy);
  }
  const double t = std::abs(first.accuracy - second.accuracy) / correctedError(differences, first.trials);
  return 2 * cdf(boost::math::students_t(double(differences.size() - 1)), -t);
}

double mcNemarTest(const MethodResult& first, const MethodResult& second) {
  int onlyFirst = 0;
  int onlySecond = 0;
  for (std::size_t trial = 0; trial < first.trials.size(); ++trial) {
    for (std::size_t k = 0; k < first.trials[trial].outcomes.size(); ++k) {
      const bool firstRight = first.trials[trial].outcomes[k].rank == 1;
      if (firstRight != (second.trials[trial].outcomes.at(k).rank == 1)) ++(firstRight ? onlyFirst : onlySecond);
    }
  }
  if (onlyFirst == onlySecond) return 1;
  return std::min(1.0, 2 * cdf(boost::math::binomial(onlyFirst + onlySecond, 0.5), std::min(onlyFirst, onlySecond)));
}

void adjustByHolm(std::vector<Comparison>& comparisons) {
  std::vector<Comparison*> order;
  order.reserve(comparisons.size());
  for (Comparison& comparison : comparisons) order.push_back(&comparison);
  std::ranges::stable_sort(order, {}, &Comparison::pValue);
  double adjusted = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    adjusted = std::clamp(order[rank]->pValue * double(order.size() - rank), adjusted, 1.0);
    order[rank]->adjustedPValue = adjusted;
    order[rank]->withinNoise = adjusted >= kSignificanceLevel;
  }
}

std::string verdictOf(const Comparison& comparison, const std::vector<MethodResult>& methods) {
  const bool firstLeads = comparison.difference >= 0;
  const std::string& leader = methods[firstLeads ? comparison.first : comparison.second].title;
  const std::string& other = methods[firstLeads ? comparison.second : comparison.first].title;
  const double points = 100 * std::abs(comparison.difference);
  const double p = comparison.adjustedPValue;
  const std::string chance = p < 0.001 ? "p < 0.001" : fmt::format("p = {:.{}f}", p, p < 0.1 ? 3 : 2);
  if (points < 0.05) return fmt::format("{} and {} are level, within noise ({}).", leader, other, chance);
  return fmt::format("{} leads {} by {:.1f} points, which is {} ({}).", leader, other, points,
                     comparison.withinNoise ? "within noise" : "more than noise explains", chance);
}

}  // namespace

double meanAccuracy(const std::vector<TrialResult>& trials) {
  double sum = 0;
  for (const TrialResult& trial : trials) sum += trial.accuracy;
  return trials.empty() ? 0 : sum / double(trials.size());
}

Interval accuracyInterval(const std::vector<TrialResult>& trials, const Protocol& protocol) {
  std::set<int> tested;
  std::vector<double> accuracies;
  for (const TrialResult& trial : trials) {
    accuracies.push_back(trial.accuracy);
    for (const Outcome& outcome : trial.outcomes) tested.insert(outcome.sample);
  }
  if (tested.empty()) return {0, 1};
  constexpr double kZ = 1.959963984540054;
  const double mean = meanAccuracy(trials);
  const double spread = kZ * kZ / double(tested.size());
  const double centre = (mean + spread / 2) / (1 + spread);
  const double half = std::sqrt(spread * mean * (1 - mean) + spread * spread / 4) / (1 + spread);
  double tHalf = 0;
  if (trialsAreTheUnit(trials, protocol)) {
    tHalf = quantile(boost::math::students_t(double(trials.size() - 1)), 1 - kSignificanceLevel / 2) *
            correctedError(accuracies, trials);
  }
  return {std::max(0.0, std::min(centre - half, mean - tHalf)), std::min(1.0, std::max(centre + half, mean + tHalf))};
}

std::vector<Comparison> compareMethods(const std::vector<MethodResult>& methods, const Protocol& protocol) {
  std::vector<Comparison> comparisons;
  for (int first = 0; first < int(methods.size()); ++first) {
    for (int second = first + 1; second < int(methods.size()); ++second) {
      const bool byTrials = trialsAreTheUnit(methods[first].trials, protocol);
      comparisons.push_back({first, second, methods[first].accuracy - methods[second].accuracy,
                             byTrials ? "corrected resampled t-test" : "McNemar's exact test",
                             (byTrials ? correctedTTest : mcNemarTest)(methods[first], methods[second])});
    }
  }
  adjustByHolm(comparisons);
  for (Comparison& comparison : comparisons) comparison.verdict = verdictOf(comparison, methods);
  return comparisons;
}

}  // namespace lbpw
