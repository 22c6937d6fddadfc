#pragma once

#include <string>

#include "core/tasks/experiment.hpp"

namespace lbpw {

/// The `lbpw evaluate` command that repeats `experiment`, quoted for a POSIX shell.
std::string commandFor(const Experiment& experiment);

}  // namespace lbpw
