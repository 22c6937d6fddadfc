#include <pybind11/stl.h>

#include "app/python/conversions.hpp"
#include "core/base/failure.hpp"
#include "core/base/parallel.hpp"
#include "core/dataset/labels/mask_file.hpp"
#include "core/tasks/tally.hpp"

namespace lbpw::python {
namespace {

py::array maskOfFile(const std::string& file, bool scribbles) {
  const FileLabels found = readMaskFile(file, scribbles ? LabelKind::Scribbles : LabelKind::Masks);
  cv::Mat values;
  maskOf(found.labels, found.legend).convertTo(values, CV_32S);
  return arrayOf(values.setTo(-1, found.labels == kUnlabelled));
}

void raiseAsSentence(std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param): pybind11's type.
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const py::builtin_exception& error) {
    error.set_error();
  } catch (...) {
    PyErr_SetObject(isOutOfMemory() ? PyExc_MemoryError : PyExc_ValueError, objectOf(describeFailure()).ptr());
  }
}

}  // namespace

// NOLINTNEXTLINE: the macro's own code.
PYBIND11_MODULE(_core, module) {
  module.doc() = "The compiled part of lbpw. Use the package's estimators instead.";
  module.attr("version") = LBPW_VERSION;
  py::register_local_exception_translator(raiseAsSentence);
  bindModels(module);
  bindCodes(module);
  bindObjects(module);
  bindSharding(module);
  module.def("use_fastest_blas", useFastestBlas);
  module.def("learns", [](const std::string& method) { return bool(findMethod(MethodSpec::parse(method).name).fit); });
  module.def("takes_classifier", [](const std::string& method) { return takesClassifier(MethodSpec::parse(method)); });
  module.def("task_of", [](const std::string& path) { return nameOf(taskOfLayout(DataSource{path})); });
  module.def("read_labels", maskOfFile);
  module.def("read_mask", [](const std::string& file) { return arrayOf(readBinaryMask(file)); });
  module.def("mean_iou", [](const py::array& truth, const py::array& found) {
    return meanIouOf(tallyOfPixels(matOf(truth), matOf(found)));
  });
}

}  // namespace lbpw::python
