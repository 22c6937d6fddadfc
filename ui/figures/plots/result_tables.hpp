#pragma once

#include "core/evaluation/preset.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::figures {

/// One row for each method, rounded for print.
Table summaryTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// The same in one column of a paper: mean ± SD, F1 and the test against the best method.
Table narrowTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// One row for each pair of methods.
Table comparisonTable(const ExperimentResult& result);

}  // namespace lbpw::figures
