#pragma once

#include "core/features/method.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {

/// How something that was trained takes in new samples: prepared as its training samples were.
struct InputSpec {
  Preprocessing preprocessing;
  MediaKind kind = MediaKind::Image;
  Needs needs;
  WhiteLevel white;
  int bands = 1;  ///< Of most training samples, where the method uses them.

  /// Throws the cause, without the path, for a sample that cannot be read or does not suit.
  Media open(const SampleSource& source, const Job& job) const;
  /// Throws unless a sample of this shape is of the right kind and large enough.
  void requireSuitable(const Shape& shape) const;
  /// Throws for a sample with several bands, but not as many as the training samples.
  void requireBands(int count) const;
};

/// Adds all but the preprocessing, which the experiment holds, to a stored model.
void saveInputSpec(const InputSpec& input, nlohmann::json& saved);
InputSpec restoreInputSpec(const nlohmann::json& saved, const Experiment& experiment);

/// The one method of an experiment, with the samples that it can learn from.
struct TrainingPlan {
  Experiment experiment;  ///< Its method has a value for every parameter, so that it outlasts changed defaults.
  ResolvedMethod method;
  TrainingSet training;
  Dataset dataset;  ///< The samples of `training`, and the files that were skipped.
  InputSpec input;
};

enum class Samples { Learnable, All };

/// Throws unless the experiment has one method and the samples are of at least two classes.
TrainingPlan planTraining(const Experiment& experiment, const Corpus& corpus, Samples samples = Samples::Learnable);

struct InputReport {
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

/// `inBatches` for the samples of `dataset`, each opened by `input`. One that cannot be used is skipped; running out
/// of memory is no fault of a sample's, and ends it all.
InputReport describeInBatches(const InputSpec& input, const Dataset& dataset,
                              const std::function<FeatureVector(std::size_t, const Media&)>& describe,
                              const BatchSink& sink, const Job& job);

/// A sink that hands each sample of `dataset` to `take` with its features. Both must outlive it.
BatchSink oneByOne(const Dataset& dataset, const std::function<void(const Sample&, const FeatureVector&)>& take);

}  // namespace lbpw
