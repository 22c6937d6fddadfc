#pragma once

#include <optional>
#include <vector>

#include "core/base/number_text.hpp"

namespace lbpw {

/// The share of new samples whose true value a prediction interval is meant to hold.
constexpr double kIntervalLevel = 0.9;

/// A regressor's answer, with its prediction interval.
struct Estimate {
  double value = 0;
  Interval interval;
};

/// What a regressor that had not seen a training sample's fold said of it.
struct HeldOutValue {
  double truth = 0;
  double predicted = 0;
};

/// What a classifier that had not seen a training sample's fold said of it.
struct HeldOutAnswer {
  int sample = 0;  ///< −1 for one that a model of landmarks does not keep.
  int label = 0;
  int predicted = 0;
  float confidence = 0;  ///< The probability of `predicted`.
  float ownScore = 0;    ///< The probability of `label`.

  bool right() const { return predicted == label; }
};

/// The answers of about one confidence.
struct ReliabilityBin {
  double confidence = 0;
  double accuracy = 0;
  int count = 0;
};

/// Answers below a confidence go to a person; the others are accepted.
struct ReviewRule {
  double leastConfidence = 0;  ///< Above 1 if all go to a person.
  double coverage = 0;         ///< The share of the held-out answers that it accepts.
  double error = 0;            ///< The share of those that are wrong.
};

/// How a classifier did on validation inside its training set. It has no answers if nothing could be held out.
struct Validation {
  std::vector<HeldOutAnswer> answers;
  std::vector<HeldOutValue> values;  ///< Of a regressor, in their place.

  std::optional<double> accuracy() const;
  /// The accuracy of always naming the largest class.
  std::optional<double> majorityBaseline() const;
  /// Per class; none for a class without held-out samples.
  std::vector<std::optional<double>> recalls(int classCount) const;

  /// A bin for each tenth of confidence. One with fewer than ten answers, whose accuracy would be noise, joins the
  /// next.
  std::vector<ReliabilityBin> reliability() const;
  /// The expected calibration error: how far the bins' accuracy lies from their confidence, on average.
  std::optional<double> calibrationError() const;

  /// Every rule that accepts something, from the strictest to the one that accepts all.
  std::vector<ReviewRule> errorAgainstCoverage() const;
  /// The rule that accepts most while its error stays within `toleratedError`, even if the next answer is wrong.
  ReviewRule reviewRule(double toleratedError) const;
};

}  // namespace lbpw
