#include "core/tasks/classify/model.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/learners/training_rows.hpp"
#include "core/tasks/any_model.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw {
namespace {

int medianSampleOf(const TrainingSet& training) {
  std::vector<int> samples = indicesBelow(training.size());
  const auto median = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, median, {}, [&](int sample) {
    const Shape shape = training.shape(sample);
    return std::pair(std::int64_t{shape.width} * shape.height * shape.frames, sample);
  });
  return *median;
}

/// Features that ignore the exposure can make something of a blank frame's noise, so its faintness must give it away.
bool isFarFainter(const Imaging& imaging, const std::vector<LabelledImaging>& training) {
  const auto deviation = [](const Imaging& one) { return one.brightness + one.contrast; };
  return std::ranges::all_of(training, [&](const LabelledImaging& sample) {
    return deviation(imaging) < deviation(sample.imaging) - std::log(3.0F);
  });
}

}  // namespace

std::vector<LabelledImaging> imagingOfTraining(const TrainingSet& training, int most, const Job& job) {
  const std::vector<int> samples = training.balancedSubset(most);
  std::vector<LabelledImaging> measured(samples.size());
  parallelFor(samples.size(), job, [&](std::size_t index) {
    measured[index] = {imagingOf(training.media(samples[index], job)), training.label(samples[index])};
  });
  return measured;
}

std::vector<NearSample> nearSamplesOf(const Decision& decision, const Dataset& training) {
  return mapped(decision.nearest, [&](const std::pair<int, float>& near) {
    return NearSample{training.samples[near.first].path, training.samples[near.first].label, near.second,
                      training.samples[near.first].value};
  });
}

Prediction Model::State::predictionFrom(Decision decision, const Imaging& measured) const {
  const int label = decision.label;
  if (decision.familiar && isFarFainter(measured, imaging)) decision.familiar = false;
  return {.label = label,
          .confidence = decision.estimate ? 1 : decision.scores[label],
          .scores = std::move(decision.scores),
          .nearest = nearSamplesOf(decision, trainingData),
          .familiar = decision.familiar,
          .imaging = measured,
          .estimate = decision.estimate.value_or(Estimate())};
}

Model Model::train(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  TrainingPlan plan = planTraining(experiment, corpus);
  auto state = std::make_shared<State>(State{plan.experiment, std::move(plan.dataset), plan.input});
  state->pipeline =
      trainPipeline(plan.method, experiment.classifier, plan.training,
                    job.part(0, 0.97, "Training " + plan.method.method->title), nullptr, ValidationLevel::Model);
  state->imaging = imagingOfTraining(plan.training, kMostImagingSamples, job.part(0.97, 1));

  const int median = medianSampleOf(plan.training);
  const Preprocessing& preprocessing = plan.input.preprocessing;
  const Shape shape = state->medianShape = plan.training.shape(median);
  const Shape inFile = preprocessing.shortestSide || preprocessing.size
                           ? openMedia(state->trainingData.samples[median].source(), {}, false, {}, job.quiet()).shape()
                           : shape;
  state->medianFileSize = {inFile.width, inFile.height};
  state->hashes = mapped(indicesBelow(plan.training.size()), [&](int sample) { return plan.training.hash(sample); });
  if (const std::vector<int>& landmarks = state->pipeline.landmarks; !landmarks.empty()) {
    state->trainingData.samples = valuesAt(state->trainingData.samples, landmarks);
    state->hashes = valuesAt(state->hashes, landmarks);
  }
  for (Sample& sample : state->trainingData.samples) sample.pixels.reset();
  return Model(std::move(state));
}

Model Model::train(const Experiment& experiment, const std::vector<cv::Mat>& images,
                   const std::vector<std::string>& labels, const Job& job) {
  if (images.size() != labels.size())
    throw Error("There are {} but {}.", countOf(images.size(), "image"), countOf(labels.size(), "label"));
  Dataset dataset{.classes = labels};
  std::ranges::sort(dataset.classes, naturalLess);
  dataset.classes.erase(std::unique(dataset.classes.begin(), dataset.classes.end()), dataset.classes.end());
  for (const std::string& label : labels)
    dataset.samples.push_back({.label = int(std::ranges::find(dataset.classes, label) - dataset.classes.begin())});
  auto arrays = mapped(images, [](const cv::Mat& image) { return PixelArray{{image}}; });
  const LoadOptions options{experiment.preprocessing, resolveAll(experiment, MediaKind::Image).front().needs.colour};
  return train(experiment, Corpus::fromArrays(std::move(dataset), std::move(arrays), options, job.part(0, 0.1)),
               job.part(0.1, 1));
}

const Experiment& Model::experiment() const { return state_->experiment; }
const Dataset& Model::trainingData() const { return state_->trainingData; }
const std::vector<int>& Model::classSizes() const { return state_->pipeline.classifier.classSizes; }
std::size_t Model::sampleCount() const { return std::size_t(totalOf(classSizes())); }
const InputSpec& Model::input() const { return state_->input; }
const Validation& Model::validation() const { return state_->pipeline.validation; }
std::size_t Model::dimension() const { return state_->pipeline.dimension(); }

LearnedSummary Model::learned() const {
  LearnedSummary summary = state_->pipeline.descriptor->learned();
  if (summary.grid) summary.grid->space.neighbourhood.voxels = state_->input.grid;
  // The bank was chosen on part of the samples, and a model has one validation accuracy.
  if (summary.bank)
    summary.bank->validationAccuracy = validation().accuracy().value_or(summary.bank->validationAccuracy);
  return summary;
}

Model Model::withPixelRange(const PixelRange& range) const {
  return std::get<Model>(lbpw::withPixelRange(*this, range));
}

Model Model::withInput(const InputSpec& input) const {
  validate(input.preprocessing);
  auto state = std::make_shared<State>(*state_);
  state->input = input;
  state->experiment.preprocessing = input.preprocessing;
  return Model(std::move(state));
}

Predictions Model::predict(const Dataset& dataset, const Job& job) const {
  const Pipeline& pipeline = state_->pipeline;
  std::vector<Imaging> measured(dataset.samples.size());
  const auto describe = [&](std::size_t index, const Media& media) {
    ImagingMeter meter(media);
    FeatureVector features = pipeline.project(meter.media(), job);
    measured[index] = meter.imaging();
    return features;
  };
  std::vector<Prediction> predictions;
  const auto take = [&](std::size_t index, Decision decision) {
    predictions.push_back(state_->predictionFrom(std::move(decision), measured[index]));
    predictions.back().path = dataset.samples[index].path;
  };
  InputReport report = describeInBatches(state_->input, dataset, describe, deciding(pipeline.classifier, take),
                                         job.part(0, 1, "Classifying"));
  return {std::move(predictions), std::move(report.skipped), std::move(report.warnings)};
}

Prediction Model::predict(const SampleSource& source, const Job& job) const {
  Predictions found =
      predict(Dataset{.samples = {{.path = source.path, .pixels = source.pixels, .region = source.region}}}, job);
  if (found.predictions.empty())
    throw Error((source.path.empty() ? "" : source.path.string() + ": ") + found.skipped.front().reason);
  return std::move(found.predictions.front());
}

Prediction Model::predict(const cv::Mat& image, const Job& job) const {
  return predict(SampleSource(PixelArray{{image}}), job);
}

std::vector<SkippedFile> Model::features(const Dataset& dataset,
                                         const std::function<void(const Sample&, const FeatureVector&)>& sink,
                                         const Job& job) const {
  const auto describe = [&](std::size_t /*index*/, const Media& media) { return state_->pipeline.project(media, job); };
  return describeInBatches(state_->input, dataset, describe, oneByOne(dataset, sink),
                           job.part(0, 1, "Computing features"))
      .skipped;
}

nlohmann::json Model::save() const {
  const State& state = *state_;
  nlohmann::json saved{{"experiment", state.experiment},
                       {"training_data", state.trainingData},
                       {"typical_shape", {state.medianShape.width, state.medianShape.height, state.medianShape.frames}},
                       {"typical_file_size", {state.medianFileSize.width, state.medianFileSize.height}},
                       {"imaging", packArray(state.imaging)},
                       {"hashes", packArray(state.hashes)}};
  saveInputSpec(state.input, saved);
  saved["descriptor"] = state.pipeline.descriptor->save();
  saved["classifier"] = state.pipeline.save();
  return saved;
}

Model Model::restore(const nlohmann::json& saved) {
  auto state = std::make_shared<State>(State{saved.at("experiment"), saved.at("training_data")});
  const TaskKind task = state->experiment.taskKind();
  requireConsistent(!labelsPixels(task) && state->trainingData.task == task);
  state->input = restoreInputSpec(saved, state->experiment);
  const auto shape = saved.at("typical_shape").get<std::array<int, 3>>();
  const auto fileSize = saved.at("typical_file_size").get<std::array<int, 2>>();
  requireConsistent(std::ranges::min(shape) > 0 && std::ranges::min(fileSize) > 0);
  state->medianShape = {shape[0], shape[1], shape[2]};
  state->medianFileSize = {fileSize[0], fileSize[1]};
  const int classCount = int(state->trainingData.classes.size());
  if (saved.contains("imaging")) state->imaging = unpackArray<LabelledImaging>(saved.at("imaging"));
  for (const auto& [one, label] : state->imaging)
    requireFinite(std::array{one.brightness, one.contrast, one.detail, one.red, one.blue});
  requireConsistent(areIndices(mapped(state->imaging, &LabelledImaging::label), classCount));

  Pipeline& pipeline = state->pipeline;
  const ResolvedMethod method = resolve(state->experiment.methods.front(), {}, state->input.kind);
  pipeline.white = state->input.white;
  pipeline.descriptor = method.method->restore(method.arguments, saved.at("descriptor"));
  pipeline.restore(saved.at("classifier"), state->experiment.classifier, state->trainingData);
  if (saved.contains("hashes")) state->hashes = unpackArray<std::uint64_t>(saved.at("hashes"));
  requireConsistent(state->hashes.size() == pipeline.classifier.rows->folds.size());
  return Model(std::move(state));
}

}  // namespace lbpw
