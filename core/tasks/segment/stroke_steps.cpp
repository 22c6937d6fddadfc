#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <optional>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/edge_smoothing.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/learners/gaussians.hpp"
#include "core/learners/networks.hpp"
#include "core/tasks/segment/texture_learning.hpp"

namespace lbpw {
namespace {

constexpr double kTextureSmoothing = 6;
/// From this share on, texture outweighs the networks wherever they are in doubt.
constexpr double kLargeShare = 0.3;

/// `target` becomes (1 − `share`) · `target` + `share` · `other`.
void mixIn(FeatureMaps& target, const FeatureMaps& other, double share) {
  for (std::size_t label = 0; label < target.size(); ++label)
    cv::addWeighted(target[label], 1 - share, other[label], share, 0, target[label]);
}

struct StrokeSteps : SegmentSteps {
  double textureShare = 0;
  cv::Mat discriminant;             ///< Unless the share is 0.
  std::optional<Networks> regions;  ///< Unless it is 1.
  std::optional<Networks> pixels;   ///< Likewise, and not in a draft.
  double edge = 1;

  FeatureMaps byTexture(const Picture& part, FeatureCache& cache) const {
    return textureProbabilities(cache.cells(part, codes), discriminant, std::array{kStrokeWindow});
  }

  FeatureMaps inputsOf(Column& column, int section, const RegionFeatures& features, FeatureCache& cache) const {
    FeatureMaps inputs = features.filters;
    append(inputs, depth.features(column, section, cache));
    return inputs;
  }

  std::vector<int> inputScales(int bandCount) const {
    std::vector<int> scales = shapeFilterScales(bandCount);
    std::ranges::copy(depth.scales(), std::back_inserter(scales));
    return scales;
  }

  Plan plan() const override {
    const std::string networks = "networks on filters, smoothed within edges";
    const std::string texture = fmt::format("texture in windows of {} pixels", kStrokeWindow * CellHistograms::kCell);
    const int textureReach = kCodeReach + gaussianReach(windowSigma(kStrokeWindow)) + gaussianReach(kTextureSmoothing);
    if (!regions) return {texture, textureReach + kInterpolationReach, true, 0, kTextureSmoothing};
    return {
        textureShare > 0 ? fmt::format("texture ({:.0f}%) and {}", std::ceil(100 * textureShare), networks) : networks,
        kFilterReach + kRegionReach + kInterpolationReach, textureShare >= kLargeShare};
  }

  FeatureMaps probabilities(Column& column, int section, FeatureCache& cache, const Job& job) const override {
    constexpr double kPixelShare = 0.3;
    const Picture part = column.part(section);
    FeatureMaps texture;
    if (textureShare > 0)
      texture = resampled(blurred(byTexture(part, cache), kTextureSmoothing / CellHistograms::kCell), sizeOf(part));
    if (!regions) return texture;
    const RegionFeatures features = cache.regions(part);
    job.throwIfCancelled();
    FeatureMaps found = regions->probabilities(inputsOf(column, section, features, cache));
    found = resampled(smoothedRegions(found, features, edge), sizeOf(part));
    job.throwIfCancelled();
    if (pixels) mixIn(found, pixels->probabilities(pixelFilters(part)), kPixelShare);
    if (!texture.empty()) mixIn(found, texture, textureShare);
    return found;
  }

  nlohmann::json save() const override {
    nlohmann::json saved{{"learned_from", "strokes"}, {"texture_share", textureShare}, {"edge", edge}};
    if (textureShare > 0) saved["discriminants"] = packAffine(discriminant);
    if (regions) saved["regions"] = regions->save();
    if (pixels) saved["pixels"] = pixels->save();
    return saved;
  }
};

/// A cell that a class's strokes reach without crossing an edge.
struct ReachedCell {
  LabelledPixel pixel;
  double weight = 0;
};

std::vector<ReachedCell> cellsReached(const SegmentTraining& training, int index, double edge) {
  constexpr int kLevels = 5;
  constexpr float kLeastReach = 0.003F;
  const LabelledPatch& patch = training.labelled.patches[index];
  const FeatureMaps edges = training.cache.regions(patch.picture).edges;
  const FeatureMaps strokes = mapped(indicesBelow(training.labelled.classCount()), [&](int label) {
    cv::Mat painted;
    resampled(patch.labels == label, edges.front().size()).convertTo(painted, CV_32F, 1.0 / 255);
    return painted;
  });
  const FeatureMaps spread = smoothedWithinEdges(strokes, edges, 2 * edge, kLevels);
  std::vector<ReachedCell> reached;
  for (int label = 0; label < std::ssize(spread); ++label) {
    std::vector<cv::Point> cells;
    cv::findNonZero(spread[label] > kLeastReach, cells);
    for (const cv::Point cell : cells) {
      const cv::Point place = cell * kShapeCell;
      const float reach = spread[label].at<float>(cell);
      const int painted = patch.labels.at<uchar>(place);
      if (painted != label && painted != kUnlabelled) continue;
      if (!patch.picture.mask.empty() && patch.picture.mask.at<uchar>(place) == 0) continue;
      if (std::ranges::any_of(spread, [&](const cv::Mat& other) { return other.at<float>(cell) > reach; })) continue;
      reached.push_back({{index, place, label}, std::sqrt(reach)});
    }
  }
  return reached;
}

/// The strokes' pixels, and for each about two more from the flat surroundings of its class's strokes. People paint in
/// the middle of a region, and its rim looks different to every filter.
std::vector<LabelledPixel> grownPixels(const SegmentTraining& training, double edge, const Job& job) {
  constexpr double kGrownPerPainted = 2;
  const LabelledPatches& labelled = training.labelled;
  std::vector<std::vector<ReachedCell>> reached(labelled.patches.size());
  forEachPatch(labelled, job, [&](int patch) { reached[patch] = cellsReached(training, patch, edge); });
  std::vector<double> totals(labelled.classCount());
  for (const std::vector<ReachedCell>& cells : reached) {
    for (const auto& [pixel, weight] : cells) totals[pixel.label] += weight;
  }
  std::vector<LabelledPixel> pixels = labelled.pixels;
  const std::vector<int> painted = sizesOfClasses(mapped(pixels, &LabelledPixel::label), labelled.classCount());
  std::vector<double> due(totals.size());
  for (const std::vector<ReachedCell>& cells : reached) {
    for (const auto& [pixel, weight] : cells) {
      double& own = due[pixel.label];
      for (own += weight / totals[pixel.label] * kGrownPerPainted * painted[pixel.label]; own >= 1; --own)
        pixels.push_back(pixel);
    }
  }
  Random(deriveSeed(training.seed, "grown")).shuffle(pixels);
  return pixels;
}

/// Below the rows of `pixels` come those of the pixels drawn anywhere, which have no labels.
Examples examplesOfStrokes(const LabelledPatches& labelled, std::vector<LabelledPixel> pixels,
                           const std::function<FeatureMaps(const LabelledPatch&)>& mapsOf, const Job& job) {
  const std::size_t count = pixels.size();
  pixels.insert(pixels.end(), labelled.anywhere.begin(), labelled.anywhere.end());
  Examples all = examplesAt(labelled, pixels, mapsOf, job);
  all.labels.resize(count);
  return all;
}

Networks fitToStrokes(const Examples& all, int classCount, std::span<const NetworkSettings> members, const Job& job) {
  const auto count = int(all.labels.size());
  return Networks::fit({all.rows.rowRange(0, count), all.labels}, all.rows.rowRange(count, all.rows.rows), classCount,
                       members, job);
}

/// A filter as wide as a stroke is long has one value along it, and parts the strokes whatever it measures. So each
/// member sees the wider filters more faintly, by its own factor from one scale to the next.
void learnRegions(const SegmentTraining& training, StrokeSteps& steps, const Job& job) {
  const LabelledPatches& labelled = training.labelled;
  const auto members = [&] {
    std::vector<NetworkSettings> all;
    for (const double fading : {3.0, 1.5, 1.1}) {
      const auto spreadAt = [&](int scale) { return float(std::pow(fading, -scale)); };
      all.push_back({.spreads = mapped(steps.inputScales(labelled.bandCount), spreadAt),
                     .seed = deriveSeed(training.seed, "regions", all.size())});
    }
    return all;
  };
  const auto inputs = [&](const LabelledPatch& patch) {
    return steps.inputsOf(*patch.column, patch.section, training.cache.regions(patch.picture), training.cache);
  };
  steps.edge = typicalEdge(training, job.part(0, 0.4));
  steps.depth = DepthChoice::toTry(labelled);
  const std::vector<LabelledPixel> pixels = grownPixels(training, steps.edge, job.part(0.4, 0.6));
  Examples examples = examplesOfStrokes(labelled, pixels, inputs, job.part(0.6, 0.8));
  if (labelled.inVolumes) chooseDepthFeatures(steps.depth, examples, {labelled, pixels}, members()[1], job.quiet());
  steps.regions = fitToStrokes(examples, labelled.classCount(), members(), job.part(0.8, 1));
}

Networks learnPixels(const SegmentTraining& training, const Job& job) {
  const LabelledPatches& labelled = training.labelled;
  const std::array members{NetworkSettings{.hidden = 8,
                                           .noise = 0.3F,
                                           .spreads = std::vector(pixelFilterCount(labelled.bandCount), 1.0F),
                                           .seed = deriveSeed(training.seed, "pixels")}};
  const auto filters = [](const LabelledPatch& patch) { return pixelFilters(patch.picture); };
  return fitToStrokes(examplesOfStrokes(labelled, labelled.pixels, filters, job.part(0, 0.5)), labelled.classCount(),
                      members, job.part(0.5, 1));
}

/// The best class at each pixel of `anywhere`, in each of the two maps whose planes `mapsOf` gives in turn.
std::array<std::vector<int>, 2> classesInMaps(const LabelledPatches& labelled,
                                              const std::function<FeatureMaps(const LabelledPatch&)>& mapsOf,
                                              const Job& job) {
  const cv::Mat rows = examplesAt(labelled, labelled.anywhere, mapsOf, job).rows;
  const auto bestFrom = [&](int column) {
    return mapped(indicesBelow(rows.rows), [&](int row) {
      const auto* first = rows.ptr<float>(row, column);
      return int(std::max_element(first, first + labelled.classCount()) - first);
    });
  };
  return {bestFrom(0), bestFrom(labelled.classCount())};
}

/// The mean IoU over the painted classes.
double overlapOfMaps(const std::vector<int>& one, const std::vector<int>& other, const LabelledPatches& labelled) {
  const std::vector<int> painted =
      indicesWhere(labelled.areas.size(), [&](int label) { return labelled.areas[label] > 0; });
  const auto overlapOf = [&](int label) {
    const cv::Mat first = cv::Mat(one) == label;
    const cv::Mat second = cv::Mat(other) == label;
    return cv::countNonZero(first & second) / std::max<double>(cv::countNonZero(first | second), 1);
  };
  return totalOf(mapped(painted, overlapOf)) / double(painted.size());
}

/// Both learners fit a few strokes perfectly, so the strokes cannot rank them; the rest of the image can.
double shareOfTexture(const SegmentTraining& training, const StrokeSteps& steps, const Networks& regions,
                      const Job& job) {
  const LabelledPatches& labelled = training.labelled;
  const auto ramp = [](double value, double from, double to) {
    return std::clamp((value - from) / (to - from), 0.0, 1.0);
  };
  const auto textureMaps = [&](const LabelledPatch& patch) {
    FeatureMaps maps = steps.byTexture(patch.picture, training.cache);
    append(maps, blurred(maps, kRegionSigma / CellHistograms::kCell));
    return maps;
  };
  const auto networkMaps = [&](const LabelledPatch& patch) {
    const RegionFeatures features = training.cache.regions(patch.picture);
    FeatureMaps maps = regions.probabilities(steps.inputsOf(*patch.column, patch.section, features, training.cache));
    append(maps, smoothedRegions(maps, features, steps.edge));
    return maps;
  };
  // Texture has a say as far as its map consists of wide regions,
  const auto [texture, calmTexture] = classesInMaps(labelled, textureMaps, job.part(0, 0.5));
  const double calm = overlapOfMaps(texture, calmTexture, labelled);
  const double wide = ramp(calm, 0.82, 0.92);
  if (wide == 0) return 0;
  // and smoothing changes it less than it changes the networks' map.
  const auto [networks, calmNetworks] = classesInMaps(labelled, networkMaps, job.part(0.5, 1));
  const double calmer = ramp(calm - overlapOfMaps(networks, calmNetworks, labelled), 0, 0.06);
  // Networks that find much the same regions keep a say even then: they err in other places.
  // Texture sees nothing of depth, and gives way as far as that helps.
  return steps.depth.errorRatio() * wide * calmer *
         (1 - 0.4 * ramp(overlapOfMaps(calmTexture, calmNetworks, labelled), 0.5, 0.7));
}

}  // namespace

SharedSteps learnFromStrokes(const SegmentTraining& training, bool textureFirst,
                             const std::function<void(SharedSteps)>& draft, const Job& job) {
  const bool coded = training.settings.choice != CodeChoice::None;
  StrokeSteps steps;
  // Only the parts that have a say.
  const auto withShare = [&](double share) {
    auto mixed = std::make_shared<StrokeSteps>(steps);
    mixed->textureShare = share;
    if (share == 0) mixed->codes = {};
    if (share == 1) mixed->regions.reset();
    if (share == 1) mixed->depth = {};
    return mixed;
  };
  const bool first = coded && textureFirst;
  for (const bool texture : {first, !first}) {
    const Job own = texture == first ? job.part(0, 0.4) : job.part(0.4, 0.8, "Refining");
    if (!texture) {
      learnRegions(training, steps, own);
    } else if (coded) {
      steps.codes = learnCodes(training, own.part(0, 0.2));
      steps.discriminant = grownDiscriminant(training, steps.codes, own.part(0.2, 1));
    }
    if (draft && texture == first) draft(withShare(texture ? 1 : 0));
  }
  const auto mixed =
      withShare(coded ? shareOfTexture(training, steps, steps.regions.value(), job.part(0.8, 0.9, "Refining")) : 0);
  if (mixed->regions) mixed->pixels = learnPixels(training, job.part(0.9, 1, "Refining"));
  return mixed;
}

SharedSteps restoreStrokeSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount) {
  const auto steps = std::make_shared<StrokeSteps>();
  const double share = steps->textureShare = saved.at("texture_share");
  steps->edge = saved.at("edge");
  requireConsistent(share >= 0 && share <= 1 && (share > 0) == (codes.bins() > 0) && steps->edge > 0);
  if (share > 0) steps->discriminant = unpackAffine(saved.at("discriminants"), classCount, codes.bins());
  steps->depth = saved.value("depth", DepthChoice());
  if (share < 1)
    steps->regions = Networks::restore(saved.at("regions"), int(steps->inputScales(bandCount).size()), classCount);
  if (saved.contains("pixels"))
    steps->pixels = Networks::restore(saved.at("pixels"), pixelFilterCount(bandCount), classCount);
  steps->codes = std::move(codes);
  return steps;
}

}  // namespace lbpw
