#pragma once

#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/input_spec.hpp"

namespace lbpw {

/// The one method of an experiment, with the samples that it can learn from.
struct TrainingPlan {
  Experiment experiment;  ///< Its method has a value for every parameter, so that it outlasts changed defaults.
  ResolvedMethod method;
  TrainingSet training;
  Dataset dataset;  ///< The samples of `training`, and the files that were skipped.
  InputSpec input;
};

enum class Samples {
  Learnable,
  All,
  ForFeatures,  ///< The learnable ones, which need classes only if the method learns.
};

/// Throws unless the experiment has one method and the samples are of at least two classes.
TrainingPlan planTraining(const Experiment& experiment, const Corpus& corpus, Samples samples = Samples::Learnable);

/// `inBatches` for the samples of `dataset`, each read by an `InputReader`.
InputReport describeInBatches(const InputSpec& input, const Dataset& dataset,
                              const std::function<FeatureVector(std::size_t, const Media&)>& describe,
                              const BatchSink& sink, const Job& job);

/// A sink that hands each sample of `dataset` to `take` with its features. Both must outlive it.
BatchSink oneByOne(const Dataset& dataset, const std::function<void(const Sample&, const FeatureVector&)>& take);

}  // namespace lbpw
