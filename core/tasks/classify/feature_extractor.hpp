#pragma once

#include "core/tasks/classify/model.hpp"
#include "core/tasks/input_spec.hpp"

namespace lbpw {

class Descriptor;

/// A method's features without a classifier, for a learner of your own. They are the vectors that a model of the same
/// experiment would hand over. It never changes; copies are cheap and any thread may use them.
class FeatureExtractor {
 public:
  /// Learns what the experiment's one method learns, and any PCA that its classifier settings ask for.
  /// A method that learns nothing needs no labels.
  static FeatureExtractor train(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

  const Experiment& experiment() const;
  LearnedSummary learned() const;
  const InputSpec& input() const;
  const Descriptor& descriptor() const;
  std::size_t dimension() const;
  /// In order, each block of the descriptor that is kept, and how many features it gives.
  std::vector<std::pair<std::size_t, std::size_t>> blocks() const;
  /// Hands over the features of the usable samples, in order, and tells of the others.
  InputReport features(const Dataset& dataset, const std::function<void(const Sample&, const FeatureVector&)>& sink,
                       const Job& job = {}) const;

  /// Holds binary values, so it needs a binary encoding such as CBOR.
  nlohmann::json save() const;
  static FeatureExtractor restore(const nlohmann::json& saved);

 private:
  struct State;
  explicit FeatureExtractor(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace lbpw
