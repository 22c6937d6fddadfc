#pragma once

#include <functional>
#include <memory>

#include "core/evaluation/result.hpp"

namespace lbpw {

/// Whether any method wants colour. Before the files are read their kind is unknown, so a method is tried with both,
/// and one that suits neither is refused at once.
bool wantsColour(const Experiment& experiment);

/// The corpus that `experiment` needs. That is `loaded` where it already is; else the files are read.
Corpus corpusFor(const Experiment& experiment, const Job& job = {}, const Corpus* loaded = nullptr,
                 std::size_t pixelBudget = kDefaultPixelBudget);

/// The corpus of `data` that `Model::withSamples` needs.
Corpus corpusToAdd(const Experiment& trained, const DataSource& data, const Job& job = {},
                   const Corpus* loaded = nullptr, std::size_t pixelBudget = kDefaultPixelBudget);

/// The experiment before any training: the samples that all its methods can use, and a result without methods that
/// has their splits and units.
struct ExperimentPlan {
  Corpus corpus;
  ExperimentResult result;
};

/// Throws for all that would stop the experiment later. `corpus` comes from `corpusFor`.
ExperimentPlan planExperiment(const Experiment& experiment, const Corpus& corpus);

/// Receives the result so far, summarised, each time that a method or sweep finishes and more is to come.
using PartialResultSink = std::function<void(const ExperimentResult&)>;

using EarlierResults = std::vector<std::shared_ptr<const ExperimentResult>>;

/// Trains and tests every method on the same splits. `corpus` comes from `corpusFor`. A method or sweep curve that one
/// of `earlier` holds for the same samples, splits and settings is taken from there.
ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job = {},
                               const PartialResultSink& onPartial = {}, const EarlierResults& earlier = {});

}  // namespace lbpw
