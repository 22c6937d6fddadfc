#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/base/lists.hpp"

namespace lbpw {

/// The training samples that are to be rated by a rule that has not seen their fold.
struct HoldOut {
  std::vector<int> folds;    ///< Of every training row. An augmentation is in the fold of its sample.
  std::vector<int> samples;  ///< Ascending.

  /// For each fold that has any of `samples`, their places in that list.
  std::map<int, std::vector<int>> placesByFold() const;
};

/// Of the leading `sampleCount` rows, takes fold after fold until it has `wanted` samples. A sample is left out if its
/// fold holds all of its class, or all other classes: its answer would then be known beforehand.
HoldOut planHoldOut(std::vector<int> folds, std::span<const int> labels, int sampleCount, int wanted);

/// At most `most` of `values`, evenly spaced.
std::vector<int> evenlySpaced(const std::vector<int>& values, std::size_t most);

}  // namespace lbpw
