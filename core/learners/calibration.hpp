#pragma once

#include <array>
#include <span>
#include <vector>

namespace lbpw {

/// How a classifier rates each class for one sample.
struct ClassRatings {
  std::vector<double> logits;   ///< Smooth in the features; −∞ for a class with no training sample.
  std::vector<int> votes;       ///< Where the classifier votes. They decide, and logits break ties.
  std::vector<double> margins;  ///< Where logits follow only the closest rival: the mean margin over all classes.
  std::vector<double> odds;     ///< There logits level off as a class leads, and these log-odds do not.

  /// The best rated class; of equal ones, the first.
  int winner() const;
};

/// A training sample as a rule saw it that was trained without it.
struct RatedSample {
  int sample = 0;
  int label = 0;
  double weight = 1;
  ClassRatings ratings;
  double value = 0;  ///< Its target, for a regressor.
};

/// From a rule's ratings to probabilities: softmax(a · logit + b · votes + c · log of the class's mass + d · odds),
/// with a to d fitted on held-out ratings. With only a this is temperature scaling (Guo et al., 2017); c gives back the
/// classes' frequencies, which training evens out.
struct Calibration {
  std::array<double, 4> coefficients{1, 0, 0, 0};
  std::vector<double> classMasses;  ///< The summed weights of each class's samples.

  /// They sum to 1, and none is above that of `winner`: classes that would be share their sum equally with it.
  std::vector<double> probabilities(const ClassRatings& ratings, int winner) const;
};

/// Maximises the weighted likelihood of the held-out samples' labels. Without any, the rule's own logits stand.
Calibration fitCalibration(std::span<const RatedSample> heldOut, std::vector<double> classMasses);

/// exp(logit), scaled to a sum of 1.
std::vector<double> softmax(std::vector<double> logits);

}  // namespace lbpw
