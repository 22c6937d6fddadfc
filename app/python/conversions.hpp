#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <nlohmann/json.hpp>

#include "core/tasks/any_model.hpp"

// Values on their way between Python and the core. lbpw/_core.pyi describes the Python side.
namespace lbpw::python {

namespace py = pybind11;

/// A view of a C-contiguous array of rows × columns (× bands), which must outlive it. None gives an empty one.
cv::Mat matOf(const py::handle& array);
/// A copy, of rows × columns (× bands).
py::array arrayOf(const cv::Mat& mat);

/// Views the pixels of a `Source`, which must outlive the result.
Sample sampleOf(const py::handle& source);
/// The same for a list of them, without labels.
Dataset samplesOf(const py::list& sources);
/// The same for `Samples`, with classes in the order in which a folder of them would be listed. None gives no samples.
Dataset labelledSamplesOf(const py::object& samples, TaskKind task = TaskKind::Classify, bool scribbles = false);

/// Text is decoded as file names are, so that every path survives.
py::object objectOf(const nlohmann::json& json);

/// Work on one image of no more values than this is brief.
constexpr std::size_t kBriefPixels = 1'000'000;

/// Runs `work` without the GIL, on as many threads as the `Control` allows. Meanwhile this thread tells the control's
/// listener of progress and lets Python handle signals; what either raises stops the work and is raised here.
/// `brief` work is over before anyone could stop it, and is spared a thread of its own.
void runReleased(const py::tuple& control, const std::function<void(const Job&)>& work, bool brief);

template <class Work>
auto released(const py::tuple& control, const Work& work, bool brief = false) {
  std::optional<std::invoke_result_t<Work, const Job&>> result;
  runReleased(
      control, [&](const Job& job) { result.emplace(work(job)); }, brief);
  return std::move(*result);
}

/// Throws for the first sample that was skipped, as results must stay in step with the caller's; else warns.
void acceptReport(const InputReport& report);
/// Issues each as an LBPWarning.
void warnOf(const std::vector<std::string>& warnings);

py::bytes pickled(const nlohmann::json& saved);
nlohmann::json unpickled(const py::bytes& bytes);

/// The extension's `Model`, of any task.
struct Trained {
  AnyModel model;

  nlohmann::json save() const;
  static Trained restore(const nlohmann::json& saved);
};

/// A class that pickles by its `save` and `restore`.
template <class T>
py::class_<T> storedClass(py::module_& module, const char* name) {
  return py::class_<T>(module, name)
      .def(py::pickle([](const T& value) { return pickled(value.save()); },
                      [](const py::bytes& bytes) { return T::restore(unpickled(bytes)); }));
}

void bindCodes(py::module_& module);
void bindObjects(py::module_& module);
void bindSharding(py::module_& module);
void bindModels(py::module_& module);

}  // namespace lbpw::python
