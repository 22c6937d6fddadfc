#pragma once

#include "core/evaluation/result.hpp"
#include "core/features/method.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw {

/// Checks all that can be known before a sample is read: preprocessing, methods, classifier, protocol and sweeps.
/// Throws for what cannot run. Returns a sentence for each choice that would change nothing.
std::vector<std::string> checkExperiment(const Experiment& experiment, MediaKind kind);

/// The corpus that `experiment` needs. That is `loaded` where it already is; else the files are read.
Corpus corpusFor(const Experiment& experiment, const Job& job = {}, const Corpus* loaded = nullptr,
                 std::size_t pixelBudget = kDefaultPixelBudget);

/// The same for samples that are listed already, such as arrays (see `datasetOf`, `toSegment` and `toInspect`).
/// None is skipped: an unusable one throws, so that samples keep their indices.
Corpus corpusOf(const Experiment& experiment, Dataset samples, const Job& job = {});

/// The corpus that `trainModel` needs, which may lack the test side of the dataset's own split.
Corpus corpusToTrain(const Experiment& experiment, const Job& job = {}, std::size_t pixelBudget = kDefaultPixelBudget);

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

/// Receives the result so far, summarised, each time that a method or part of a sweep is measured and more is to come.
using PartialResultSink = std::function<void(const ExperimentResult&)>;

using EarlierResults = std::vector<std::shared_ptr<const ExperimentResult>>;

EarlierResults sharedResults(const std::vector<ExperimentResult>& results);

/// Trains and tests every method on the same splits. `corpus` comes from `corpusFor`. A method or a sweep's point that
/// one of `earlier` holds for the same samples, labels, splits and settings is taken from there.
ExperimentResult runExperiment(const Experiment& experiment, const Corpus& corpus, const Job& job = {},
                               const PartialResultSink& onPartial = {}, const EarlierResults& earlier = {});

}  // namespace lbpw
