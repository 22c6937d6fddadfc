#pragma once

#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

// The structures that a run's trials learned, of any mix of pools and layouts. A figure is empty if there are none.
// `patch` indexes the layout's patches; a method without such a patch shows its first.
namespace lbpw::figures {

/// The first trial's structures of the first patch, of at most `most` methods, side by side.
Figure firstTrialFigure(const ExperimentResult& result, std::size_t most = SIZE_MAX);
/// Over all trials, and without `patch` over all patches too.
Figure pickFrequencyFigure(const ExperimentResult& result, std::optional<int> patch = std::nullopt);
/// Every trial's structure, those that agree in one panel (Ren, Jiang and Yuan, Fig. 8).
Figure trialStructuresFigure(const MethodResult& method, int patch = 0);

/// All of the above.
std::vector<Figure> trialStructureFigures(const ExperimentResult& result);

}  // namespace lbpw::figures
