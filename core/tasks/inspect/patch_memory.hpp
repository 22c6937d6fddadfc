#pragma once

#include <array>
#include <optional>

#include "core/features/network/frozen_network.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

/// Cells of good images as a pretrained network sees them. A place is as strange as it is far from the nearest
/// (PatchCore, Roth et al., 2022; AnomalyDINO, Damm et al., 2025). Each half holds cells of half of the good images.
class PatchMemory {
 public:
  /// `partOf` gives each good image, levelled, and `halves` says to which half it belongs.
  PatchMemory(FrozenNetwork network, const std::function<Picture(std::size_t)>& partOf, const std::vector<int>& halves,
              std::uint64_t seed, const Job& job);
  explicit PatchMemory(const nlohmann::json& saved);
  void save(nlohmann::json& saved) const;

  /// For each pixel of a levelled part, the cosine distance in percent from one half, or the mean of both.
  cv::Mat distancesIn(const Picture& part, std::optional<int> half, const Job& job) const;

 private:
  FrozenNetwork network_;
  std::array<Matrix, 2> halves_;
  std::array<RowVector, 2> steps_;  ///< To which they are rounded.
};

}  // namespace lbpw
