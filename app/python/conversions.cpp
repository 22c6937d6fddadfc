#include "app/python/conversions.hpp"

#include <pybind11/stl.h>
#include <tbb/task_arena.h>

#include <future>
#include <opencv2/core/utility.hpp>

#include "core/base/borrowed_setting.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/labelled_arrays.hpp"

namespace lbpw::python {
namespace {

/// NumPy's names of OpenCV's depths, from CV_8U on.
constexpr std::array<const char*, 7> kDepthNames{"uint8", "int8", "uint16", "int16", "int32", "float32", "float64"};

int depthOf(const py::array& array) {
  const auto found =
      std::ranges::find_if(kDepthNames, [&](const char* name) { return array.dtype().equal(py::dtype(name)); });
  if (found == kDepthNames.end()) throw py::type_error("The array's type is not one that the core takes.");
  return int(found - kDepthNames.begin());
}

/// OpenCV's own threads would not heed `n_jobs`, so it has none while a call runs.
BorrowedSetting serialOpenCv([]() -> BorrowedSetting::Restore {
  const int host = cv::getNumThreads();
  if (host <= 1) return [] {};
  cv::setNumThreads(1);
  return [host] { cv::setNumThreads(host); };
});

}  // namespace

cv::Mat matOf(const py::handle& array) {
  if (array.is_none()) return {};
  if (!py::isinstance<py::array>(array)) throw py::type_error("An array is needed.");
  const auto given = py::reinterpret_borrow<py::array>(array);
  if (given.ndim() < 2 || given.ndim() > 3 || (given.flags() & py::array::c_style) == 0)
    throw py::type_error("The array must be C-contiguous, of rows × columns (× bands).");
  const py::ssize_t bands = given.ndim() == 3 ? given.shape(2) : 1;
  if (bands < 1 || bands > CV_CN_MAX) throw Error("An image has 1 to " + std::to_string(CV_CN_MAX) + " bands.");
  if (std::max(given.shape(0), given.shape(1)) > std::numeric_limits<int>::max())
    throw Error("The array is too large.");
  return {int(given.shape(0)), int(given.shape(1)), CV_MAKETYPE(depthOf(given), int(bands)),
          const_cast<void*>(given.data())};
}

py::array arrayOf(const cv::Mat& mat) {
  std::vector<py::ssize_t> shape{mat.rows, mat.cols};
  if (mat.channels() > 1) shape.push_back(mat.channels());
  py::array array(py::dtype(kDepthNames.at(mat.depth())), shape);
  if (!mat.empty()) mat.copyTo(cv::Mat(mat.size(), mat.type(), array.mutable_data()));
  return array;
}

Sample sampleOf(const py::handle& source) {
  const auto parts = source.cast<py::tuple>();
  Sample sample{.path = parts[0].cast<std::string>(), .region = {.mask = parts[3].cast<std::string>()}};
  PixelArray pixels;
  if (parts[4].is_none()) {
    pixels.mask = matOf(parts[2]);
  } else {
    sample.region.stack.volumes = true;
    if (const auto text = parts[4].cast<std::string>(); !text.empty()) sample.region.stack.spacing = parseSpacing(text);
    if (!parts[2].is_none()) {
      for (const py::handle section : parts[2]) pixels.masks.push_back(matOf(section));
    }
  }
  for (const py::handle frame : parts[1].cast<py::list>()) pixels.frames.push_back(matOf(frame));
  if (!pixels.frames.empty()) sample.pixels = std::make_shared<PixelArray>(std::move(pixels));
  return sample;
}

Dataset samplesOf(const py::list& sources) { return {.samples = mapped(sources, sampleOf)}; }

Dataset labelledSamplesOf(const py::object& samples, TaskKind task, bool scribbles) {
  if (samples.is_none()) return {};
  using Names = std::optional<std::vector<std::string>>;
  using Numbers = std::optional<std::vector<double>>;
  const auto [sources, labels, groups, weights, labelImages, values] =
      samples.cast<std::tuple<py::list, Names, Names, Numbers, py::object, Numbers>>();
  Dataset dataset = samplesOf(sources);
  std::vector<std::string>& classes = dataset.classes = labels.value_or(dataset.classes);
  std::ranges::sort(classes, naturalLess);
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  for (std::size_t index = 0; Sample & sample : dataset.samples) {
    if (labels) sample.label = int(std::ranges::find(classes, labels->at(index)) - classes.begin());
    if (groups) sample.group = groups->at(index);
    if (weights) sample.weight = weights->at(index);
    if (values) sample.value = values->at(index);
    ++index;
  }
  if (values) dataset.task = TaskKind::Regress;
  if (!labelsPixels(task)) return dataset;
  std::vector<PixelArray> masks;
  for (const py::handle one : labelImages) masks.push_back(one.is_none() ? PixelArray{} : *sampleOf(one).pixels);
  if (task == TaskKind::Inspect) return toInspect(std::move(dataset), masks);
  return toSegment(std::move(dataset), masks, scribbles ? LabelKind::Scribbles : LabelKind::Masks);
}

py::object objectOf(const nlohmann::json& json) {
  if (json.is_object()) {
    py::dict fields;
    for (auto field = json.begin(); field != json.end(); ++field) fields[objectOf(field.key())] = objectOf(*field);
    return fields;
  }
  if (json.is_array()) {
    py::list items;
    for (const nlohmann::json& item : json) items.append(objectOf(item));
    return items;
  }
  if (json.is_string()) {
    const auto& text = json.get_ref<const std::string&>();
    return py::reinterpret_steal<py::object>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
  }
  if (json.is_binary())
    return py::bytes(reinterpret_cast<const char*>(json.get_binary().data()), json.get_binary().size());
  if (json.is_boolean()) return py::bool_(json.get<bool>());
  if (json.is_number_unsigned()) return py::int_(json.get<std::uint64_t>());
  if (json.is_number_integer()) return py::int_(json.get<std::int64_t>());
  if (json.is_number_float()) return py::float_(json.get<double>());
  return py::none();
}

void runReleased(const py::tuple& control, const std::function<void(const Job&)>& work, bool brief) {
  constexpr std::chrono::milliseconds kBetweenLooks{50};
  const py::object listener = control[0];
  const int threads = control[1].cast<int>();
  const std::scoped_lock serial(serialOpenCv);
  std::mutex mutex;
  Progress latest;
  std::stop_source stop;
  const Job job(stop.get_token(), [&](const Progress& progress) {
    const std::scoped_lock lock(mutex);
    latest = progress;
  });
  const auto run = [&] { threads > 0 ? tbb::task_arena(threads).execute([&] { work(job); }) : work(job); };
  std::future<void> done = std::async(brief ? std::launch::deferred : std::launch::async, run);
  const auto finishes = [&] {
    const py::gil_scoped_release release;
    if (brief) done.wait();
    return done.wait_for(kBetweenLooks) == std::future_status::ready;
  };
  const auto snapshot = [&] {
    const std::scoped_lock lock(mutex);
    return latest;
  };
  try {
    while (!finishes()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (const Progress now = snapshot(); !listener.is_none() && now.fraction < 1) listener(now.stage, now.fraction);
    }
  } catch (const std::exception&) {
    stop.request_stop();
    const py::gil_scoped_release release;
    done.wait();
    throw;
  }
  done.get();
  if (!listener.is_none()) listener(latest.stage, 1.0);
}

void acceptReport(const InputReport& report) {
  if (!report.skipped.empty())
    throw Error("Cannot use " + report.skipped.front().path.string() + ". " + report.skipped.front().reason);
  warnOf(report.warnings);
}

void warnOf(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) py::module_::import("lbpw._base").attr("warn")(objectOf(warning));
}

py::bytes pickled(const nlohmann::json& saved) {
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(saved);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

nlohmann::json unpickled(const py::bytes& bytes) { return nlohmann::json::from_cbor(std::string_view(bytes)); }

}  // namespace lbpw::python
