#pragma once

#include "core/dataset/corpus.hpp"

namespace lbpw {

/// For the studies of structures, which need classes: a regression's samples in the bins of its learnable ones, named
/// by their ranges. Any other corpus comes back as it is. Nothing that is tested may learn from it.
Corpus binnedCorpus(const Corpus& corpus);

}  // namespace lbpw
