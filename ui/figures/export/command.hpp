#pragma once

#include <string>

#include "core/evaluation/study.hpp"

namespace lbpw {

/// The `lbpw evaluate` command that repeats `experiment`, quoted for a POSIX shell.
std::string commandFor(const Experiment& experiment);
/// One command where the datasets share their flags, and else a line for each.
std::string commandFor(const Study& study);

}  // namespace lbpw
