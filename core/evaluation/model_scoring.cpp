#include "core/evaluation/model_scoring.hpp"

#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/name_matching.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// The pixel labels of `dataset`, which are indices into `from`, as indices into its classes.
void renumberPixels(const std::vector<std::string>& from, Dataset& dataset) {
  cv::Mat table(1, 256, CV_8U, cv::Scalar(kUnlabelled));
  for (int label = 0; const std::string& name : from)
    table.data[label++] = std::uint8_t(std::ranges::find(dataset.classes, name) - dataset.classes.begin());
  for (Sample& sample : dataset.samples) {
    if (!sample.pixelLabels) continue;
    sample.pixelLabels = changedLabels(*sample.pixelLabels, [table](const cv::Mat& labels) {
      cv::Mat renumbered;
      cv::LUT(labels, table, renumbered);
      return renumbered;
    });
  }
}

/// `given` with the model's classes first.
Dataset withClassesOf(const AnyModel& model, const Dataset& given) {
  if (std::holds_alternative<Inspector>(model)) return given;
  if (const auto* regressor = std::get_if<Regressor>(&model)) {
    Dataset dataset = given;
    if (given.classes.front() != regressor->target()) {
      dataset.warnings.push_back(
          fmt::format("The model predicts '{}', and is tested on '{}'.", regressor->target(), given.classes.front()));
    }
    return dataset;
  }
  const auto* segmenter = std::get_if<Segmenter>(&model);
  const std::vector<std::string> known =
      segmenter ? segmenter->legend().names() : std::get<Model>(model).trainingData().classes;
  Dataset dataset = given;
  if (segmenter) {
    dataset.classes = withClassesFirst(known, {given.classes}).classes;
    renumberPixels(given.classes, dataset);
  } else {
    dataset = withClassesFirst(known, given);
  }
  const std::vector<std::string> unknown(dataset.classes.begin() + std::ssize(known), dataset.classes.end());
  if (unknown.size() == given.classes.size()) {
    throw Error("The model knows {}, and the dataset has {}. Classes are matched by name; a label map can rename them.",
                someNames(known), someNames(unknown));
  }
  if (!unknown.empty()) {
    dataset.warnings.push_back(
        fmt::format("The model does not know {}, whose samples all count as errors.", someNames(unknown)));
  }
  return dataset;
}

/// The labelled samples of the test side, if there is one, that suit the model. `dataset` is told of the others.
std::vector<int> samplesToScore(const InputSpec& input, const Corpus& corpus, Dataset& dataset) {
  std::vector<int> samples;
  const Role tested = dataset.bringsSplit() ? Role::Test : Role::Unassigned;
  for (int index = 0; index < corpus.size(); ++index) {
    const Sample& sample = dataset.samples[index];
    if (sample.role != tested || (sample.label < 0 && !sample.pixelLabels)) continue;
    try {
      input.requireSuitable(corpus.shape(index));
      input.requireBands(corpus.bandCount(index));
      samples.push_back(index);
    } catch (const Error& cause) {
      dataset.skipped.push_back({sample.path, cause.what()});
    }
  }
  if (samples.empty()) {
    throw Error("The model can use no sample of {}.{}", corpus.source().path.string(), skippedNote(dataset.skipped));
  }
  return samples;
}

/// Takes out the samples that the model was trained on, and their duplicates.
void dropTrainedOn(const AnyModel& model, const Corpus& corpus, TrialResult& trial) {
  std::set<std::uint64_t> keys;
  for (const Outcome& outcome : trial.outcomes) {
    if (outcome.trainedOn) keys.insert(corpus.duplicateKey(outcome.sample));
  }
  const std::size_t seen = std::erase_if(
      trial.outcomes, [&](const Outcome& outcome) { return keys.contains(corpus.duplicateKey(outcome.sample)); });
  const std::string data = corpus.source().path.string();
  if (trial.outcomes.empty())
    throw Error("The model was trained on every sample of {}, so they cannot test it. Give it new samples.", data);
  // For each landmark that it recognises, a model of a large set fails to recognise so many other training samples.
  const Model* classifier = sampleModelOf(model);
  const double unrecognised =
      classifier ? double(classifier->sampleCount()) / double(classifier->trainingData().samples.size()) - 1 : 0;
  if (double(seen) * unrecognised > 0.01 * double(trial.outcomes.size())) {
    throw Error(
        "The model was trained on samples of {}, and keeps too few of them to tell which. Give it new samples alone.",
        data);
  }
  if (seen > 0)
    trial.warnings.push_back(fmt::format("Not tested, as the model was trained on them: {}.", countOf(seen, "sample")));
}

}  // namespace

ExperimentResult scoreModel(const AnyModel& model, const std::string& name, const DataSource& data, const Job& job,
                            std::size_t pixelBudget) {
  const InputSpec& input = inputOf(model);
  const Corpus loaded = Corpus::load(sourceFor(model, data),
                                     {.preprocessing = input.preprocessing,
                                      .keepColour = input.needs.colour,
                                      .pixelBudget = pixelBudget,
                                      .task = taskKindOf(model)},
                                     job.part(0, 0.3));
  ExperimentResult result{.experiment = experimentOf(model),
                          .protocol = {.kind = Protocol::Kind::Given},
                          .dataset = withClassesOf(model, loaded.dataset()),
                          .units = independentUnits(loaded)};
  result.experiment.data = data;
  result.experiment.preset.clear();
  const Corpus corpus = loaded.withTargets(result.dataset);
  TrialResult trial =
      taskOf(result.experiment).test(model, corpus, samplesToScore(input, corpus, result.dataset), job.part(0.3, 1));
  dropTrainedOn(model, corpus, trial);

  result.splits = {{.test = mapped(trial.outcomes, &Outcome::sample)}};
  result.methods.push_back({.name = name, .title = name, .trials = {std::move(trial)}, .outside = true});
  takeWarnings(result.methods.back(), result.dataset);
  summarise(result);
  return result;
}

}  // namespace lbpw
