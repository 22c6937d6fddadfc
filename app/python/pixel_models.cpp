#include <pybind11/stl.h>

#include <algorithm>

#include "app/python/conversions.hpp"
#include "core/base/error.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/codecs/stored_frame.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/segment/segmenter.hpp"

namespace lbpw::python {
namespace {

/// Lists the images with their labels by `list`, reads them, and hands them to `train` with the parsed settings.
template <class List, class Train>
auto trainOnPixels(const std::string& text, const py::list& sources, const py::list& masks, const py::tuple& control,
                   const List& list, const Train& train) {
  const Dataset given = samplesOf(sources);
  std::vector<SampleSource> images;
  std::ranges::transform(given.samples, std::back_inserter(images), &Sample::source);
  std::vector<PixelArray> labels;
  labels.reserve(masks.size());
  for (const py::handle mask : masks) labels.push_back(mask.is_none() ? PixelArray{} : *sampleOf(mask).pixels);
  const nlohmann::json settings = nlohmann::json::parse(text);
  const CodeSettings codes = CodeSettings::parse(settings.at("method").get<std::string>());
  auto model = released(control, [&](const Job& job) {
    const PixelCorpus data =
        PixelCorpus::load(list(images, labels), preprocessingFromJson(settings.at("preprocessing")),
                          kDefaultPixelBudget, job.part(0, 0.1, "Reading"));
    refuseSkipped(data.dataset().images.skipped);
    return train(data.forTraining(data.training()), codes, settings.at("seed").get<std::uint64_t>(),
                 job.part(0.1, 1, "Training"));
  });
  warnOf(model.warnings());
  return model;
}

Segmenter trainSegmenter(const std::string& settings, const py::list& sources, const py::list& masks, bool scribbles,
                         const py::tuple& control) {
  return trainOnPixels(
      settings, sources, masks, control,
      [&](const auto& images, const auto& labels) {
        return segmentationOf(images, labels, scribbles ? LabelKind::Scribbles : LabelKind::Masks);
      },
      [](const LabelledPictures& data, const CodeSettings& codes, std::uint64_t seed, const Job& job) {
        return Segmenter::train(data, {codes, {}, seed}, job);
      });
}

Inspector trainInspector(const std::string& settings, const py::list& sources, const py::list& masks,
                         double falseAlarmRate, const py::object& region, const py::tuple& control) {
  validateFalseAlarmRate(falseAlarmRate);
  const cv::Mat inspected = matOf(region).clone();
  return trainOnPixels(
      settings, sources, masks, control,
      [](const auto& images, const auto& labels) { return inspectionOf(images, labels); },
      [&](const LabelledPictures& data, const CodeSettings& codes, std::uint64_t seed, const Job& job) {
        return Inspector::train(data, {codes, falseAlarmRate, inspected, seed}, job);
      });
}

/// Runs `work` on one image, opened as the model's training images were.
template <class Work>
auto onPicture(const PixelInput& input, const py::tuple& source, const py::tuple& control, const Work& work) {
  const SampleSource sample = sampleOf(source).source();
  bool uncertainScale = false;
  auto result = released(control, [&](const Job& job) {
    try {
      return work(input.open(sample, job.quiet(), &uncertainScale), job);
    } catch (const Error& cause) {
      throw Error("Cannot use " + sample.path.native() + ". " + cause.what());
    }
  });
  if (uncertainScale) warnOf({uncertainScaleWarning({sample.path.native()})});
  return result;
}

py::array segmentWith(const Segmenter& model, const py::tuple& source, const py::tuple& control) {
  return arrayOf(onPicture(model.input(), source, control, [&](const Picture& picture, const Job& job) {
    return model.segment(picture, {}, job).labels;
  }));
}

py::array probabilitiesWith(const Segmenter& model, const py::tuple& source, const py::tuple& control) {
  return arrayOf(onPicture(model.input(), source, control, [&](const Picture& picture, const Job& job) {
    cv::Mat merged;
    cv::merge(model.probabilities(picture, job), merged);
    return merged;
  }));
}

template <bool kMap>
py::object inspectWith(const Inspector& model, const py::tuple& source, const py::tuple& control) {
  const Inspection found = onPicture(model.input(), source, control, [&](const Picture& picture, const Job& job) {
    return model.inspect(picture, job);
  });
  return kMap ? py::object(arrayOf(found.map)) : py::float_(found.score);
}

py::object regionOf(const Inspector& model) {
  const nlohmann::json saved = model.save();
  if (!saved.contains("region")) return py::none();
  const std::vector<std::uint8_t>& pixels = saved["region"].at("pixels").get_binary();
  return arrayOf(cv::Mat(pixels).reshape(1, saved["region"].at("rows").get<int>()));
}

/// The model for the parts of one image, of which `source` is a fair sample; and whether its last band is alpha.
py::tuple onScaleOf(const Segmenter& model, const py::tuple& source, const py::tuple& control) {
  const SampleSource sample = sampleOf(source).source();
  PixelInput input = model.input();
  input.preprocessing.range = onPicture(input, source, control, [&](const Picture& picture, const Job& job) {
    const SampleLevels levels = PreparedSample(sample, {input.preprocessing}, job).facts().levels;
    const double unit = levels.storedAsBytes ? 1 : unitOf(levels.coding);
    return PixelRange{picture.black * unit, (picture.black + 255 * picture.step) * unit};
  });
  return py::make_tuple(model.withInput(input), !frameOfArray(sample.pixels->frames.front(), true).alpha.empty());
}

template <auto kAnswer, class Trained>
py::list forEachSource(const Trained& model, const py::list& sources, const py::tuple& control) {
  py::list answers;
  for (const py::handle source : sources) answers.append(kAnswer(model, source.cast<py::tuple>(), control));
  return answers;
}

nlohmann::json summaryOfCodes(const TextureCodes& codes, const PixelInput& input) {
  return {{"codes", codes.save()},
          {"preprocessing", preprocessingToJson(input.preprocessing)},
          {"white", whiteLevelToJson(input.white)}};
}

py::object summaryOfSegmenter(const Segmenter& model) {
  nlohmann::json summary = summaryOfCodes(model.codes(), model.input());
  summary.update({{"plan", model.plan().text()},
                  {"reach", model.plan().reach()},
                  {"grid", kTileGrid},
                  {"in_colour", model.legend().coding == MaskCoding::Colours}});
  for (const PixelClass& one : model.legend().classes) summary["classes"].push_back({one.value, one.colour});
  return objectOf(summary);
}

py::object summaryOfInspector(const Inspector& model) {
  nlohmann::json summary = summaryOfCodes(model.codes(), model.input());
  summary.update({{"threshold", model.threshold()}, {"false_alarm_rate", model.falseAlarmRate()}});
  return objectOf(summary);
}

py::array maskOfFile(const std::string& file, bool scribbles) {
  const FileLabels found = readMaskFile(file, scribbles ? LabelKind::Scribbles : LabelKind::Masks);
  cv::Mat values;
  maskOf(found.labels, found.legend).convertTo(values, CV_32S);
  return arrayOf(values.setTo(-1, found.labels == kUnlabelled));
}

}  // namespace

void bindPixelModels(py::module_& module) {
  storedClass<Segmenter>(module, "Segmenter")
      .def_static("train", trainSegmenter)
      .def("summary", summaryOfSegmenter)
      .def("segment", forEachSource<segmentWith, Segmenter>)
      .def("on_scale_of", onScaleOf)
      .def("probabilities", forEachSource<probabilitiesWith, Segmenter>);
  storedClass<Inspector>(module, "Inspector")
      .def_static("train", trainInspector)
      .def("summary", summaryOfInspector)
      .def("scores", forEachSource<inspectWith<false>, Inspector>)
      .def("maps", forEachSource<inspectWith<true>, Inspector>)
      .def("region", regionOf)
      .def("with_threshold", [](const Inspector& model, double threshold) {
        return threshold == model.threshold() ? model : model.withThreshold(threshold);
      });
  module.def("read_labels", maskOfFile);
  module.def("read_mask", [](const std::string& file) { return arrayOf(readBinaryMask(file)); });
}

}  // namespace lbpw::python
