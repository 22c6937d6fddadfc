#include <pybind11/stl.h>

#include <algorithm>

#include "app/lbpw/output/result_output.hpp"
#include "app/python/conversions.hpp"
#include "core/analysis/maps.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/check.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/image/feature_maps.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/tasks/classify/feature_extractor.hpp"
#include "core/tasks/classify/landmark_training.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw::python {
namespace {

using Names = std::vector<std::string>;

/// Classes are in the order in which a folder of them would be listed.
Dataset labelledSamplesOf(const py::list& sources, const Names& labels, const Names& groups) {
  Dataset dataset = samplesOf(sources);
  Names& classes = dataset.classes = labels;
  std::ranges::sort(classes, naturalLess);
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  for (std::size_t index = 0; index < dataset.samples.size(); ++index) {
    dataset.samples[index].label = int(std::ranges::find(classes, labels.at(index)) - classes.begin());
    if (!groups.empty()) dataset.samples[index].group = groups.at(index);
  }
  return dataset;
}

/// The command line's defaults for this kind of sample, with the caller's `settings` in their place.
Experiment experimentOf(const std::string& settings, MediaKind kind) {
  nlohmann::json experiment = defaultExperiment(kind, {});
  experiment.merge_patch(nlohmann::json::parse(settings));
  return experiment;
}

/// Reads the samples, or else the dataset that the settings name, and runs `work` on the experiment and its corpus.
template <class Work>
auto onCorpus(const std::string& settings, Dataset samples, const py::tuple& control, const Work& work) {
  Names warnings;
  auto result = released(control, [&](const Job& job) {
    const Experiment forImages = experimentOf(settings, MediaKind::Image);
    const bool listed = !samples.samples.empty();
    const Job reading = job.part(0, 0.2, "Reading");
    const Corpus corpus =
        listed ? Corpus::fromSamples(std::move(samples), {forImages.preprocessing, wantsColour(forImages)}, reading)
               : corpusFor(forImages, reading);
    const Experiment experiment = experimentOf(settings, corpus.kind());
    warnings = checkExperiment(experiment, corpus.kind());
    if (listed) refuseSkipped(corpus.atLeast(leastShapeOf(resolveAll(experiment, corpus.kind()))).dataset().skipped);
    return work(experiment, corpus, job.part(0.2, 1, "Training"), warnings);
  });
  warnOf(warnings);
  return result;
}

template <class Trained>
Trained trainOn(const std::string& settings, const py::list& sources, const Names& labels, const Names& groups,
                const py::tuple& control) {
  return onCorpus(settings, labelledSamplesOf(sources, labels, groups), control,
                  [](const Experiment& experiment, const Corpus& corpus, const Job& job, Names& warnings) {
                    // They are about labels and validation, which features that learn nothing have no use for.
                    if (std::is_same_v<Trained, Model> || findMethod(experiment.methods.front().name).fit)
                      std::ranges::copy(corpus.dataset().warnings, std::back_inserter(warnings));
                    return Trained::train(experiment, corpus, job);
                  });
}

py::object evaluateOn(const std::string& settings, const py::list& sources, const Names& labels, const Names& groups,
                      const py::tuple& control) {
  const auto run = [](const Experiment& experiment, const Corpus& corpus, const Job& job, Names& warnings) {
    const ExperimentResult result = runExperiment(experiment, corpus, job);
    std::ranges::copy(result.dataset.warnings, std::back_inserter(warnings));
    nlohmann::json outcomes = nlohmann::json::array();
    for (const MethodResult& method : result.methods) {
      for (std::size_t trial = 0; trial < method.trials.size(); ++trial) {
        for (const Outcome& one : method.trials[trial].outcomes)
          outcomes.push_back({method.name, trial + 1, one.sample, one.predicted, one.scores.at(one.predicted)});
      }
    }
    return nlohmann::json{
        {"report", cli::resultJson(result, false)}, {"dataset", result.dataset}, {"outcomes", std::move(outcomes)}};
  };
  return objectOf(onCorpus(settings, labelledSamplesOf(sources, labels, groups), control, run));
}

bool isOneSmallImage(const Dataset& samples) {
  if (samples.samples.size() != 1 || !samples.samples[0].pixels) return false;
  const std::vector<cv::Mat>& frames = samples.samples[0].pixels->frames;
  return frames.size() == 1 && frames[0].total() * frames[0].channels() <= 1'000'000;
}

py::tuple predictWith(const Model& model, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  const Predictions found = released(
      control, [&](const Job& job) { return model.predict(samples, job); }, isOneSmallImage(samples));
  refuseSkipped(found.skipped);
  warnOf(found.warnings);
  cv::Mat scores(int(found.predictions.size()), int(model.trainingData().classes.size()), CV_64F);
  py::list labels, familiar;
  for (int row = 0; const Prediction& prediction : found.predictions) {
    std::ranges::copy(prediction.scores, scores.ptr<double>(row++));
    labels.append(prediction.label);
    familiar.append(prediction.familiar);
  }
  return py::make_tuple(labels, arrayOf(scores), familiar);
}

py::list featuresWith(const FeatureExtractor& extractor, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  std::vector<FeatureVector> found;
  const auto keep = [&](const Sample& /*sample*/, const FeatureVector& features) { found.push_back(features); };
  refuseSkipped(released(control, [&](const Job& job) { return extractor.features(samples, keep, job); }));
  py::list rows;
  for (FeatureVector& one : found) {
    const auto [values, indices] = std::exchange(one, {});
    rows.append(py::make_tuple(py::array_t<float>(std::ssize(values), values.data()),
                               py::array_t<std::uint32_t>(std::ssize(indices), indices.data())));
  }
  return rows;
}

py::object summaryOfModel(const Model& model) {
  const std::optional<double> accuracy = model.validation().accuracy();
  return objectOf({{"experiment", model.experiment()},
                   {"learned", model.learned()},
                   {"white", whiteLevelToJson(model.state().input.white)},
                   {"classes", model.trainingData().classes},
                   {"validation_accuracy", accuracy ? nlohmann::json(*accuracy) : nlohmann::json()}});
}

py::object summaryOfExtractor(const FeatureExtractor& extractor) {
  return objectOf({{"experiment", extractor.experiment()},
                   {"learned", extractor.learned()},
                   {"white", extractor.save().at("white")},
                   {"dimension", extractor.dimension()}});
}

py::array evidenceWith(const Model& model, const py::tuple& source, std::optional<int> label,
                       const py::tuple& control) {
  const SampleSource sample = sampleOf(source).source();
  return arrayOf(released(control, [&](const Job& job) {
    const EvidenceMap map = evidenceMap(model, sample, label, job);
    return resampled(map.evidence, map.grey.size());
  }));
}

py::array sumsOfShard(const Model& pilot, const std::vector<int>& classSizes, const py::list& sources,
                      const std::vector<int>& labels, const py::tuple& control) {
  Dataset shard = samplesOf(sources);
  for (std::size_t index = 0; index < shard.samples.size(); ++index) shard.samples[index].label = labels.at(index);
  return arrayOf(released(control, [&](const Job& job) { return lbpw::sumsOfShard(pilot, classSizes, shard, job); }));
}

Model finishedFromSums(const Model& pilot, const std::vector<int>& classSizes, const py::object& sums,
                       const py::object& heldOutSums, const std::vector<int>& heldOut, const py::tuple& control) {
  const cv::Mat most = matOf(sums);
  const cv::Mat rest = matOf(heldOutSums);
  return released(control, [&](const Job& job) { return modelFromSums(pilot, classSizes, most, rest, heldOut, job); });
}

py::tuple landmarkPlanOf(const std::vector<int>& labels, const std::vector<int>& units,
                         const std::vector<int>& classSizes, int count, std::uint64_t seed) {
  const LandmarkPlan plan = planLandmarks(labels, units, landmarkQuotas(classSizes, count), seed);
  return py::make_tuple(plan.landmarks, plan.heldOut, plan.others, plan.waiting);
}

Model withMoreSamples(const Model& model, const py::list& sources, const Names& labels, const Names& groups,
                      const py::tuple& control) {
  Dataset samples = labelledSamplesOf(sources, labels, groups);
  Model grown = released(control, [&](const Job& job) {
    const InputSpec& input = model.state().input;
    const Corpus corpus =
        Corpus::fromSamples(std::move(samples), {input.preprocessing, input.needs.colour}, job.part(0, 0.2, "Reading"));
    return model.withSamples(corpus, job.part(0.2, 1, "Training"));
  });
  refuseSkipped(grown.trainingData().skipped);
  warnOf(grown.trainingData().warnings);
  return grown;
}

}  // namespace

void bindClassifying(py::module_& module) {
  storedClass<Model>(module, "Model")
      .def_static("train", trainOn<Model>)
      .def("summary", summaryOfModel)
      .def("predict", predictWith)
      .def("evidence", evidenceWith)
      .def("with_samples", withMoreSamples)
      .def("sums", sumsOfShard)
      .def("finished", finishedFromSums);
  storedClass<FeatureExtractor>(module, "FeatureExtractor")
      .def_static("train", trainOn<FeatureExtractor>)
      .def("summary", summaryOfExtractor)
      .def("features", featuresWith);
  module.def("most_landmarks", [](int classes) { return ClassifierSettings().mostLandmarks(classes); });
  module.def("plan_landmarks", landmarkPlanOf);
  module.def("evaluate", evaluateOn);
  module.def("learns", [](const std::string& method) { return bool(findMethod(MethodSpec::parse(method).name).fit); });
  module.def("takes_classifier", [](const std::string& method) { return takesClassifier(MethodSpec::parse(method)); });
}

}  // namespace lbpw::python
