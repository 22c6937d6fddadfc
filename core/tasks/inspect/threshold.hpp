#pragma once

#include <span>

// Each takes the ascending scores of at least two good images that were held out, and a false-alarm rate.
namespace lbpw {

/// From 19 scores on, their tolerance limit at 70%, which a further score exceeds with a chance of at most `rate`
/// whatever their distribution; beyond the highest, they are taken to thin out exponentially. Fewer scores say too
/// little about their tail, and are taken to be log-normal, with a spread between their own and the usual one.
double thresholdFor(std::span<const float> goodScores, double rate);

/// The rule of formats 2 and 3: the limit at 90%, of any number of scores.
double earlyThresholdFor(std::span<const float> goodScores, double rate);

}  // namespace lbpw
