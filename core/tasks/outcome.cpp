#include "core/tasks/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/number_text.hpp"

namespace lbpw {

int rankAmong(const std::vector<float>& scores, int predicted, int truth, int classCount) {
  if (predicted == truth) return 1;
  if (scores.empty()) return classCount;
  int rank = 2;
  for (int label = 0; label < classCount; ++label) {
    if (label != predicted && (label < truth ? scores[label] >= scores[truth] : scores[label] > scores[truth])) ++rank;
  }
  return rank;
}

Tally TaskMetric::tallyOver(const Dataset& dataset, std::span<const TrialResult> trials) const {
  Tally all;
  for (const TrialResult& trial : trials) {
    for (const Outcome& outcome : trial.outcomes) std::ranges::copy(tallyOf(dataset, outcome), std::back_inserter(all));
  }
  return all;
}

int TaskMetric::decimals(double value) const {
  if (isShare) return 1;
  return std::isnormal(value) ? std::clamp(2 - int(std::floor(std::log10(std::abs(value)))), 0, 15) : 0;
}

std::string TaskMetric::text(double value) const { return fixedText(shown(value), decimals(value)); }

}  // namespace lbpw
