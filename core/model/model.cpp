#include "core/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/io/decode.hpp"
#include "core/model/model_state.hpp"
#include "core/model/settings_json.hpp"

namespace lbpw {
namespace {

Prediction predictionFrom(Decision decision, const Dataset& training) {
  const int label = decision.ranking.front();
  Prediction prediction{{}, label, decision.scores[label], std::move(decision.scores)};
  for (const auto& [index, distance] : decision.nearest) {
    prediction.nearest.push_back({training.samples[index].path, training.samples[index].label, distance});
  }
  return prediction;
}

/// Hands over the projected features of the usable samples, a bounded batch at a time.
std::vector<SkippedFile> streamFeatures(
    const Model& model, const Dataset& dataset, const Job& job,
    const std::function<void(std::span<const Sample>, std::span<const FeatureVector>)>& sink) {
  constexpr std::size_t kBatch = 448;
  std::vector<SkippedFile> skipped = dataset.skipped;
  const std::size_t count = dataset.samples.size();
  for (std::size_t first = 0; first < count; first += kBatch) {
    const auto batch = std::span(dataset.samples).subspan(first, std::min(kBatch, count - first));
    std::vector<FeatureVector> features(batch.size());
    std::vector<std::optional<std::string>> failures(batch.size());
    parallelFor(batch.size(), job.part(double(first) / double(count), double(first + batch.size()) / double(count)),
                [&](std::size_t index) {
                  try {
                    features[index] = model.state().pipeline.project(model.open(batch[index].path, job.quiet()), job);
                  } catch (const Error& error) {
                    failures[index] = error.what();
                  }
                });
    std::vector<Sample> usable;
    for (std::size_t index = 0; index < batch.size(); ++index) {
      if (failures[index]) {
        skipped.push_back({batch[index].path, *failures[index]});
      } else {
        std::swap(features[usable.size()], features[index]);
        usable.push_back(batch[index]);
      }
    }
    sink(usable, std::span(features).first(usable.size()));
  }
  return skipped;
}

}  // namespace

Model Model::train(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  if (experiment.methods.size() > 1)
    throw Error(fmt::format("A model has one method, not {}.", experiment.methods.size()));
  const ResolvedMethod method = resolveAll(experiment, corpus.kind()).front();
  const Corpus usable = corpus.atLeast(method.needs.leastShape);
  std::vector<int> samples = usable.learnableSamples();
  requireTwoClasses(usable, samples);

  auto state = std::make_shared<State>(State{experiment, usable.dataset(), corpus.kind(), method.needs});
  // Every value is spelt out, so that the model means the same if a default changes.
  state->experiment.methods = {{method.method->name, method.arguments.values()}};
  state->trainingData.samples.clear();
  for (const int sample : samples) state->trainingData.samples.push_back(usable.dataset().samples[sample]);
  state->pipeline = trainPipeline(method, experiment.classifier, TrainingSet(usable, samples, experiment.seed),
                                  job.part(0, 1, "Training " + method.method->title));

  const auto median = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, median, {}, [&](int sample) {
    return std::pair(std::int64_t{usable.shape(sample).width} * usable.shape(sample).height, sample);
  });
  state->typicalShape = usable.shape(*median);
  const bool resized = experiment.preprocessing.shortestSide || experiment.preprocessing.size;
  const Shape inFile = resized ? openMedia(usable.dataset().samples[*median].path, {}, false, {}, job.quiet()).shape()
                               : state->typicalShape;
  state->typicalFileSize = {inFile.width, inFile.height};
  return Model(std::move(state));
}

const Experiment& Model::experiment() const { return state_->experiment; }
const Dataset& Model::trainingData() const { return state_->trainingData; }
MediaKind Model::kind() const { return state_->kind; }
Shape Model::typicalShape() const { return state_->typicalShape; }
Shape Model::leastShape() const { return state_->needs.leastShape; }
LearnedSummary Model::learned() const { return state_->pipeline.descriptor->learned(); }
bool Model::hasEvidenceMaps() const { return true; }
std::size_t Model::dimension() const { return state_->pipeline.classifier.dimension(); }

void requireSuitable(const Model& model, const Shape& shape) {
  if ((shape.frames > 1) != (model.kind() == MediaKind::Clip)) {
    throw Error(shape.frames > 1 ? "it is a clip, and the model classifies images"
                                 : "it is an image, and the model classifies clips");
  }
  const Shape least = model.leastShape();
  if (shape.width < least.width || shape.height < least.height) {
    throw Error(fmt::format("it is too small: {}×{} pixels, and the model needs {}×{}", shape.width, shape.height,
                            least.width, least.height));
  }
  if (shape.frames < least.frames) {
    throw Error(fmt::format("it is too short: {} frames, and the model needs {}", shape.frames, least.frames));
  }
}

Media Model::open(const std::filesystem::path& path, const Job& job) const {
  Media media = openMedia(path, experiment().preprocessing, state_->needs.colour, state_->pipeline.white, job);
  requireSuitable(*this, media.shape());
  return media;
}

Predictions Model::predict(const Dataset& files, const Job& job) const {
  Predictions result;
  result.skipped = streamFeatures(*this, files, job.part(0, 1, "Classifying"), [&](auto samples, auto features) {
    std::vector<Decision> decisions = state_->pipeline.classifier.decide(features, job.quiet());
    for (std::size_t index = 0; index < samples.size(); ++index) {
      result.predictions.push_back(predictionFrom(std::move(decisions[index]), trainingData()));
      result.predictions.back().path = samples[index].path;
    }
  });
  return result;
}

std::vector<Prediction> Model::predict(std::size_t count, const std::function<Media(std::size_t)>& media,
                                       const Job& job) const {
  const Pipeline& pipeline = state_->pipeline;
  std::vector<Prediction> predictions;
  for (Decision& decision : decideAll(
           pipeline.classifier, count, [&](std::size_t index) { return pipeline.project(media(index), job); }, job)) {
    predictions.push_back(predictionFrom(std::move(decision), trainingData()));
  }
  return predictions;
}

std::vector<SkippedFile> Model::features(const Dataset& dataset,
                                         const std::function<void(const Sample&, const FeatureVector&)>& sink,
                                         const Job& job) const {
  return streamFeatures(*this, dataset, job.part(0, 1, "Computing features"), [&](auto samples, auto features) {
    for (std::size_t index = 0; index < samples.size(); ++index) sink(samples[index], features[index]);
  });
}

nlohmann::json Model::save() const {
  const State& state = *state_;
  const WhiteLevel& white = state.pipeline.white;
  nlohmann::json saved{
      {"experiment", state.experiment},
      {"training_data", state.trainingData},
      {"kind", state.kind == MediaKind::Clip ? "clip" : "image"},
      {"typical_shape", {state.typicalShape.width, state.typicalShape.height, state.typicalShape.frames}},
      {"typical_file_size", {state.typicalFileSize.width, state.typicalFileSize.height}},
      {"white", {white.integerWhite, white.floatBlack, white.floatWhite}}};
  saved["descriptor"] = state.pipeline.descriptor->save();
  saved["classifier"] = state.pipeline.classifier.save();
  return saved;
}

Model Model::restore(const nlohmann::json& saved) {
  auto state = std::make_shared<State>(State{saved.at("experiment"), saved.at("training_data"),
                                             saved.at("kind") == "clip" ? MediaKind::Clip : MediaKind::Image});
  requireConsistent(state->experiment.methods.size() == 1);
  validate(state->experiment.preprocessing);
  const ResolvedMethod method = resolve(state->experiment.methods.front(), {}, state->kind);
  state->needs = method.needs;
  const auto shape = saved.at("typical_shape").get<std::array<int, 3>>();
  const auto fileSize = saved.at("typical_file_size").get<std::array<int, 2>>();
  const auto white = saved.at("white").get<std::array<double, 3>>();
  requireConsistent(std::ranges::min(shape) > 0 && std::ranges::min(fileSize) > 0);
  state->typicalShape = {shape[0], shape[1], shape[2]};
  state->typicalFileSize = {fileSize[0], fileSize[1]};

  Pipeline& pipeline = state->pipeline;
  pipeline.white = {white[0], white[1], white[2]};
  pipeline.descriptor = method.method->restore(method.arguments, saved.at("descriptor"));
  std::vector<int> labels(state->trainingData.samples.size());
  std::ranges::transform(state->trainingData.samples, labels.begin(), &Sample::label);
  pipeline.classifier = Classifier::restore(saved.at("classifier"), pipeline.descriptor->blocks(),
                                            pipeline.descriptor->classifier().value_or(state->experiment.classifier),
                                            std::move(labels), int(state->trainingData.classes.size()));
  return Model(std::move(state));
}

}  // namespace lbpw
