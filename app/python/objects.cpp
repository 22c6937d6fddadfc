#include <pybind11/stl.h>

#include "app/python/conversions.hpp"
#include "core/base/lists.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw::python {
namespace {

/// The columns of the table of objects, with classes as indices. `image` has each image's count of objects, and `unit`
/// its unit.
py::dict objectsWith(const Trained& trained, const py::list& sources, const std::optional<std::string>& pixelSize,
                     const std::string& leastArea, bool fillHoles, bool split, const std::vector<int>& classes,
                     const py::tuple& control) {
  const PixelRequest request{.pixelSize = pixelSize ? std::optional(parsePixelSize(*pixelSize)) : std::nullopt,
                             .objects = ObjectSettings{parseArea(leastArea), fillHoles, split},
                             .objectClasses = classes};
  const Dataset samples = samplesOf(sources);
  const Predictions found =
      released(control, [&](const Job& job) { return predictAll(trained.model, samples, job, request); });
  acceptReport({found.skipped, found.warnings});
  const auto column = [&](auto field) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(field), const MeasuredObject&>>> values;
    for (const Prediction& one : found.predictions)
      std::ranges::transform(one.objects, std::back_inserter(values), field);
    return py::array(std::ssize(values), values.data());
  };
  py::list counts, units;
  for (const Prediction& one : found.predictions) {
    counts.append(one.objects.size());
    units.append(one.pixelSize.unit);
  }
  py::dict table;
  table["image"] = counts;
  table["class"] = column(&MeasuredObject::label);
  table["object"] = column(&MeasuredObject::number);
  const ObjectColumns columns = objectColumnsOf(found.predictions);
  if (columns.timed) table["frame"] = column(&MeasuredObject::time);
  table["x"] = column([](const MeasuredObject& object) { return object.centre.x; });
  table["y"] = column([](const MeasuredObject& object) { return object.centre.y; });
  if (columns.solid)
    table["z"] = column([](const MeasuredObject& object) { return object.isSolid() ? object.centreSection : NAN; });
  table["pixels"] = column(&MeasuredObject::pixels);
  for (const ObjectMeasure& measure : columns.measures) {
    table[measure.key] = column([&](const MeasuredObject& object) {
      return measure.appliesTo(object.isSolid()) ? object.*measure.value : NAN;
    });
  }
  table["touches_border"] = column([](const MeasuredObject& object) { return int(object.touchesBorder); });
  table["unit"] = units;
  return table;
}

/// For each source and each of its times, the classes' shares.
auto sharesWith(const Trained& trained, const py::list& sources, const py::tuple& control) {
  const Dataset samples = samplesOf(sources);
  const Predictions found = released(control, [&](const Job& job) { return predictAll(trained.model, samples, job); });
  acceptReport({found.skipped, found.warnings});
  return mapped(found.predictions, [](const Prediction& one) {
    return mapped(timePointsOf({&one, 1}), [](const Prediction& point) { return areaShares(point.areas); });
  });
}

}  // namespace

void bindObjects(py::module_& module) {
  module.def("objects", objectsWith);
  module.def("shares", sharesWith);
}

}  // namespace lbpw::python
