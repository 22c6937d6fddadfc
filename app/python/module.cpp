#include <variant>

#include "app/python/conversions.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/dataset/run_files.hpp"
#include "core/store/container.hpp"
#include "core/store/pixel_model_file.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw::python {
namespace {

/// `notes` are what only Python knows of an estimator.
template <class Trained, TaskKind kTask>
void saveWithNotes(const Trained& model, const std::string& file, const std::string& notes) {
  const py::gil_scoped_release release;
  nlohmann::json saved = model.save();
  if constexpr (kTask == TaskKind::Classify)
    refuseToOverwriteInput(file, model.experiment().data, model.trainingData());
  saved.update({{"task", nameOf(kTask)}, {"python", notes}});
  writeContainer(kModelContainer, std::move(saved), file);
}

py::tuple loadAnyModel(const std::string& file) {
  std::variant<Segmenter, Inspector, Model> model;
  std::string notes, labelType;
  {
    const py::gil_scoped_release release;
    readContainer(kModelContainer, file, [&](const nlohmann::json& saved) {
      const TaskKind task = parseTask(saved.value("task", "classify"));
      if (task == TaskKind::Classify) model = Model::restore(saved);
      if (task == TaskKind::Segment) model = Segmenter::restore(saved);
      if (task == TaskKind::Inspect) model = Inspector::restore(saved);
      notes = saved.value("python", "{}");
      labelType = saved.value("label_type", "");
    });
  }
  return std::visit([&](auto& one) -> py::tuple { return py::make_tuple(std::move(one), notes, labelType); }, model);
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
  bindCodes(module);
  bindSharding(module);
  module.def("save", saveWithNotes<Model, TaskKind::Classify>);
  module.def("save", saveWithNotes<Segmenter, TaskKind::Segment>);
  module.def("save", saveWithNotes<Inspector, TaskKind::Inspect>);
  module.def("load", loadAnyModel);
  module.def("use_fastest_blas", useFastestBlas);
}

}  // namespace lbpw::python
