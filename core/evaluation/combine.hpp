#pragma once

#include "core/evaluation/result.hpp"

namespace lbpw {

/// One method of one result.
struct ResultRow {
  const ExperimentResult* result = nullptr;
  int method = 0;
  int run = 0;  ///< The result's number, which tells rows of equal titles apart.
};

/// One result that holds these methods, to plot, test and tabulate together. Samples are matched by path and class, and
/// the settings are those of the first row. A title is the method's, with its run's name or number where runs differ.
ExperimentResult combineResults(const std::vector<ResultRow>& rows);

}  // namespace lbpw
