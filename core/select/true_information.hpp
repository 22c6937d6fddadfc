#pragma once

#include "core/base/interval.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/code_distribution.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A structure in the place of structure number `index` of a pattern space.
struct PlacedStructure {
  Structure structure;
  int index = 0;
};

/// I(code; class) of each structure, from every centre of every sample. Where a structure serves several histograms,
/// it is their mean.
std::vector<Information> trueInformation(const TrainingSet& training, const PatternSpace& space,
                                         const std::vector<PlacedStructure>& placed, const Job& job);

struct MeasuredInformation {
  double bits = 0;
  Interval interval;  ///< From resampling whole samples.
};

/// Pixels of one sample are far from independent, so the interval resamples each class's samples, each with its
/// contribution to the information (a bootstrap to first order).
MeasuredInformation measureInformation(const TrainingSet& training, const PatternSpace& space,
                                       const PlacedStructure& placed, const Job& job);

}  // namespace lbpw
