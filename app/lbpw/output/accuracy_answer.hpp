#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/analysis/accuracy_study.hpp"

namespace lbpw::cli {

/// Adds the study under "accuracy", and its correlations as a table.
void addAccuracyStudy(const AccuracyStudy& study, MediaKind kind, Answer& answer);

}  // namespace lbpw::cli
