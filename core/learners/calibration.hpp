#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/learners/ratings.hpp"

namespace lbpw {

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

/// exp(logit), scaled to a sum of 1.
std::vector<double> softmax(std::vector<double> logits);

}  // namespace lbpw
