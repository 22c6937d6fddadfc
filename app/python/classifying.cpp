#include <pybind11/stl.h>

#include <algorithm>

#include "app/lbpw/output/result_output.hpp"
#include "app/python/conversions.hpp"
#include "core/analysis/maps.hpp"
#include "core/evaluation/check.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/image/feature_maps.hpp"
#include "core/tasks/classify/feature_extractor.hpp"
#include "core/tasks/classify/landmark_training.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw::python {
namespace {

using Names = std::vector<std::string>;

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
Trained trainOn(const std::string& settings, const py::object& given, const py::tuple& control) {
  return onCorpus(settings, labelledSamplesOf(given), control,
                  [](const Experiment& experiment, const Corpus& corpus, const Job& job, Names& warnings) {
                    // They are about labels and validation, which features that learn nothing have no use for.
                    if (std::is_same_v<Trained, Model> || findMethod(experiment.methods.front().name).fit)
                      std::ranges::copy(corpus.dataset().warnings, std::back_inserter(warnings));
                    return Trained::train(experiment, corpus, job);
                  });
}

py::object evaluateOn(const std::string& settings, const py::object& given, const py::tuple& control) {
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
  return objectOf(onCorpus(settings, labelledSamplesOf(given), control, run));
}

bool isOneSmallImage(const Dataset& samples) {
  if (samples.samples.size() != 1 || !samples.samples[0].pixels) return false;
  const std::vector<cv::Mat>& frames = samples.samples[0].pixels->frames;
  return frames.size() == 1 && frames[0].total() * frames[0].channels() <= kBriefPixels;
}

py::list predictWith(const Model& model, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  const Predictions found = released(
      control, [&](const Job& job) { return model.predict(samples, job); }, isOneSmallImage(samples));
  refuseSkipped(found.skipped);
  warnOf(found.warnings);
  py::list rows;
  for (const Prediction& one : found.predictions) rows.append(py::make_tuple(one.label, one.scores, one.familiar));
  return rows;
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

/// What `structures_` is made of. Only the stored form of `auto` has its thresholds.
nlohmann::json summaryOfMethod(const Experiment& experiment, const LearnedSummary& learned, const InputSpec& input,
                               const Descriptor& descriptor) {
  nlohmann::json summary{{"experiment", experiment}, {"learned", learned}, {"white", whiteLevelToJson(input.white)}};
  if (!learned.bank) return summary;
  const nlohmann::json bank = descriptor.save();
  summary.update({{"levelled", bank.at("levelled")}, {"coded_parts", nlohmann::json::array()}});
  for (const nlohmann::json& member : bank.at("members")) {
    const nlohmann::json& part = member.at("part");
    if (part.contains("spaces") || part.contains("basis")) summary["coded_parts"].push_back(part);
  }
  return summary;
}

py::object summaryOfModel(const Model& model) {
  const std::optional<double> accuracy = model.validation().accuracy();
  nlohmann::json summary =
      summaryOfMethod(model.experiment(), model.learned(), model.state().input, *model.state().pipeline.descriptor);
  summary.update({{"classes", model.trainingData().classes},
                  {"validation_accuracy", accuracy ? nlohmann::json(*accuracy) : nlohmann::json()}});
  return objectOf(summary);
}

py::object summaryOfExtractor(const FeatureExtractor& extractor) {
  nlohmann::json summary =
      summaryOfMethod(extractor.experiment(), extractor.learned(), extractor.input(), extractor.descriptor());
  summary["blocks"] = extractor.blocks();
  return objectOf(summary);
}

py::array evidenceWith(const Model& model, const py::tuple& source, std::optional<int> label,
                       const py::tuple& control) {
  const SampleSource sample = sampleOf(source).source();
  return arrayOf(released(control, [&](const Job& job) {
    const EvidenceMap map = evidenceMap(model, sample, label, job);
    return resampled(map.evidence, map.grey.size());
  }));
}

py::array sumsOfShard(const Model& pilot, const std::vector<int>& classSizes, const py::object& given,
                      const py::tuple& control) {
  Dataset shard = labelledSamplesOf(given);
  const Names& classes = pilot.trainingData().classes;
  for (Sample& sample : shard.samples)
    sample.label = int(std::ranges::find(classes, shard.classes.at(sample.label)) - classes.begin());
  return arrayOf(released(control, [&](const Job& job) { return lbpw::sumsOfShard(pilot, classSizes, shard, job); }));
}

Model finishedFromSums(const Model& pilot, const std::vector<int>& classSizes, const py::object& sums,
                       const py::object& heldOutSums, const std::vector<int>& heldOut, const py::tuple& control) {
  const cv::Mat most = matOf(sums);
  const cv::Mat rest = matOf(heldOutSums);
  return released(control, [&](const Job& job) { return modelFromSums(pilot, classSizes, most, rest, heldOut, job); });
}

Model withMoreSamples(const Model& model, const py::object& given, const py::tuple& control) {
  Dataset samples = labelledSamplesOf(given);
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
  module.def("evaluate", evaluateOn);
  module.def("learns", [](const std::string& method) { return bool(findMethod(MethodSpec::parse(method).name).fit); });
  module.def("takes_classifier", [](const std::string& method) { return takesClassifier(MethodSpec::parse(method)); });
}

}  // namespace lbpw::python
