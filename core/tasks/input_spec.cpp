#include "core/tasks/input_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/json_arrays.hpp"
#include "core/codecs/decode.hpp"
#include "core/dataset/dataset_json.hpp"

namespace lbpw {

void InputSpec::requireSuitable(const Shape& shape) const {
  if ((shape.frames > 1) != (kind == MediaKind::Clip)) {
    throw Error(shape.frames > 1
                    ? "It is a clip, and the model classifies images. Its timeline labels it frame by frame."
                    : "It is an image, and the model classifies clips.");
  }
  const Shape& least = needs.leastShape;
  if (shape.width < least.width || shape.height < least.height) {
    throw Error(fmt::format("It is too small: {}×{} pixels, and the model needs {}×{}.", shape.width, shape.height,
                            least.width, least.height));
  }
  if (shape.frames < least.frames)
    throw Error(fmt::format("It is too short: {} frames, and the model needs {}.", shape.frames, least.frames));
}

Media InputSpec::open(const SampleSource& source, const Job& job) const {
  Media media = openMedia(source, preprocessing, needs.colour, white, job);
  requireSuitable(media.shape());
  requireBands(media.still().bands.empty() ? 1 : media.still().bands.channels());
  return media;
}

void InputSpec::requireBands(int count) const {
  if (bands > 1 && count > 1 && count != bands)
    throw Error(fmt::format("It has {} bands, and the model was trained on {}.", count, bands));
}

void saveInputSpec(const InputSpec& input, nlohmann::json& saved) {
  saved["kind"] = input.kind == MediaKind::Clip ? "clip" : "image";
  saved["white"] = whiteLevelToJson(input.white);
  saved["bands"] = input.bands;
}

InputSpec restoreInputSpec(const nlohmann::json& saved, const Experiment& experiment) {
  requireConsistent(experiment.methods.size() == 1);
  validate(experiment.preprocessing);
  const MediaKind kind = saved.at("kind") == "clip" ? MediaKind::Clip : MediaKind::Image;
  return {experiment.preprocessing, kind, resolve(experiment.methods.front(), {}, kind).needs,
          whiteLevelFromJson(saved.at("white")), saved.value("bands", 1)};
}

TrainingPlan planTraining(const Experiment& experiment, const Corpus& corpus, Samples samples) {
  if (experiment.methods.size() > 1)
    throw Error(fmt::format("A model has one method, not {}.", experiment.methods.size()));
  if (corpus.options().preprocessing != experiment.preprocessing)
    throw Error("The corpus was not prepared with the experiment's preprocessing, which new samples would get.");
  const ResolvedMethod method = resolveAll(experiment, corpus.kind()).front();
  const Corpus usable = corpus.atLeast(method.needs.leastShape);
  std::vector<int> taken(usable.size());
  std::iota(taken.begin(), taken.end(), 0);
  if (samples == Samples::Learnable) taken = usable.learnableSamples();
  requireTwoClasses(usable, taken);

  TrainingPlan plan{experiment, method, TrainingSet(usable, taken, experiment.seed), usable.dataset()};
  plan.experiment.methods = {{method.method->name, method.arguments.values()}};
  plan.input = {plan.experiment.preprocessing, corpus.kind(), method.needs, plan.training.white()};
  plan.dataset.samples.clear();
  std::vector<int> bands;
  bands.reserve(taken.size());
  for (const int sample : taken) {
    plan.dataset.samples.push_back(usable.dataset().samples[sample]);
    bands.push_back(usable.bandCount(sample));
  }
  std::ranges::sort(bands);
  if (method.needs.colour) plan.input.bands = bands[bands.size() / 2];
  return plan;
}

InputReport describeInBatches(const InputSpec& input, const Dataset& dataset,
                              const std::function<FeatureVector(std::size_t, const Media&)>& describe,
                              const BatchSink& sink, const Job& job) {
  struct Trouble {
    std::optional<std::string> failure;
    bool uncertainScale = false;
  };
  std::vector<Trouble> troubles(dataset.samples.size());
  const auto attempt = [&](std::size_t index) -> std::optional<FeatureVector> {
    try {
      const Media media = input.open(dataset.samples[index].source(), job.quiet());
      troubles[index].uncertainScale = media.scaleIsUncertain;
      return describe(index, media);
    } catch (const Error& error) {
      troubles[index] = {error.what()};
      return std::nullopt;
    }
  };
  inBatches(troubles.size(), attempt, sink, job);

  InputReport report{dataset.skipped, dataset.warnings};
  std::vector<std::string> uncertain;
  for (std::size_t index = 0; index < troubles.size(); ++index) {
    const auto& [failure, uncertainScale] = troubles[index];
    if (failure) report.skipped.push_back({dataset.samples[index].path, *failure});
    if (uncertainScale) uncertain.push_back(dataset.samples[index].path.string());
  }
  if (!uncertain.empty()) report.warnings.push_back(uncertainScaleWarning(uncertain));
  return report;
}

BatchSink oneByOne(const Dataset& dataset, const std::function<void(const Sample&, const FeatureVector&)>& take) {
  return [&](std::span<const std::size_t> indices, std::span<const FeatureVector> features, const Job& /*job*/) {
    for (std::size_t place = 0; place < indices.size(); ++place) take(dataset.samples[indices[place]], features[place]);
  };
}

}  // namespace lbpw
