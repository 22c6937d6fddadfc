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

/// `draw` numbers the centres of all samples in turn. `picture` is the image at the size of the patch drawn from.
using CentreVisitor = std::function<void(std::size_t draw, const Picture& picture, cv::Point centre)>;

/// Visits `perSample` random centres of each training image, from several threads: first a patch, then a centre in it.
void drawCentres(const TrainingSet& training, const Layout& layout, int margin, std::size_t perSample, const Job& job,
                 const CentreVisitor& visit);

}  // namespace lbpw
