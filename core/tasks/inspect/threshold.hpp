#pragma once

#include <span>

namespace lbpw {

/// A score that at most `rate` of good images exceed, from the ascending scores of at least two that were held out.
double thresholdFor(std::span<const float> goodScores, double rate);

}  // namespace lbpw
