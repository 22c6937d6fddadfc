#pragma once

#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"

namespace lbpw::ui {

/// Whether it chose its own structures, scales and classifier, as `auto` does.
bool choosesForItself(const MethodResult& method);
/// The structures of the method's first trial; null if it has none on the pixel grid.
const StructureSet* firstGrid(const MethodResult& method);
/// The methods whose structures can be drawn side by side: those with the neighbourhood and layout of the first that
/// has any.
std::vector<const MethodResult*> gridMethods(const ExperimentResult& result);

/// One selector's structure for every patch.
StructureSet selectAll(const StructureLab& lab, Selector selector, int bits, const Job& job = {});

}  // namespace lbpw::ui
