#pragma once

#include "core/features/method.hpp"

namespace lbpw {

/// Code histograms of structures on the pixel grid, patch by patch, in the layout that both arguments have.
DescriptorPtr gridDescriptor(const Arguments& arguments, const StructureSet& set);

/// The features that the grid descriptor of `shorter` gives a sample, summed from those that `longer` gave it. They are
/// exact. There are none unless each structure of `longer` starts with that of `shorter`, and its counts can be told.
std::optional<FeatureVector> withShorterCodes(const FeatureVector& features, const Shape& sample,
                                              const StructureSet& longer, const StructureSet& shorter);

// Parameters that several methods share, so that a preset sets them for all.
Parameter layoutParameter(const std::string& fallback = "whole");
Parameter thresholdParameter();
Parameter structuresParameter();
Parameter statisticsParameter(bool fallback = false);

/// The parameters that `patternSpaceOf` reads, and `statistics`.
std::vector<Parameter> patternSpaceParameters();
Layout layoutOf(const Arguments& arguments);
PatternSpace patternSpaceOf(const Arguments& arguments);
ParameterValues valuesOf(const PatternSpace& space);

/// Checks that `space` suits the samples and that its histograms of `bits` bits can be indexed.
Needs gridNeeds(const PatternSpace& space, int bits, MediaKind kind);

}  // namespace lbpw
