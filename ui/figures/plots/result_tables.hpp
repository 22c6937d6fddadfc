#pragma once

#include "core/evaluation/preset.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::figures {

/// By the first metric; of equals, the first.
int bestMethod(const ExperimentResult& result);
/// Null if the two were not tested.
const Comparison* comparisonOf(const ExperimentResult& result, int one, int other);

/// One row for each method, rounded for print.
Table summaryTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// The same in one column of a paper: mean ± SD, F1 and the test against the best method.
Table narrowTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// One row for each pair of methods.
Table comparisonTable(const ExperimentResult& result);

}  // namespace lbpw::figures
