#pragma once

#include "core/analysis/information_study.hpp"
#include "core/evaluation/result.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::figures {

/// Every setting behind the result, with the defaults that were in force.
Table settingsTable(const ExperimentResult& result);
Table settingsTable(const InformationStudy& study);

}  // namespace lbpw::figures
