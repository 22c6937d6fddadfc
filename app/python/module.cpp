#include <pybind11/stl.h>

#include "app/python/conversions.hpp"
#include "core/analysis/timeline.hpp"
#include "core/base/failure.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/stored_stack.hpp"
#include "core/dataset/labels/mask_file.hpp"
#include "core/tasks/tally.hpp"

namespace lbpw::python {
namespace {

py::array valuesOfLabels(const FileLabels& found) {
  cv::Mat values;
  maskOf(found.labels, found.legend).convertTo(values, CV_32S);
  return arrayOf(values.setTo(-1, found.labels == kUnlabelled));
}

/// An array for each frame of the `source` that they label; None for a section without labels.
py::list masksOfFile(const std::string& file, bool scribbles, const py::tuple& source) {
  const LabelKind kind = scribbles ? LabelKind::Scribbles : LabelKind::Masks;
  py::list frames;
  const SampleSource marks{fs::path(file)};
  if (!fs::is_directory(file) && !hasSeveralFrames(marks)) {
    frames.append(valuesOfLabels(readMaskFile(file, kind)));
    return frames;
  }
  prefixingErrors("Cannot use " + file + ". ", [&] {
    SampleSource image = sampleOf(source).source();
    image.region.stack.spacing.reset();  // Files agree by what they say.
    const Geometry geometry = readGeometry(image);
    withDecodingErrors([&] {
      const StoredStack laid = openLaidOn(marks, image, geometry);
      for (int index = 0; index < geometry.frames(); ++index) {
        const StoredFrame frame = laid.frameAt(index);
        const FileLabels found = frame.pixels.empty() ? FileLabels() : labelsOfMask(frame, kind);
        frames.append(found.legend.size() > 0 ? py::object(valuesOfLabels(found)) : py::none());
      }
    });
  });
  return frames;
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
  module.def("read_labels", masksOfFile);
  module.def("read_mask", [](const std::string& file) { return arrayOf(readBinaryMask(file)); });
  module.def("mean_iou", [](const py::array& truth, const py::array& found) {
    return meanIouOf(tallyOfPixels(matOf(truth), matOf(found)));
  });
}

}  // namespace lbpw::python
