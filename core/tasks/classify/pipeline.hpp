#pragma once

#include "core/features/method.hpp"
#include "core/learners/classifier.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw {

/// A trained method, from a preprocessed sample to a class. Trials and kept models are both this.
struct Pipeline {
  WhiteLevel white;
  DescriptorPtr descriptor;
  std::shared_ptr<const Projection> projection;
  Classifier classifier;
  Validation validation;
  /// Fresh from training, the training samples that the classifier keeps, if it keeps only landmarks.
  std::vector<int> landmarks;
  /// For each class, the pixels' hashes of the samples that it learned from but does not keep. Format 3 has none.
  std::vector<std::vector<std::uint64_t>> unkeptHashes;

  /// The vector that the classifier sees, and its length.
  FeatureVector project(const FeatureVector& features) const;
  FeatureVector project(const Media& media, const Job& job) const { return project(descriptor->describe(media, job)); }
  std::size_t dimension() const;

  /// For a pilot that has learned from the other samples. If none could be held out, its validation and calibration
  /// stand.
  void adopt(ValidatedClassifier trained);
  /// Remembers those of `samples` that are not among `kept`, which ascend.
  void noteUnkept(const TrainingSet& samples, const std::vector<int>& labels, const std::vector<int>& kept);

  /// All that follows the descriptor. `restore` needs that, and the samples that the classifier keeps.
  nlohmann::json save() const;
  void restore(const nlohmann::json& saved, const ClassifierSettings& settings, const Dataset& kept);
};

/// A descriptor and its features, computed once for all the trainings that would fit it alike.
struct KnownFeatures {
  DescriptorPtr descriptor;
  std::map<int, FeatureVector> bySample;
  double secondsEach = 0;
};

/// Learns what the method learns, if anything.
Fitted fitDescriptor(const ResolvedMethod& method, const TrainingSet& training, const Job& job);
/// Describes the training samples whose features fitting did not hand over.
void describeRest(Fitted& fitted, const TrainingSet& training, const Job& job);

/// With `known`, the descriptor and the features are taken from there. Kernel ridge learns its descriptor from the
/// landmarks of a large set. If every sample is to be validated, only the validation covers the others.
Pipeline trainPipeline(const ResolvedMethod& method, const ClassifierSettings& settings, const TrainingSet& training,
                       const Job& job, const KnownFeatures* known = nullptr,
                       ValidationLevel validationLevel = ValidationLevel::Calibration);

/// Takes the features of the items with these indices, which ascend from batch to batch.
using BatchSink = std::function<void(std::span<const std::size_t> indices, std::span<const FeatureVector>, const Job&)>;

/// Makes the features of items 0 … `count` − 1 on the worker pool, and hands them to `sink` a bounded batch at a time.
/// An item without features is left out.
void inBatches(std::size_t count, const std::function<std::optional<FeatureVector>(std::size_t)>& describe,
               const BatchSink& sink, const Job& job);

/// A sink that classifies projected features, and hands each decision to `take`, in order.
BatchSink deciding(const Classifier& classifier, std::function<void(std::size_t index, Decision)> take);

/// The decisions on the projected features `project(0)` … `project(count - 1)`.
std::vector<Decision> decideAll(const Classifier& classifier, std::size_t count,
                                const std::function<FeatureVector(std::size_t)>& project, const Job& job);

/// Checks the experiment's methods, and that each shared value belongs to some method.
std::vector<ResolvedMethod> resolveAll(const Experiment& experiment, MediaKind kind);

/// Throws unless the samples are of at least two classes, or have at least two values.
void requireTwoClasses(const Corpus& corpus, const std::vector<int>& samples);

}  // namespace lbpw
