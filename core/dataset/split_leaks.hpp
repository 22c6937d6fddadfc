#pragma once

#include "core/dataset/split.hpp"

// What a split that is not ours to change lets through.
namespace lbpw {

/// Of exact duplicates and groups on both sides.
void warnOfLeaks(const Corpus& corpus, const Split& split, std::vector<std::string>& warnings);

/// Of test samples whose near duplicates are trained on. `cause` starts the sentence.
void warnOfNearDuplicates(const Corpus& corpus, std::string_view cause, SplitPlan& plan);

}  // namespace lbpw
