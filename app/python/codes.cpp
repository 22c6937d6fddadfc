#include <pybind11/stl.h>

#include "app/python/conversions.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/decode.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/features/auto/layers.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/pattern/classic_codes.hpp"
#include "core/pattern/code_map.hpp"

namespace lbpw::python {
namespace {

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
    Picture picture = media.still();
    if (structure.value("levelled", false)) picture.step = Layers(picture, true).picture({}).step;
    return codeMap(picture, tests, {0, 0, shape.width, shape.height}, 0, job);
  }));
}

py::array classicCodesOf(const py::array& image, const std::vector<std::pair<double, double>>& ring, int method,
                         const py::tuple& control) {
  const cv::Mat pixels = matOf(image);
  const auto points = mapped(ring, [](const auto& point) { return cv::Point2d(point.first, point.second); });
  py::array_t<double> codes({pixels.rows, pixels.cols});
  const cv::Mat view = matOf(codes);
  runReleased(
      control, [&](const Job& job) { classicCodes(pixels, points, ClassicMethod(method), view, job); },
      pixels.total() <= kBriefPixels);
  return codes;
}

}  // namespace

void bindCodes(py::module_& module) {
  module.def("code_map", codeMapOf);
  module.def("classic_codes", classicCodesOf);
}

}  // namespace lbpw::python
