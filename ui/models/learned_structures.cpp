#include "ui/models/learned_structures.hpp"

#include <algorithm>

namespace lbpw::ui {

bool choosesForItself(const MethodResult& method) {
  return !method.trials.empty() && method.trials.front().learned.bank;
}

const StructureSet* firstGrid(const MethodResult& method) {
  if (method.trials.empty()) return nullptr;
  const std::optional<StructureSet>& grid = method.trials.front().learned.grid;
  return grid ? &*grid : nullptr;
}

bool isSameSpace(const PatternSpace& first, const PatternSpace& second) {
  const auto asAsked = [](PatternSpace space) {
    space.neighbourhood = Neighbourhood::parse(space.neighbourhood.name());
    space.thresholds.clear();
    return space.withOneStructure();
  };
  const bool calibrated = !first.thresholds.empty() && !second.thresholds.empty();
  return asAsked(first) == asAsked(second) && (!calibrated || first.neighbourhood == second.neighbourhood);
}

bool measuresTheSame(const StudySettings& studied, const StudySettings& present) {
  return isSameSpace(studied.space, present.space) && studied.patch == present.patch && studied.seed == present.seed;
}

StudySettings studyOf(const PatternSpace& space, int patch, int bits, int trials, std::uint64_t seed) {
  const PatternSpace studied = space.withOneStructure();
  const int patches = studied.structureCount();
  return {studied, std::min(bits, space.mostBits()), trials, seed,
          patches > 1 ? std::optional(patch < patches ? patch : 0) : std::nullopt};
}

StructureSet selectAll(const StructureLab& lab, Selector selector, int bits, const Job& job) {
  StructureSet set{lab.space()};
  const int count = set.space.structureCount();
  for (int index = 0; index < count; ++index)
    set.structures.push_back(structureOf(lab.select(selector, bits, index, job.step(index, count))));
  return set;
}

}  // namespace lbpw::ui
