#pragma once

#include <vector>

#include "core/learners/validation.hpp"

namespace lbpw {

/// Between a numeric target and the output that a regressor is fitted to: the target itself, its square root or its
/// logarithm (Box and Cox, 1964), standardised.
struct ValueScale {
  double power = 1;  ///< 1, 0.5, or 0 for the logarithm.
  double least = 0;  ///< Of the values that it was made for.
  double mean = 0;
  double deviation = 1;
  double reach = 0;  ///< Half of a prediction interval, in outputs.

  double outputOf(double value) const;
  double valueOf(double output) const;
  Estimate estimateOf(double output) const {
    return {valueOf(output), {valueOf(output - reach), valueOf(output + reach)}};
  }
};

/// One for each power that these values allow, the plain one first.
std::vector<ValueScale> scalesFor(const std::vector<double>& values);
/// The outputs of the scale on which the values are least skewed.
std::vector<double> evenedOut(const std::vector<double>& values);

}  // namespace lbpw
