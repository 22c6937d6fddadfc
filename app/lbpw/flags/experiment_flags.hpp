#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw::cli {

/// The preset, the methods and the parameters that they share.
FlagGroup methodFlags(const std::string& usualMethods);
FlagGroup classifierFlags();
/// The preset or the defaults, overridden by the flags of both groups and of `loadingFlags`.
Experiment experimentFrom(const ParsedArguments& given, const Survey& data);
/// Throws for settings that cannot run, and warns of flags that change nothing.
void checkMethods(const ParsedArguments& given, const Experiment& experiment, MediaKind kind);

}  // namespace lbpw::cli
