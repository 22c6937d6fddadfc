#include "core/descriptor/auto/candidates.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/descriptor/auto/cells.hpp"
#include "core/descriptor/auto/crops.hpp"

namespace lbpw {
namespace {

/// The shorter side that nine samples in ten reach.
int typicalSideOf(const TrainingSet& training) {
  std::vector<int> sides(training.size());
  for (int index = 0; index < training.size(); ++index)
    sides[index] = std::min(training.shape(index).width, training.shape(index).height);
  const auto tenth = sides.begin() + training.size() / 10;
  std::ranges::nth_element(sides, tenth);
  return *tenth;
}

std::vector<Layer> layersFor(int side, bool colour) {
  std::vector<Layer> layers;
  for (int shrink = 1; shrink <= 16; shrink *= 2) {
    if (shrink > 1 && side / shrink < (shrink <= 4 ? 16 : 48)) break;
    layers.push_back({Channel::Grey, shrink});
    if (!colour || shrink == 1) continue;
    layers.push_back({Channel::RedGreen, shrink});
    layers.push_back({Channel::YellowBlue, shrink});
  }
  return layers;
}

}  // namespace

std::vector<Candidate> learnCandidates(const TrainingSet& training, const PartKinds& kinds, const Job& job) {
  const int side = typicalSideOf(training);
  const std::vector<LayerCrops> crops =
      drawCrops(training, layersFor(side, kinds.colour && training.isMostlyInColour()), job.part(0, 0.2));
  std::vector<std::vector<Candidate>> byLayer(crops.size());
  parallelFor(crops.size(), job.part(0.2, 1), [&](std::size_t index) {
    const LayerCrops& own = crops[index];
    const int shrink = own.layer.shrink;
    std::vector<Candidate>& offered = byLayer[index];
    if (own.layer.channel != Channel::Grey) {
      if (kinds.histograms && shrink == 2) offered.push_back({learnHistogramPart(own, job.quiet()), 0.3});
      return;
    }
    // A small layer has few pixels, so its features are noisier.
    const double trust = shrink == 1 || side / shrink >= 96 ? 1 : 0.6;
    std::vector<const LayerCrops*> colours;
    for (const LayerCrops& other : crops) {
      if (other.layer.shrink == shrink && &other != &own) colours.push_back(&other);
    }
    const CellBasis basis = learnCellBasis(own, job.quiet());
    if (kinds.histograms) offered.push_back({learnHistogramPart(own, job.quiet()), 0.5 * trust});
    if (kinds.cells) offered.push_back({learnCellPart(basis, own, colours, side / shrink), trust});
    if (kinds.layout && (shrink == 1 || (side / shrink >= 24 && side / shrink < 160)))
      offered.push_back({makeLayoutPart(basis, own.layer, side / shrink), 0.5});
    if (shrink == 2 && !colours.empty()) offered.push_back({makeColourPart({&own, colours[0], colours[1]}), 0.3});
  });
  std::vector<Candidate> candidates;
  for (const std::vector<Candidate>& offered : byLayer)
    candidates.insert(candidates.end(), offered.begin(), offered.end());
  return candidates;
}

}  // namespace lbpw
