#pragma once

#include "core/pattern/tiling.hpp"
#include "core/select/pixel_pool.hpp"

namespace lbpw {

constexpr int wordsFor(std::size_t candidates) {
  return int(candidates + PixelPool::kCandidatesPerWord - 1) / PixelPool::kCandidatesPerWord;
}

/// One draw for each half of each patch's code, of about `quota` centres that count; empty unless the patch is
/// `wanted`. Draw number k takes its randomness from `seed` and `firstStream` + k.
std::vector<PixelPool::Draw> drawEvenly(const Media& media, const PatternSpace& space, const PatchFilter& wanted,
                                        std::size_t quota, std::uint64_t seed, std::size_t firstStream, const Job& job);

}  // namespace lbpw
