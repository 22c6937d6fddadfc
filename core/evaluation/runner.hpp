#pragma once

#include <functional>

#include "core/evaluation/result.hpp"

namespace lbpw {

/// The corpus that `experiment` needs. That is `loaded` where it already is; else the files are read.
Corpus corpusFor(const Experiment& experiment, const Job& job = {}, const Corpus* loaded = nullptr,
                 std::size_t pixelBudget = kDefaultPixelBudget);

/// Receives the result so far, summarised, each time that a method or sweep finishes.
using PartialResultSink = std::function<void(const ExperimentResult&)>;

/// Trains and tests every method on the same splits. `corpus` comes from `corpusFor`.
ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job = {},
                               const PartialResultSink& onPartial = {});

}  // namespace lbpw
