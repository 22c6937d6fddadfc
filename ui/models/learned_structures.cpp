#include "ui/models/learned_structures.hpp"

namespace lbpw::ui {

bool choosesForItself(const MethodResult& method) {
  return !method.trials.empty() && method.trials.front().learned.bank;
}

const StructureSet* firstGrid(const MethodResult& method) {
  if (method.trials.empty()) return nullptr;
  const std::optional<StructureSet>& grid = method.trials.front().learned.grid;
  return grid ? &*grid : nullptr;
}

std::vector<const MethodResult*> gridMethods(const ExperimentResult& result) {
  std::vector<const MethodResult*> methods;
  for (const MethodResult& method : result.methods) {
    const StructureSet* grid = firstGrid(method);
    if (!grid) continue;
    const PatternSpace& lead = methods.empty() ? grid->space : firstGrid(*methods.front())->space;
    if (grid->space.neighbourhood == lead.neighbourhood && grid->space.layout == lead.layout)
      methods.push_back(&method);
  }
  return methods;
}

StructureSet selectAll(const StructureLab& lab, Selector selector, int bits, const Job& job) {
  StructureSet set{lab.space()};
  const int count = set.space.structureCount();
  for (int index = 0; index < count; ++index)
    set.structures.push_back(structureOf(lab.select(selector, bits, index, job.step(index, count))));
  return set;
}

}  // namespace lbpw::ui
