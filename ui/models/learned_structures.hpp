#pragma once

#include "core/analysis/information_study.hpp"
#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"

namespace lbpw::ui {

/// Whether it chose its own structures, scales and classifier, as `auto` does.
bool choosesForItself(const MethodResult& method);
/// The structures of the method's first trial; null if it has none on the pixel grid.
const StructureSet* firstGrid(const MethodResult& method);

/// Whether they are the same to the user: a wide pool's thresholds and the number of structures to a patch aside.
bool isSameSpace(const PatternSpace& first, const PatternSpace& second);
/// Whether a study under `studied` tells of what `present` asks for, at any number of bits and trials.
bool measuresTheSame(const StudySettings& studied, const StudySettings& present);
/// A study of what structures describe at `patch`.
StudySettings studyOf(const PatternSpace& space, int patch, int bits, int trials, std::uint64_t seed);

/// One selector's structure for every patch.
StructureSet selectAll(const StructureLab& lab, Selector selector, int bits, const Job& job = {});

}  // namespace lbpw::ui
