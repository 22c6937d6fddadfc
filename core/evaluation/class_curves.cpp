#include "core/evaluation/class_curves.hpp"

#include <utility>

namespace lbpw {

DetectionCurve classCurve(const Dataset& dataset, const MethodResult& method, std::optional<int> label) {
  const int first = label.value_or(0);
  const int last = label.value_or(int(dataset.classes.size()) - 1);
  std::vector<ScoredCases> cases;
  for (const TrialResult& trial : method.trials) {
    for (const Outcome& outcome : trial.outcomes) {
      if (outcome.scores.empty()) return {};
      for (int one = first; one <= last; ++one) {
        const double positive = dataset.samples[outcome.sample].label == one ? 1 : 0;
        cases.push_back({outcome.scores[one], positive, 1 - positive});
      }
    }
  }
  return detectionCurve(std::move(cases));
}

std::optional<int> positiveClass(const Dataset& dataset) {
  const std::vector<int> sizes = dataset.classSizes();
  if (sizes.size() != 2) return std::nullopt;
  return sizes[0] < sizes[1] ? 0 : 1;
}

}  // namespace lbpw
