#pragma once

#include "core/learners/features.hpp"
#include "core/pattern/code_counts.hpp"

namespace lbpw {

/// The histograms one after another, each summing to 1, in the first of `blocks`; then `tail` in the rest.
/// The result is sparse if any histogram is.
FeatureVector histogramFeatures(const std::vector<CodeCounts>& histograms, const std::vector<FeatureBlock>& blocks,
                                const std::vector<float>& tail = {});

}  // namespace lbpw
