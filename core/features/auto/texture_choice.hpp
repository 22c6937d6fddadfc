#pragma once

#include "core/features/auto/candidate_features.hpp"

namespace lbpw {

/// Which of the candidates that describe texture the bank keeps, and in which invariance.
struct TextureChoice {
  const CandidateFeatures* described = nullptr;
  bool withCopies = false;      ///< The turned ones.
  KernelWeights weighting;      ///< All 0 if no texture varies.
  std::vector<BankPart> parts;  ///< For each candidate; the weights sum to 1.
};

/// `orientation` is "learn", "any" or "upright".
TextureChoice chooseTextures(const std::vector<Candidate>& candidates, const CandidateSets& sets,
                             const std::string& orientation, const Job& job);

}  // namespace lbpw
