#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "core/classify/features.hpp"
#include "core/descriptor/learned_summary.hpp"
#include "core/model/experiment.hpp"

namespace lbpw {

struct NearSample {
  std::filesystem::path path;  ///< Where it was at training; it may be gone.
  int label = 0;
  double distance = 0;
};

struct Prediction {
  std::filesystem::path path;
  int label = 0;
  double confidence = 0;            ///< The label's share of `scores`.
  std::vector<double> scores;       ///< Per class, summing to 1.
  std::vector<NearSample> nearest;  ///< The five nearest training samples, nearest first.
};

struct Predictions {
  std::vector<Prediction> predictions;
  std::vector<SkippedFile> skipped;
};

/// Everything from preprocessing to classifier. It never changes; copies are cheap and any thread may use them.
class Model {
 public:
  /// Trains the experiment's one method on the corpus's learnable samples. `corpus` comes from `corpusFor`.
  static Model train(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

  const Experiment& experiment() const;  ///< Its one method has a value for every parameter.
  const Dataset& trainingData() const;   ///< Classes, the samples trained on, and the files skipped.
  MediaKind kind() const;
  Shape typicalShape() const;  ///< The median training sample, after preprocessing.
  Shape leastShape() const;
  LearnedSummary learned() const;
  bool hasEvidenceMaps() const;

  /// Decodes a file as this model needs it; throws for one of the wrong kind or too small.
  Media open(const std::filesystem::path& path, const Job& job = {}) const;
  /// Streams the samples of `files` (see `listFiles`); the unusable ones are skipped with their reason.
  Predictions predict(const Dataset& files, const Job& job = {}) const;
  /// Classifies `media(0)` … `media(count - 1)`, which are made on worker threads.
  std::vector<Prediction> predict(std::size_t count, const std::function<Media(std::size_t)>& media,
                                  const Job& job = {}) const;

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

 private:
  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace lbpw
