#pragma once

#include "core/features/auto/part.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// A part on offer to the bank, with the weight that it has until validation says otherwise.
struct Candidate {
  PartPtr part;
  double weight = 1;
  std::string lighting;  ///< For a part that measures no texture, what it measures: "exposure" or "colour balance".
};

/// The kinds of part that may be offered. Turning one off shows what it contributes.
struct PartKinds {
  bool histograms = true;
  bool cells = true;
  bool layout = true;
  bool colour = true;
};

/// Learns the parts for as many sizes as the samples allow, and for colour or bands where most samples have them.
/// Those that measure the lighting come last.
std::vector<Candidate> learnCandidates(const TrainingSet& training, const PartKinds& kinds, const Job& job);

}  // namespace lbpw
