#include <pybind11/stl.h>

#include <algorithm>

#include "app/lbpw/output/result_output.hpp"
#include "app/python/conversions.hpp"
#include "core/analysis/maps.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/codecs/stored_frame.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/image/feature_maps.hpp"
#include "core/store/model_file.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/feature_extractor.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/task.hpp"

namespace lbpw::python {
namespace {

/// Reads the samples, or else the dataset that the `Settings` name, and runs `work` on the experiment and its corpus.
/// What the settings leave open has the command line's default.
template <class Work>
auto onCorpus(const py::tuple& settings, const py::object& given, const py::tuple& control, const Work& work) {
  const nlohmann::json chosen = nlohmann::json::parse(settings[0].cast<std::string>());
  const TaskKind task = parseTask(chosen.at("task").get<std::string>());
  const cv::Mat region = matOf(settings[1]).clone();
  const auto experimentFor = [&](MediaKind kind) {
    nlohmann::json merged = defaultExperiment(kind, {}, task);
    merged.merge_patch(chosen);
    Experiment experiment = merged;
    if (!region.empty()) std::get<InspectTask>(experiment.task).region = PixelArray{{region}};
    return experiment;
  };
  Dataset samples = labelledSamplesOf(given, task, chosen.value("scribbles", false));
  InputReport report;
  auto result = released(control, [&](const Job& job) {
    const Job reading = job.part(0, 0.2, "Reading");
    const Corpus corpus = samples.samples.empty()
                              ? corpusFor(experimentFor(MediaKind::Image), reading)
                              : corpusOf(experimentFor(MediaKind::Image), std::move(samples), reading);
    const Experiment experiment = experimentFor(corpus.kind());
    const std::vector<std::string> notes = checkExperiment(experiment, corpus.kind());
    auto made = work(experiment, corpus, job.part(0.2, 1, "Training"), report);
    report.warnings.insert(report.warnings.begin(), notes.begin(), notes.end());
    return made;
  });
  warnOf(report.warnings);
  return result;
}

Trained trainOn(const py::tuple& settings, const py::object& given, const py::tuple& control) {
  return onCorpus(settings, given, control,
                  [](const auto& experiment, const Corpus& corpus, const Job& job, auto& report) {
                    Trained trained{trainModel(experiment, corpus, job)};
                    report = trainingProblems(trained.model, corpus);
                    return trained;
                  });
}

FeatureExtractor learnFeatures(const py::tuple& settings, const py::object& given, const py::tuple& control) {
  return onCorpus(settings, given, control,
                  [](const auto& experiment, const Corpus& corpus, const Job& job, auto& report) {
                    // They are about labels and validation, which features that learn nothing have no use for.
                    if (!corpus.dataset().classes.empty()) report.warnings = corpus.dataset().warnings;
                    return FeatureExtractor::train(experiment, corpus, job);
                  });
}

py::object evaluateOn(const py::tuple& settings, const py::object& given, const py::tuple& control) {
  const auto run = [](const Experiment& experiment, const Corpus& corpus, const Job& job, InputReport& report) {
    const ExperimentResult result = runExperiment(experiment, corpus, job);
    report.warnings = result.dataset.warnings;
    nlohmann::json outcomes = nlohmann::json::array();
    for (const MethodResult& method : result.methods) {
      for (std::size_t trial = 0; trial < method.trials.size(); ++trial) {
        for (const Outcome& one : method.trials[trial].outcomes)
          outcomes.push_back({method.name, trial + 1, one.sample, one.predicted, one.scores});
      }
    }
    return nlohmann::json{{"report", cli::resultJson(result, false)},
                          {"dataset", result.dataset},
                          {"metric", taskOf(experiment).metrics.front().name},
                          {"outcomes", std::move(outcomes)}};
  };
  return objectOf(onCorpus(settings, given, control, run));
}

Trained withMoreSamples(const Trained& trained, const py::object& given, const py::tuple& control) {
  const auto& model = std::get<Model>(trained.model);
  Dataset samples = labelledSamplesOf(given);
  Model grown = released(control, [&](const Job& job) {
    return model.withSamples(corpusOf(model.experiment(), std::move(samples), job.part(0, 0.2, "Reading")),
                             job.part(0.2, 1, "Training"));
  });
  acceptReport({grown.trainingData().skipped, grown.trainingData().warnings});
  return {std::move(grown)};
}

bool isOneSmallImage(const Dataset& samples) {
  if (samples.samples.size() != 1 || !samples.samples[0].pixels) return false;
  const std::vector<cv::Mat>& frames = samples.samples[0].pixels->frames;
  return frames.size() == 1 && frames[0].total() * frames[0].channels() <= kBriefPixels;
}

std::vector<Prediction> acceptedPredictions(const Trained& trained, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  Predictions found = released(
      control, [&](const Job& job) { return predictAll(trained.model, samples, job); }, isOneSmallImage(samples));
  acceptReport({found.skipped, found.warnings});
  return std::move(found.predictions);
}

py::list predictWith(const Trained& trained, const py::list& sources, const py::tuple& control) {
  py::list rows;
  for (const Prediction& one : acceptedPredictions(trained, sources, control))
    rows.append(py::make_tuple(one.label, one.scores, one.familiar));
  return rows;
}

/// For each source: its value, the ends of its interval, and whether it is familiar.
py::list estimatesWith(const Trained& trained, const py::list& sources, const py::tuple& control) {
  py::list rows;
  for (const Prediction& one : acceptedPredictions(trained, sources, control))
    rows.append(
        py::make_tuple(one.estimate.value, one.estimate.interval.low, one.estimate.interval.high, one.familiar));
  return rows;
}

/// For each source: whether it is other than good, its score or NaN, why it is invalid, and its defects.
py::list verdictsWith(const Trained& trained, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  const Predictions found = released(control, [&](const Job& job) { return predictAll(trained.model, samples, job); });
  // The model's own warnings were given when it was fitted.
  acceptReport({found.skipped});
  py::list rows;
  for (const Prediction& one : found.predictions) {
    rows.append(py::make_tuple(one.verdict() != Verdict::Good, one.score.value_or(NAN), one.reason,
                               objectOf(defectsJson(one))));
  }
  return rows;
}

/// A method that gives, for each source, the array that `answer` makes of its picture.
template <class PixelTask, class Answer>
auto forEachPicture(Answer answer) {
  return [answer](const Trained& trained, const py::list& sources, const py::tuple& control) {
    const auto& model = std::get<PixelTask>(trained.model);
    const Dataset samples = samplesOf(sources);
    InputReader reader(model.input(), samples);
    std::vector<cv::Mat> answers(samples.samples.size());
    const auto run = [&](const Job& job) {
      for (std::size_t index = 0; index < answers.size(); ++index) {
        const Job own = job.step(index, answers.size());
        reader.read(index, own, [&](const Media& media) { answers[index] = answer(model, media.still(), own); });
      }
    };
    runReleased(control, run, false);
    acceptReport(reader.report());
    py::list arrays;
    for (cv::Mat& one : answers) arrays.append(arrayOf(std::exchange(one, {})));
    return arrays;
  };
}

/// For each source its labels or its probabilities, of (times ×) (sections ×) rows × columns (× classes).
py::list segmentedWith(const Trained& trained, const py::list& sources, const py::tuple& control, bool probabilities) {
  const auto& model = std::get<Segmenter>(trained.model);
  const Dataset samples = samplesOf(sources);
  InputReader reader(model.input(), samples);
  std::vector<std::pair<Geometry, std::vector<cv::Mat>>> answers(samples.samples.size());
  const auto run = [&](const Job& job) {
    for (std::size_t index = 0; index < answers.size(); ++index) {
      std::vector<cv::Mat>& parts = answers[index].second;
      SegmentPass pass;
      if (probabilities) pass.takeProbabilities = [&](const cv::Mat& rows) { parts.push_back(rows); };
      if (!probabilities) pass.takeLabels = [&](int, const Segmentation& found) { parts.push_back(found.labels); };
      const Job own = job.step(index, answers.size());
      reader.readVolume(index, own, [&](const Volume& volume) {
        answers[index].first = volume.geometry();
        model.segmentFrames(volume, pass, own);
      });
    }
  };
  runReleased(control, run, false);
  acceptReport(reader.report());
  py::list arrays;
  for (auto& [geometry, parts] : answers) {
    std::vector<int> shape =
        filtered(std::vector{geometry.times, geometry.sections}, [](int side) { return side > 1; });
    shape.insert(shape.end(), {geometry.height, geometry.width});
    if (probabilities) shape.push_back(model.legend().size());
    py::array array(py::dtype(probabilities ? "float32" : "uint8"), shape);
    auto* next = static_cast<uchar*>(array.mutable_data());
    for (cv::Mat& part : parts) {
      next = std::copy_n(part.data, part.total() * part.elemSize(), next);
      part.release();
    }
    arrays.append(array);
  }
  return arrays;
}

/// The model for the parts of one image, of which `source` is a fair sample; and whether its last band is alpha.
py::tuple onScaleOf(const Trained& trained, const py::tuple& source, const py::tuple& control) {
  const auto& model = std::get<Segmenter>(trained.model);
  const SampleSource sample = sampleOf(source).source();
  InputSpec input = model.input();
  const SampleLevels levels = PreparedSample(sample, {input.preprocessing}, {}).facts().levels;
  const double unit = levels.storedAsBytes ? 1 : unitOf(levels.coding);
  const auto note = [&](const Segmenter&, const Picture& picture, const Job&) {
    input.preprocessing.range = {picture.black * unit, (picture.black + 255 * picture.step) * unit};
    return cv::Mat();
  };
  forEachPicture<Segmenter>(note)(trained, py::list(py::make_tuple(source)), control);
  input.leastBands = 1;  // A part of a colour image may be grey.
  return py::make_tuple(Trained{model.withInput(input)},
                        !frameOfArray(sample.pixels->frames.front(), true).alpha.empty());
}

py::list featuresWith(const FeatureExtractor& extractor, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  std::vector<FeatureVector> found;
  const auto keep = [&](const Sample& /*sample*/, const FeatureVector& features) { found.push_back(features); };
  acceptReport(released(control, [&](const Job& job) { return extractor.features(samples, keep, job); }));
  py::list rows;
  for (FeatureVector& one : found) {
    const auto [values, indices] = std::exchange(one, {});
    rows.append(py::make_tuple(py::array_t<float>(std::ssize(values), values.data()),
                               py::array_t<std::uint32_t>(std::ssize(indices), indices.data())));
  }
  return rows;
}

py::array evidenceWith(const Trained& trained, const py::tuple& source, std::optional<int> label,
                       const py::tuple& control) {
  const SampleSource sample = sampleOf(source).source();
  return arrayOf(released(control, [&](const Job& job) {
    const EvidenceMap map = evidenceMap(std::get<Model>(trained.model), sample, label, job);
    return resampled(map.evidence, map.grey.size());
  }));
}

/// What `structures_` is made of. Only the stored form of `auto` has its thresholds.
nlohmann::json learnedBy(const Descriptor& descriptor) {
  nlohmann::json summary{{"learned", descriptor.learned()}};
  if (!summary["learned"].contains("bank")) return summary;
  const nlohmann::json bank = descriptor.save();
  summary.update({{"levelled", bank.at("levelled")}, {"coded_parts", nlohmann::json::array()}});
  for (const nlohmann::json& member : bank.at("members")) {
    const nlohmann::json& part = member.at("part");
    if (part.contains("spaces") || part.contains("basis")) summary["coded_parts"].push_back(part);
  }
  return summary;
}

nlohmann::json detailsOf(const FeatureExtractor& extractor) {
  nlohmann::json details = learnedBy(extractor.descriptor());
  details["blocks"] = extractor.blocks();
  return details;
}

nlohmann::json detailsOf(const Model& model) {
  nlohmann::json details = learnedBy(*model.state().pipeline.descriptor);
  details["classes"] = model.trainingData().classes;
  if (const std::optional<double> accuracy = model.validation().accuracy()) details["validation_accuracy"] = *accuracy;
  return details;
}

nlohmann::json detailsOf(const Regressor& model) {
  nlohmann::json details = detailsOf(model.model());
  details.update({{"validation", model.validationSummary()}, {"transform", model.transform()}});
  return details;
}

nlohmann::json detailsOf(const Segmenter& model) {
  nlohmann::json details{{"codes", model.codes().save()},
                         {"plan", model.description()},
                         {"reach", model.reach()},
                         {"grid", kTileGrid},
                         {"in_colour", model.legend().coding == MaskCoding::Colours}};
  for (const PixelClass& one : model.legend().classes) details["classes"].push_back({one.value, one.colour});
  return details;
}

nlohmann::json detailsOf(const Inspector& model) {
  return {{"codes", model.codes().save()},
          {"threshold", model.threshold()},
          {"false_alarm_rate", model.falseAlarmRate()},
          {"min_area", model.leastArea().value > 0 ? nlohmann::json(model.leastArea().text()) : nlohmann::json()},
          {"region", model.save().value("region", nlohmann::json())}};
}

constexpr auto kSummaryOf = [](const auto& learner) {
  nlohmann::json summary = detailsOf(learner);
  summary.update({{"experiment", learner.experiment()}, {"white", whiteLevelToJson(learner.input().white)}});
  return objectOf(summary);
};

void saveTo(const Trained& trained, const std::string& file, bool overwrite,
            const std::vector<std::string>& trainingFiles, const std::string& notes) {
  const py::gil_scoped_release release;
  const Overwrite allowed = overwrite ? Overwrite::Yes : Overwrite::No;
  RunFiles run(allowed);
  for (const std::string& input : trainingFiles) run.reads(std::filesystem::path(input));
  run.writes(file, OutputKind::Model);
  saveModel(trained.model, file, allowed, {{"python", notes}});
}

std::pair<Trained, ModelNotes> loadFrom(const std::string& file, const std::string& network) {
  const py::gil_scoped_release release;
  auto [model, notes] = readModelFile(file, {}, network);
  return {Trained{std::move(model)}, std::move(notes)};
}

}  // namespace

nlohmann::json Trained::save() const {
  return std::visit([](const auto& one) { return one.save(); }, model);
}

Trained Trained::restore(const nlohmann::json& saved) {
  return {taskOf(saved.at("experiment").get<Experiment>()).restore(saved)};
}

void bindModels(py::module_& module) {
  storedClass<Trained>(module, "Model")
      .def_static("train", trainOn)
      .def("summary", [](const Trained& trained) { return std::visit(kSummaryOf, trained.model); })
      .def("save", saveTo)
      .def("predict", predictWith)
      .def("estimates", estimatesWith)
      .def("evidence", evidenceWith)
      .def("with_samples", withMoreSamples)
      .def("on_scale_of", onScaleOf)
      .def("segment", [](const Trained& trained, const py::list& sources,
                         const py::tuple& control) { return segmentedWith(trained, sources, control, false); })
      .def("probabilities", [](const Trained& trained, const py::list& sources,
                               const py::tuple& control) { return segmentedWith(trained, sources, control, true); })
      .def("verdicts", verdictsWith)
      .def("maps", forEachPicture<Inspector>([](const auto& model, const Picture& picture, const Job& job) {
             return model.inspect(picture, job).map;
           }))
      .def("with_threshold", [](const Trained& trained, double threshold) {
        const auto& model = std::get<Inspector>(trained.model);
        return threshold == model.threshold() ? trained : Trained{model.withThreshold(threshold)};
      });
  storedClass<FeatureExtractor>(module, "FeatureExtractor")
      .def_static("train", learnFeatures)
      .def("summary", [](const FeatureExtractor& extractor) { return kSummaryOf(extractor); })
      .def("features", featuresWith);
  module.def("evaluate", evaluateOn);
  module.def("load", loadFrom);
}

}  // namespace lbpw::python
