#pragma once

#include "core/features/learned_summary.hpp"

namespace lbpw::cli {

/// The candidates as a grid, time slices side by side, with each neighbour's place in the order of selection.
std::string gridText(const Neighbourhood& neighbourhood, const Structure& structure);
/// "(1,-2)", or "(1,-1,0)" in a neighbourhood with time.
std::string offsetText(const Neighbourhood& neighbourhood, const Neighbour& neighbour);
/// The parts that `auto` kept, with their mean share over `banks`: one for a model, or one for each trial.
std::string bankText(const std::vector<BankSummary>& banks);

}  // namespace lbpw::cli
