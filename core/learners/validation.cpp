#include "core/learners/validation.hpp"

#include <cmath>

#include "core/base/lists.hpp"

namespace lbpw {

std::optional<double> Validation::accuracy() const {
  if (answers.empty()) return std::nullopt;
  return double(std::ranges::count_if(answers, &HeldOutAnswer::right)) / double(answers.size());
}

std::optional<double> Validation::majorityBaseline() const {
  if (answers.empty()) return std::nullopt;
  const std::vector<int> labels = mapped(answers, &HeldOutAnswer::label);
  return std::ranges::max(sizesOfClasses(labels, std::ranges::max(labels) + 1)) / double(answers.size());
}

std::vector<std::optional<double>> Validation::recalls(int classCount) const {
  std::vector<Validation> byClass(classCount);
  for (const HeldOutAnswer& answer : answers) byClass[answer.label].answers.push_back(answer);
  return mapped(byClass, &Validation::accuracy);
}

std::vector<ReliabilityBin> Validation::reliability() const {
  constexpr int kLeastInBin = 10;
  const auto tenthOf = [](const HeldOutAnswer& answer) { return std::min(9, int(answer.confidence * 10)); };
  std::vector<HeldOutAnswer> sorted = answers;
  std::ranges::sort(sorted, {}, &HeldOutAnswer::confidence);
  std::vector<ReliabilityBin> bins;
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const HeldOutAnswer& answer = sorted[index];
    if (index == 0 || (bins.back().count >= kLeastInBin && tenthOf(answer) != tenthOf(sorted[index - 1])))
      bins.emplace_back();
    ReliabilityBin& bin = bins.back();
    ++bin.count;
    bin.confidence += (answer.confidence - bin.confidence) / bin.count;
    bin.accuracy += ((answer.right() ? 1 : 0) - bin.accuracy) / bin.count;
  }
  return bins;
}

std::optional<double> Validation::calibrationError() const {
  if (answers.empty()) return std::nullopt;
  double gaps = 0;
  for (const ReliabilityBin& bin : reliability()) gaps += bin.count * std::abs(bin.accuracy - bin.confidence);
  return gaps / double(answers.size());
}

std::vector<ReviewRule> Validation::errorAgainstCoverage() const {
  std::vector<HeldOutAnswer> sorted = answers;
  std::ranges::sort(sorted, std::greater{}, &HeldOutAnswer::confidence);
  std::vector<ReviewRule> rules;
  double wrong = 0;
  for (std::size_t accepted = 1; accepted <= sorted.size(); ++accepted) {
    const HeldOutAnswer& last = sorted[accepted - 1];
    wrong += last.right() ? 0 : 1;
    if (accepted == sorted.size() || sorted[accepted].confidence < last.confidence)
      rules.push_back({last.confidence, double(accepted) / double(sorted.size()), wrong / double(accepted)});
  }
  return rules;
}

ReviewRule Validation::reviewRule(double toleratedError) const {
  ReviewRule widest{.leastConfidence = 2};
  for (const ReviewRule& rule : errorAgainstCoverage()) {
    const double accepted = rule.coverage * double(answers.size());
    if ((rule.error * accepted + 1) / (accepted + 1) <= toleratedError + 1e-12) widest = rule;
  }
  return widest;
}

}  // namespace lbpw
