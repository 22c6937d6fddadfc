#include "core/evaluation/model_scoring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/name_matching.hpp"

namespace lbpw {
namespace {

Dataset withClassesOf(const Model& model, const Dataset& given) {
  const std::vector<std::string>& known = model.trainingData().classes;
  Dataset dataset = withClassesFirst(known, given);
  const std::vector<std::string> unknown(dataset.classes.begin() + std::ssize(known), dataset.classes.end());
  if (unknown.size() == given.classes.size()) {
    throw Error(fmt::format(
        "The model knows {}, and the dataset has {}. Classes are matched by name; a label map can rename them.",
        someNames(known), someNames(unknown)));
  }
  if (!unknown.empty()) {
    dataset.warnings.push_back(
        fmt::format("The model does not know {}, whose samples all count as errors.", someNames(unknown)));
  }
  return dataset;
}

/// A model keeps its training samples' features, so it knows one of them wherever its file now lies.
bool wasTrainedOn(const Prediction& prediction) {
  constexpr double kRounding = 0.02;
  return !prediction.nearest.empty() &&
         prediction.nearest.front().distance < kRounding * prediction.nearest.back().distance;
}

}  // namespace

ExperimentResult scoreModel(const Model& model, const std::string& name, const DataSource& data, const Job& job) {
  const Corpus corpus = Corpus::load(
      data, {.preprocessing = {.bands = model.experiment().preprocessing.bands}, .pixelBudget = 0}, job.part(0, 0.3));
  ExperimentResult result{.experiment = model.experiment(),
                          .protocol = {.kind = Protocol::Kind::Given},
                          .dataset = withClassesOf(model, corpus.dataset()),
                          .units = independentUnits(corpus)};
  result.experiment.data = data;
  result.experiment.preset.clear();
  Dataset& dataset = result.dataset;

  std::vector<int> offered;
  Dataset files;
  const Role tested = dataset.bringsSplit() ? Role::Test : Role::Unassigned;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    if (dataset.samples[sample].role != tested) continue;
    offered.push_back(sample);
    files.samples.push_back(dataset.samples[sample]);
  }
  const Predictions predicted = model.predict(files, job.part(0.3, 1));
  dataset.skipped.insert(dataset.skipped.end(), predicted.skipped.begin(), predicted.skipped.end());

  TrialResult trial{.trainingSamples = int(model.sampleCount()), .learned = model.learned()};
  std::set<std::uint64_t> trainedOn;
  auto prediction = predicted.predictions.begin();
  for (const int sample : offered) {
    if (prediction == predicted.predictions.end() || prediction->path != dataset.samples[sample].path) continue;
    if (wasTrainedOn(*prediction)) trainedOn.insert(corpus.duplicateKey(sample));
    std::vector<float> scores(prediction->scores.begin(), prediction->scores.end());
    scores.resize(dataset.classes.size());
    const int rank = rankAmong(scores, prediction->label, dataset.samples[sample].label, int(scores.size()));
    trial.outcomes.push_back({sample, prediction++->label, rank, std::move(scores)});
  }
  const std::size_t seen = std::erase_if(
      trial.outcomes, [&](const Outcome& outcome) { return trainedOn.contains(corpus.duplicateKey(outcome.sample)); });
  if (trial.outcomes.empty()) {
    throw Error(
        seen > 0
            ? fmt::format("The model was trained on every sample of {}, so they cannot test it. Give it new samples.",
                          data.path.string())
            : fmt::format("The model can use no sample of {}.{}", data.path.string(), skippedNote(dataset.skipped)));
  }
  // For each landmark that it recognises, a model of a large set fails to recognise so many other training samples.
  const double unrecognised = double(model.sampleCount()) / double(model.trainingData().samples.size()) - 1;
  if (double(seen) * unrecognised > 0.01 * double(trial.outcomes.size())) {
    throw Error(fmt::format(
        "The model was trained on samples of {}, and keeps too few of them to tell which. Give it new samples alone.",
        data.path.string()));
  }
  if (seen > 0)
    dataset.warnings.push_back(
        fmt::format("Not tested, as the model was trained on them: {}.", countOf(seen, "sample")));

  std::vector<int>& test = result.splits.emplace_back().test;
  test.resize(trial.outcomes.size());
  std::ranges::transform(trial.outcomes, test.begin(), &Outcome::sample);
  result.methods.push_back({.name = name, .title = name, .trials = {std::move(trial)}, .outside = true});
  summarise(result);
  return result;
}

}  // namespace lbpw
