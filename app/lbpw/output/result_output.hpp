#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/evaluation/result.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::cli {

/// Without times it is the same on every run. It names no dataset, so it is also the same for a copy of one.
Json resultJson(const ExperimentResult& result, bool withTimes);
std::string resultText(const ExperimentResult& result, MediaKind kind, bool perClass);
std::string tableText(const figures::Table& table);

}  // namespace lbpw::cli
