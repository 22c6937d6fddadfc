#pragma once

#include "core/evaluation/preset.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::figures {

inline Best bestBy(const TaskMetric& metric) { return metric.lowerIsBetter ? Best::Lowest : Best::Highest; }
/// By the first metric; of equals, the first.
int bestMethod(const ExperimentResult& result);
/// Null if the two were not tested.
const Comparison* comparisonOf(const ExperimentResult& result, int one, int other);

/// The two best methods by the first metric of the task, or the only one, in the order of the run.
std::vector<int> leadingMethods(const ExperimentResult& result);
/// How those two compare, in plain words; or how the best one did.
std::string verdictOf(const ExperimentResult& result);

/// One row for each method, rounded for print.
Table summaryTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// The same in one column of a paper: mean ± SD, F1 and the test against the best method.
Table narrowTable(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});
/// One row for each pair of methods.
Table comparisonTable(const ExperimentResult& result);

}  // namespace lbpw::figures
