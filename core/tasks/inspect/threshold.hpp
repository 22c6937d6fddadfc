#pragma once

#include <span>

// Each takes the ascending scores of at least two good images that were held out, and a false-alarm rate.
namespace lbpw {

/// From 19 scores on, the one that a further good image exceeds with a chance of at most `rate`, whatever their
/// distribution; beyond the highest, they are taken to thin out exponentially. Fewer scores say too little about their
/// tail, and are taken to be log-normal, with a spread between their own and the usual one.
double thresholdFor(std::span<const float> goodScores, double rate);

/// The rule of formats 2 and 3: a tolerance limit at 90%.
double earlyThresholdFor(std::span<const float> goodScores, double rate);

}  // namespace lbpw
