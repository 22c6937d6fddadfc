#include <variant>

#include "app/python/conversions.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/decode.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/dataset/run_files.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/pattern/code_map.hpp"
#include "core/store/container.hpp"
#include "core/store/pixel_model_file.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw::python {
namespace {

/// A model file names its classes in text. `labelType` lets Python make numbers of them again.
void saveWithLabelType(const Model& model, const std::string& file, const std::string& labelType) {
  const py::gil_scoped_release release;
  refuseToOverwriteInput(file, model.experiment().data, model.trainingData());
  nlohmann::json saved = model.save();
  if (!labelType.empty()) saved["label_type"] = labelType;
  writeContainer(kModelContainer, std::move(saved), file);
}

template <class Trained>
void savePixels(const Trained& model, const std::string& file) {
  const py::gil_scoped_release release;
  savePixelModel(model, file);
}

py::tuple loadAnyModel(const std::string& file) {
  std::variant<Segmenter, Inspector, Model> model;
  std::string labelType;
  {
    const py::gil_scoped_release release;
    readContainer(kModelContainer, file, [&](const nlohmann::json& saved) {
      const TaskKind task = parseTask(saved.value("task", "classify"));
      if (task == TaskKind::Classify) model = Model::restore(saved);
      if (task == TaskKind::Segment) model = Segmenter::restore(saved);
      if (task == TaskKind::Inspect) model = Inspector::restore(saved);
      labelType = saved.value("label_type", "");
    });
  }
  return std::visit([&](auto& one) -> py::tuple { return py::make_tuple(std::move(one), labelType); }, model);
}

py::array codeMapOf(const std::string& text, const py::tuple& source, int half, const py::tuple& control) {
  const nlohmann::json structure = nlohmann::json::parse(text);
  const auto space = structure.at("space").get<PatternSpace>();
  if (half < 0 || half >= space.halves()) throw Error("Only a ternary structure has a lower code.");
  const BitTests tests = space.testsOf(structure.at("neighbours").get<Structure>(), half);
  const SampleSource sample = sampleOf(source).source();
  return arrayOf(released(control, [&](const Job& job) {
    const Media media = openMedia(sample, preprocessingFromJson(structure.at("preprocessing")), true,
                                  whiteLevelFromJson(structure.at("white")), job);
    const Shape shape = media.shape();
    if (shape.frames > 1 || space.neighbourhood.timeRadius > 0) throw Error("Code maps are of still images.");
    return codeMap(media.still(), tests, {0, 0, shape.width, shape.height}, 0, job);
  }));
}

void raiseAsValueError(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param): pybind11's type.
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_ValueError, objectOf(error.what()).ptr());
  } catch (const nlohmann::json::exception& error) {
    PyErr_SetObject(PyExc_ValueError, objectOf(error.what()).ptr());
  }
}

}  // namespace

// NOLINTNEXTLINE: the macro's own code.
PYBIND11_MODULE(_core, module) {
  module.doc() = "The compiled part of lbpw. Use the package's estimators instead.";
  module.attr("version") = LBPW_VERSION;
  py::register_local_exception_translator(raiseAsValueError);
  bindClassifying(module);
  bindPixelModels(module);
  module.def("save_classifier", saveWithLabelType);
  module.def("save_segmenter", savePixels<Segmenter>);
  module.def("save_inspector", savePixels<Inspector>);
  module.def("load", loadAnyModel);
  module.def("use_fastest_blas", useFastestBlas);
  module.def("code_map", codeMapOf);
}

}  // namespace lbpw::python
