#pragma once

#include "core/features/learned_summary.hpp"
#include "core/learners/features.hpp"
#include "core/learners/validation.hpp"
#include "core/tasks/experiment.hpp"
#include "core/tasks/input_spec.hpp"
#include "core/tasks/prediction.hpp"

namespace lbpw {

/// Everything from preprocessing to classifier. It never changes; copies are cheap and any thread may use them.
/// Files and arrays are prepared alike, as the training samples were, so the same pixels get the same answer.
class Model {
 public:
  static constexpr TaskKind kTask = TaskKind::Classify;

  /// Trains the experiment's one method on the corpus's learnable samples. `corpus` comes from `corpusFor`, or from
  /// `Corpus::fromArrays`.
  static Model train(const Experiment& experiment, const Corpus& corpus, const Job& job = {});
  /// The same from images in memory, of any depth and with colour as BGR, and the name of each one's class.
  static Model train(const Experiment& experiment, const std::vector<cv::Mat>& images,
                     const std::vector<std::string>& labels, const Job& job = {});

  /// This model having also learned from the corpus's learnable samples, whose classes are matched by name and may be
  /// new. It needs none of the earlier files, and keeps its structures. `corpus` is prepared as its own samples were.
  Model withSamples(const Corpus& corpus, const Job& job = {}) const;

  const Experiment& experiment() const;  ///< Its one method has a value for every parameter.
  const Dataset& trainingData() const;   ///< Classes, the samples that it keeps, and the files skipped.
  /// How many samples it learned from. Of a large set it keeps only some, its landmarks.
  const std::vector<int>& classSizes() const;
  std::size_t sampleCount() const;
  MediaKind kind() const { return input().kind; }
  const InputSpec& input() const;
  LearnedSummary learned() const;
  /// Its answers on held-out training samples, by which its probabilities were calibrated. Without any they are not.
  const Validation& validation() const;
  /// The same model for samples whose black and white lie at these stored values.
  Model withPixelRange(const PixelRange& range) const;
  Model withInput(const InputSpec& input) const;

  /// Streams the samples of `dataset` (see `listFiles`); the unusable ones are skipped with their reason.
  Predictions predict(const Dataset& dataset, const Job& job = {}) const;
  /// One file or array; throws if it cannot be used.
  Prediction predict(const SampleSource& source, const Job& job = {}) const;
  Prediction predict(const cv::Mat& image, const Job& job = {}) const;

  /// The length of the vectors that the classifier sees.
  std::size_t dimension() const;
  /// Hands over those vectors for the usable samples, in order, and returns the files skipped.
  std::vector<SkippedFile> features(const Dataset& dataset,
                                    const std::function<void(const Sample&, const FeatureVector&)>& sink,
                                    const Job& job = {}) const;

  /// Holds binary values, so it needs a binary encoding such as CBOR.
  nlohmann::json save() const;
  static Model restore(const nlohmann::json& saved);

  struct State;
  const State& state() const { return *state_; }
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace lbpw
