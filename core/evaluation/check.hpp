#pragma once

#include <string>
#include <vector>

#include "core/features/method.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw {

/// Checks all that can be known before a sample is read: preprocessing, methods, classifier, protocol and sweeps.
/// Throws for what cannot run. Returns a sentence for each choice that would change nothing.
std::vector<std::string> checkExperiment(const Experiment& experiment, MediaKind kind);

}  // namespace lbpw
