#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/learners/gaussians.hpp"
#include "core/learners/networks.hpp"
#include "core/tasks/segment/texture_learning.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMaskStages = 3;

struct MaskSteps : SegmentSteps {
  cv::Mat discriminants;  ///< Empty without codes.
  std::vector<Networks> stages;
  double edge = 1;

  /// The first stage sees filters and texture; the second, also the first one's map around each place; the last, on
  /// single pixels, the second one's map and the finest filters.
  FeatureMaps inputsOf(std::size_t stage, const Picture& part, FeatureCache& cache, const Job& job) const {
    const RegionFeatures features = cache.regions(part);
    FeatureMaps inputs = features.filters;
    if (!discriminants.empty()) {
      const FeatureMaps texture = textureProbabilities(cache.cells(part, codes), discriminants, kTextureWindows);
      append(inputs, resampled(texture, inputs.front().size()));
    }
    for (std::size_t earlier = 0; earlier < stage; ++earlier) {
      job.throwIfCancelled();
      const FeatureMaps found = stages[earlier].probabilities(inputs);
      const bool last = earlier + 2 == kMaskStages;
      FeatureMaps context = last ? found : contextOf(found);
      append(context, smoothedRegions(found, features, edge));
      if (last) inputs = pixelFilters(part);
      append(inputs, resampled(context, inputs.front().size()));
    }
    return inputs;
  }

  /// For each input of a stage, the spread that it is scaled to. A filter fades as the labelled `area` holds fewer
  /// independent values of it.
  std::vector<float> spreadsOf(std::size_t stage, int classCount, int bandCount, double area = 1) const {
    constexpr double kFewValues = 100;
    const auto spreadAt = [&](int scale) { return float(area / (area + kFewValues * std::pow(6 << scale, 2))); };
    const bool last = stage + 1 == kMaskStages;
    std::vector<float> spreads =
        last ? std::vector(pixelFilterCount(bandCount), 1.0F) : mapped(shapeFilterScales(bandCount), spreadAt);
    // The level changes with the exposure, and a discriminant fits its own training pixels too well.
    spreads.front() = 0.3F;
    if (!last) spreads.insert(spreads.end(), discriminants.rows, 0.4F);
    if (stage > 0) spreads.insert(spreads.end(), std::size_t(last ? 2 : kContextPlanes + 1) * classCount, 1.0F);
    return spreads;
  }

  Plan plan() const override {
    return {
        discriminants.empty() ? "networks on filters, with context" : "networks on texture and filters, with context",
        kFilterReach + kContextReach + kRegionReach + kInterpolationReach};
  }

  FeatureMaps probabilities(const Picture& part, FeatureCache& cache, const Job& job) const override {
    return stages.back().probabilities(inputsOf(kMaskStages - 1, part, cache, job));
  }

  nlohmann::json save() const override {
    nlohmann::json saved{{"learned_from", "masks"}, {"edge", edge}, {"stages", mapped(stages, &Networks::save)}};
    if (!discriminants.empty()) saved["discriminants"] = packAffine(discriminants);
    return saved;
  }
};

}  // namespace

SharedSteps learnFromMasks(const SegmentTraining& training, const Job& job) {
  const LabelledPatches& labelled = training.labelled;
  const auto steps = std::make_shared<MaskSteps>();
  steps->edge = typicalEdge(training, job.part(0, 0.1));
  if (training.settings.choice != CodeChoice::None) {
    steps->codes = learnCodes(training, job.part(0.1, 0.15));
    steps->discriminants = windowDiscriminants(training, steps->codes, job.part(0.15, 0.3));
  }
  for (std::size_t stage = 0; stage < kMaskStages; ++stage) {
    const Job own = job.part(0.3, 1).step(stage, kMaskStages);
    const auto inputs = [&](const LabelledPatch& patch) {
      return steps->inputsOf(stage, patch.picture, training.cache, own);
    };
    const Examples examples = examplesAt(labelled, labelled.pixels, inputs, own.part(0, 0.5));
    const bool last = stage + 1 == kMaskStages;
    std::vector<NetworkSettings> members(last ? 1 : 2);
    for (std::size_t member = 0; member < members.size(); ++member) {
      members[member] = {.hidden = last ? 16 + labelled.classCount() : 40,
                         .steps = std::max(150, examples.rows.rows / 128),
                         .batch = 256,
                         .decay = 3e-4F,
                         .noise = 0.2F,
                         .spreads = steps->spreadsOf(stage, labelled.classCount(), labelled.bandCount, labelled.area()),
                         .seed = deriveSeed(deriveSeed(training.seed, "stage", stage), "member", member)};
    }
    steps->stages.push_back(Networks::fit(examples, examples.rows, labelled.classCount(), members, own.part(0.5, 1)));
  }
  return steps;
}

SharedSteps restoreMaskSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount) {
  const auto steps = std::make_shared<MaskSteps>();
  steps->edge = saved.at("edge");
  requireConsistent(steps->edge > 0 && saved.at("stages").size() == kMaskStages);
  if (codes.bins() > 0)
    steps->discriminants =
        unpackAffine(saved.at("discriminants"), classCount * int(kTextureWindows.size()), codes.bins());
  steps->codes = std::move(codes);
  for (const nlohmann::json& stage : saved.at("stages")) {
    const auto inputCount = int(steps->spreadsOf(steps->stages.size(), classCount, bandCount).size());
    steps->stages.push_back(Networks::restore(stage, inputCount, classCount));
  }
  return steps;
}

}  // namespace lbpw
