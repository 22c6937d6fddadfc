#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/learners/validation.hpp"

namespace lbpw {

/// How a classifier rates each class for one sample.
struct ClassRatings {
  std::vector<double> logits;   ///< Smooth in the features; −∞ for a class with no training sample.
  std::vector<int> votes;       ///< Where the classifier votes. They decide, and logits break ties.
  std::vector<double> margins;  ///< Where logits follow only the closest rival: the mean margin over all classes.

  /// The best rated class; of equal ones, the first.
  int winner() const;
};

/// From a rule's ratings to probabilities: softmax(a · logit + b · votes + c · log of the class's size), with a, b and
/// c fitted on held-out ratings. With b = c = 0 this is temperature scaling (Guo et al., 2017); c gives back the
/// classes' frequencies, which training evens out.
struct Calibration {
  std::array<double, 3> coefficients{1, 0, 0};
  std::vector<int> classSizes;

  /// They sum to 1, and none is above that of `winner`: classes that would be share their sum equally with it.
  std::vector<double> probabilities(const ClassRatings& ratings, int winner) const;
};

/// Maximises the likelihood of the held-out samples' labels. Without any, the rule's own logits stand.
Calibration fitCalibration(std::span<const ClassRatings> heldOut, std::span<const int> labels,
                           std::vector<int> classSizes);

/// The calibrated answers on the held-out `samples`.
Validation validationOf(const Calibration& calibration, std::span<const ClassRatings> heldOut,
                        std::span<const int> samples, std::span<const int> labels);

/// exp(logit), scaled to a sum of 1.
std::vector<double> softmax(std::vector<double> logits);

}  // namespace lbpw
