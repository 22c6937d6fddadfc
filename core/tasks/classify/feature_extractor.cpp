#include "core/tasks/classify/feature_extractor.hpp"

#include <nlohmann/json.hpp>

#include "core/learners/projection.hpp"
#include "core/tasks/classify/training_plan.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw {

struct FeatureExtractor::State {
  Experiment experiment;
  InputSpec input;
  DescriptorPtr descriptor;
  Projection projection;

  ClassifierSettings settings() const { return descriptor->classifier().value_or(experiment.classifier); }
};

FeatureExtractor FeatureExtractor::train(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  const TrainingPlan plan = planTraining(experiment, corpus, Samples::ForFeatures);
  Fitted fitted = fitDescriptor(plan.method, plan.training, job.part(0, 0.6));
  auto state = std::make_shared<State>(State{plan.experiment, plan.input, fitted.descriptor});
  const std::vector<FeatureBlock> blocks = fitted.descriptor->blocks();
  if (Projection::learns(blocks, state->settings())) describeRest(fitted, plan.training, job.part(0.6, 0.9));
  state->projection = Projection(blocks, state->settings(), fitted.trainingFeatures, job.part(0.9, 1));
  return FeatureExtractor(std::move(state));
}

const Experiment& FeatureExtractor::experiment() const { return state_->experiment; }
LearnedSummary FeatureExtractor::learned() const { return state_->descriptor->learned(); }
const InputSpec& FeatureExtractor::input() const { return state_->input; }
const Descriptor& FeatureExtractor::descriptor() const { return *state_->descriptor; }
std::size_t FeatureExtractor::dimension() const { return state_->projection.dimension(); }
std::vector<std::pair<std::size_t, std::size_t>> FeatureExtractor::blocks() const {
  return state_->projection.outputBlocks();
}

InputReport FeatureExtractor::features(const Dataset& dataset,
                                       const std::function<void(const Sample&, const FeatureVector&)>& sink,
                                       const Job& job) const {
  const auto describe = [&](std::size_t /*index*/, const Media& media) {
    return state_->projection.apply(state_->descriptor->describe(media, job));
  };
  return describeInBatches(state_->input, dataset, describe, oneByOne(dataset, sink), job);
}

nlohmann::json FeatureExtractor::save() const {
  nlohmann::json saved{{"experiment", state_->experiment},
                       {"descriptor", state_->descriptor->save()},
                       {"projection", state_->projection.save()}};
  saveInputSpec(state_->input, saved);
  return saved;
}

FeatureExtractor FeatureExtractor::restore(const nlohmann::json& saved) {
  auto state = std::make_shared<State>(State{saved.at("experiment")});
  state->input = restoreInputSpec(saved, state->experiment);
  const ResolvedMethod method = resolve(state->experiment.methods.front(), {}, state->input.kind);
  state->descriptor = method.method->restore(method.arguments, saved.at("descriptor"));
  state->projection = Projection::restore(state->descriptor->blocks(), state->settings(), saved.at("projection"));
  return FeatureExtractor(std::move(state));
}

}  // namespace lbpw
