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

/// What a stage's networks see.
enum class MaskStage {
  Features,  ///< Filters and texture.
  Context,   ///< Those, and the map of the stage before around each place.
  Across,    ///< Only in volumes: filters, the map of the stage before, and perhaps those of other sections.
  Pixels,    ///< On single pixels, the map of the stage before and the finest filters.
};

/// σ in cells of the blurs in which another section's map is seen.
constexpr std::array kAcrossBlurs{1.0, 4.0};
/// For each class: the lesser and the greater of above and below, in each blur and at both `stepsAcross`.
constexpr int kAcrossPlanes = 2 * kAcrossBlurs.size() * 2;

std::array<int, 2> stepsAcross(const DepthScale& scale) {
  const int near = scale.stepFor(4);
  return {near, std::max(scale.stepFor(10), near + scale.stepFor(0))};
}

/// A section's map on the filters' grid, from its features.
using SectionMapper = std::function<FeatureMaps(const FeatureMaps& features, const RegionFeatures&)>;

struct MaskSteps : SegmentSteps {
  cv::Mat discriminants;  ///< Empty without codes.
  std::vector<Networks> stages;
  double edge = 1;

  std::vector<MaskStage> stageKinds() const {
    using enum MaskStage;
    return depth.ofVolumes() ? std::vector{Features, Context, Across, Pixels} : std::vector{Features, Context, Pixels};
  }

  FeatureMaps featuresOf(Column& column, int section, const RegionFeatures& regions, FeatureCache& cache) const {
    FeatureMaps inputs = regions.filters;
    if (!discriminants.empty()) {
      const CellHistograms cells = cache.cells(column.part(section), codes);
      append(inputs, resampled(textureProbabilities(cells, discriminants, kTextureWindows), inputs.front().size()));
    }
    append(inputs, depth.features(column, section, cache));
    return inputs;
  }

  FeatureMaps withContext(FeatureMaps inputs, const FeatureMaps& found, const RegionFeatures& regions) const {
    append(inputs, contextOf(found));
    append(inputs, smoothedRegions(found, regions, edge));
    return inputs;
  }

  FeatureMaps mapInPlane(const FeatureMaps& features, const RegionFeatures& regions) const {
    return stages[1].probabilities(withContext(features, stages[0].probabilities(features), regions));
  }

  FeatureMaps inputsAcross(Column& column, int section, const RegionFeatures& regions, const SectionMapper& mapOf,
                           FeatureCache& cache, const Job& job) const {
    const std::array steps = stepsAcross(column.scale());
    const bool beside = depth.uses(DepthPart::Maps);
    const auto mapAt = [&](int offset) {
      return column.kept(Column::Kind::Map, 0, section + offset, beside ? steps.back() : 0, [&](int at) {
        job.throwIfCancelled();
        const RegionFeatures own = at == section ? regions : cache.regions(column.part(at));
        return mapOf(featuresOf(column, at, own, cache), own);
      });
    };
    FeatureMaps inputs = withContext(regions.filters, mapAt(0), regions);
    if (!beside) return inputs;
    for (const int step : steps) {
      for (const double sigma : kAcrossBlurs) {
        const FeatureMaps below = blurred(mapAt(-step), sigma);
        const FeatureMaps above = blurred(mapAt(step), sigma);
        for (std::size_t label = 0; label < below.size(); ++label)
          append(inputs, {cv::min(below[label], above[label]), cv::max(below[label], above[label])});
      }
    }
    return inputs;
  }

  /// Of any stage but `Across`.
  FeatureMaps inputsOf(MaskStage stage, Column& column, int section, FeatureCache& cache, const Job& job) const {
    const RegionFeatures regions = cache.regions(column.part(section));
    FeatureMaps found;
    if (stage == MaskStage::Pixels && depth.ofVolumes()) {
      const SectionMapper mapOf = std::bind_front(&MaskSteps::mapInPlane, this);
      found = stages[2].probabilities(inputsAcross(column, section, regions, mapOf, cache, job));
    } else {
      FeatureMaps features = featuresOf(column, section, regions, cache);
      job.throwIfCancelled();
      if (stage == MaskStage::Features) return features;
      if (stage == MaskStage::Context) return withContext(features, stages[0].probabilities(features), regions);
      found = mapInPlane(features, regions);
    }
    job.throwIfCancelled();
    append(found, smoothedRegions(found, regions, edge));
    FeatureMaps inputs = pixelFilters(column.part(section));
    append(inputs, resampled(found, inputs.front().size()));
    return inputs;
  }

  /// For each input of a stage, the spread that it is scaled to. A filter fades as the labelled `area` holds fewer
  /// independent values of it.
  std::vector<float> spreadsOf(MaskStage stage, int classCount, int bandCount, double area = 1) const {
    constexpr double kFewValues = 100;
    const auto spreadAt = [&](int scale) { return float(area / (area + kFewValues * std::pow(6 << scale, 2))); };
    const bool last = stage == MaskStage::Pixels;
    std::vector<float> spreads =
        last ? std::vector(pixelFilterCount(bandCount), 1.0F) : mapped(shapeFilterScales(bandCount), spreadAt);
    // The level changes with the exposure, and a discriminant fits its own training pixels too well.
    spreads.front() = 0.3F;
    if (stage <= MaskStage::Context) {
      for (int row = 0; row < discriminants.rows; ++row)
        spreads.push_back(depth.ofVolumes() ? 0.4F * spreadAt(2 + row / classCount) : 0.4F);
      std::ranges::transform(depth.scales(), std::back_inserter(spreads), spreadAt);
    }
    int planes = stage == MaskStage::Features ? 0 : last ? 2 : kContextPlanes + 1;
    if (stage == MaskStage::Across && depth.uses(DepthPart::Maps)) planes += kAcrossPlanes;
    spreads.insert(spreads.end(), std::size_t(planes) * classCount, 1.0F);
    return spreads;
  }

  Plan plan() const override {
    const int contexts = depth.ofVolumes() ? 2 : 1;
    return {
        discriminants.empty() ? "networks on filters, with context" : "networks on texture and filters, with context",
        kFilterReach + contexts * kContextReach + kRegionReach + kInterpolationReach};
  }

  int sectionsBeside(const DepthScale& scale) const override {
    return depth.uses(DepthPart::Maps) ? stepsAcross(scale).back() : 0;
  }

  FeatureMaps probabilities(Column& column, int section, FeatureCache& cache, const Job& job) const override {
    return stages.back().probabilities(inputsOf(MaskStage::Pixels, column, section, cache, job));
  }

  nlohmann::json save() const override {
    nlohmann::json saved{{"learned_from", "masks"}, {"edge", edge}, {"stages", mapped(stages, &Networks::save)}};
    if (!discriminants.empty()) saved["discriminants"] = packAffine(discriminants);
    return saved;
  }
};

/// Learns one stage after another.
class MaskTraining {
 public:
  MaskTraining(const SegmentTraining& training, MaskSteps& steps)
      : training_(training), labelled_(training.labelled), steps_(steps), area_(labelled_.independentArea()) {}

  void learn(MaskStage stage, const Job& job) {
    if (stage == MaskStage::Across) steps_.depth.trials.push_back({.part = DepthPart::Maps, .used = true});
    const auto inputs = [&](const LabelledPatch& patch) { return inputsOf(stage, patch, job); };
    Examples examples = examplesAt(labelled_, labelled_.pixels, inputs, job.part(0, 0.5));
    if (stage == MaskStage::Features && labelled_.inVolumes) chooseFeatures(examples, job.quiet());
    if (stage == MaskStage::Across) {
      const int columns = kAcrossPlanes * labelled_.classCount();
      const DepthTrial trial = steps_.depth.trials.back() =
          tryInDepth(DepthPart::Maps, columns, examples, folds_, settingsOf(stage, 0), job.quiet());
      if (!trial.used) examples.rows = examples.rows.colRange(0, examples.rows.cols - columns).clone();
    }
    std::vector members{settingsOf(stage, 0)};
    if (stage != MaskStage::Pixels) members.push_back(settingsOf(stage, 1));
    steps_.stages.push_back(Networks::fit(examples, examples.rows, labelled_.classCount(), members, job.part(0.5, 1)));
  }

 private:
  NetworkSettings settingsOf(MaskStage stage, std::size_t member) const {
    // A volume's pixels show the same few things over and over.
    const bool repetitive = labelled_.inVolumes && stage <= MaskStage::Context;
    return {.hidden = stage == MaskStage::Pixels ? 16 + labelled_.classCount() : 40,
            .steps = std::max(150, int(labelled_.pixels.size()) / 128),
            .batch = 256,
            .decay = 3e-4F,
            .noise = repetitive ? 0.3F : 0.2F,
            .spreads = steps_.spreadsOf(stage, labelled_.classCount(), labelled_.bandCount, area_),
            .seed = deriveSeed(deriveSeed(training_.seed, "stage", steps_.stages.size()), "member", member)};
  }

  /// The stage across the sections learns from maps of pixels that their networks have not seen. On the others a map
  /// is too good, and would seem to need no help.
  FeatureMaps inputsOf(MaskStage stage, const LabelledPatch& patch, const Job& job) const {
    if (stage != MaskStage::Across) return steps_.inputsOf(stage, *patch.column, patch.section, training_.cache, job);
    const auto heldOutMap = [&](const FeatureMaps& features, const RegionFeatures&) {
      FeatureMaps found = ofFolds_[1].probabilities(features);
      const FeatureMaps other = ofFolds_[0].probabilities(features);
      const cv::Mat inSecond = folds_.secondOn(patch, kShapeCell);
      for (std::size_t label = 0; label < found.size(); ++label) other[label].copyTo(found[label], inSecond);
      return found;
    };
    return steps_.inputsAcross(*patch.column, patch.section, training_.cache.regions(patch.picture), heldOutMap,
                               training_.cache, job);
  }

  void chooseFeatures(Examples& examples, const Job& job) {
    folds_ = PixelFolds(labelled_, labelled_.pixels);
    chooseDepthFeatures(steps_.depth, examples, folds_, settingsOf(MaskStage::Features, 0), job);
    ofFolds_ = folds_.fitEach(examples, settingsOf(MaskStage::Features, 0), job);
  }

  const SegmentTraining& training_;
  const LabelledPatches& labelled_;
  MaskSteps& steps_;
  double area_;
  PixelFolds folds_;
  std::array<Networks, 2> ofFolds_;
};

}  // namespace

SharedSteps learnFromMasks(const SegmentTraining& training, const Job& job) {
  const auto steps = std::make_shared<MaskSteps>();
  steps->edge = typicalEdge(training, job.part(0, 0.1));
  steps->depth = DepthChoice::toTry(training.labelled);
  if (training.settings.choice != CodeChoice::None) {
    steps->codes = learnCodes(training, job.part(0.1, 0.15));
    steps->discriminants = windowDiscriminants(training, steps->codes, job.part(0.15, 0.3));
  }
  MaskTraining stages(training, *steps);
  const std::vector<MaskStage> kinds = steps->stageKinds();
  for (std::size_t stage = 0; stage < kinds.size(); ++stage)
    stages.learn(kinds[stage], job.part(0.3, 1).step(stage, kinds.size()));
  return steps;
}

SharedSteps restoreMaskSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount) {
  const auto steps = std::make_shared<MaskSteps>();
  steps->edge = saved.at("edge");
  steps->depth = saved.value("depth", DepthChoice());
  const std::vector<MaskStage> kinds = steps->stageKinds();
  requireConsistent(steps->edge > 0 && saved.at("stages").size() == kinds.size());
  if (codes.bins() > 0)
    steps->discriminants =
        unpackAffine(saved.at("discriminants"), classCount * int(kTextureWindows.size()), codes.bins());
  steps->codes = std::move(codes);
  for (const nlohmann::json& stage : saved.at("stages")) {
    const auto inputCount = int(steps->spreadsOf(kinds[steps->stages.size()], classCount, bandCount).size());
    steps->stages.push_back(Networks::restore(stage, inputCount, classCount));
  }
  return steps;
}

}  // namespace lbpw
