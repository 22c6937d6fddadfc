#include <pybind11/stl.h>

#include "app/python/conversions.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/dataset/duplicates.hpp"
#include "core/learners/classifier_settings.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/tasks/classify/landmark_training.hpp"

// What a cluster needs to train as one machine would.
namespace lbpw::python {
namespace {

py::list sketchesOf(const std::string& settings, const py::list& sources, const py::tuple& control) {
  const std::vector<Sample> samples = samplesOf(sources).samples;
  const ReadOptions reading{.preprocessing = preprocessingFromJson(nlohmann::json::parse(settings).at("preprocessing")),
                            .sketch = true};
  std::vector<SketchedSample> found(samples.size());
  const auto sketchOne = [&](std::size_t index, const Job& job) {
    PreparedSample prepared = prefixingErrors("Cannot use " + samples[index].path.string() + ". ", [&] {
      return PreparedSample(samples[index].source(), reading, job.quiet());
    });
    found[index] = {prepared.facts().hash, prepared.takeSketch()};
  };
  runReleased(
      control, [&](const Job& job) { parallelFor(found.size(), job, [&](std::size_t at) { sketchOne(at, job); }); },
      false);
  py::list rows;
  for (std::size_t index = 0; const auto& [hash, sketch] : found) {
    // Dask sends bytes several times as fast as so many small arrays.
    const py::bytes levels(sketch.levels.ptr<char>(), sketch.levels.total());
    rows.append(py::make_tuple(py::bytes(samples[index++].path.string()), hash, levels, sketch.black, sketch.step));
  }
  return rows;
}

std::vector<std::uint64_t> duplicateKeysOf(const py::list& rows, const std::vector<int>& labels,
                                           const py::tuple& control) {
  Dataset dataset;
  dataset.classes.resize(std::ranges::max(labels) + 1);
  std::vector<SketchedSample> sketched;
  std::set<std::uint64_t> distinct;
  for (const py::handle row : rows) {
    const auto [path, hash, levels, black, step] =
        row.cast<std::tuple<std::string, std::uint64_t, std::string_view, double, double>>();
    dataset.samples.push_back({.path = path, .label = labels.at(sketched.size())});
    const cv::Mat view(1, int(levels.size()), CV_8U, const_cast<char*>(levels.data()));
    sketched.push_back({hash, {levels.empty() ? cv::Mat() : view.reshape(1, Sketch::kSide), black, step}});
    distinct.insert(hash);
  }
  if (distinct.size() < sketched.size())
    warnOf({fmt::format("Found {} in all.", countOf(sketched.size() - distinct.size(), "exact duplicate"))});
  auto keys = released(control, [&](const Job& job) { return findDuplicates(dataset, sketched, job); });
  warnOf(dataset.warnings);
  return keys;
}

py::tuple landmarkPlanOf(const std::vector<int>& labels, const std::vector<int>& units,
                         const std::vector<int>& classSizes, int count, std::uint64_t seed) {
  const LandmarkPlan plan = planLandmarks(labels, units, landmarkQuotas(classSizes, count), seed);
  return py::make_tuple(plan.landmarks, plan.heldOut, plan.others, plan.waiting);
}

py::array shardSumsOf(const Trained& trained, const std::vector<int>& classSizes, const py::object& given,
                      const py::tuple& control) {
  const Model& pilot = *sampleModelOf(trained.model);
  Dataset shard = labelledSamplesOf(given);
  const std::vector<std::string>& classes = pilot.trainingData().classes;
  for (Sample& sample : shard.samples)
    sample.label = int(std::ranges::find(classes, shard.classes.at(sample.label)) - classes.begin());
  return arrayOf(released(control, [&](const Job& job) { return sumsOfShard(pilot, classSizes, shard, job); }));
}

Trained finishedFromSums(const Trained& pilot, const std::vector<int>& classSizes, const py::object& sums,
                         const py::object& heldOutSums, const std::vector<int>& heldOut, const py::tuple& control) {
  const cv::Mat most = matOf(sums), rest = matOf(heldOutSums);
  const Model model = released(control, [&](const Job& job) {
    return modelFromSums(*sampleModelOf(pilot.model), classSizes, most, rest, heldOut, job);
  });
  return {taskKindOf(pilot.model) == TaskKind::Regress ? AnyModel(Regressor(model)) : AnyModel(model)};
}

}  // namespace

void bindSharding(py::module_& module) {
  module.def("sketches", sketchesOf);
  module.def("duplicate_keys", duplicateKeysOf);
  module.def("most_landmarks", [](int classes) { return ClassifierSettings().mostLandmarks(classes); });
  module.def("plan_landmarks", landmarkPlanOf);
  module.def("shard_sums", shardSumsOf);
  module.def("finish", finishedFromSums);
}

}  // namespace lbpw::python
