#include <fmt/format.h>

#include "core/base/json_arrays.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/learners/boosted_trees.hpp"
#include "core/learners/gaussians.hpp"
#include "core/tasks/segment/texture_learning.hpp"

namespace lbpw {
namespace {

/// One window of texture; or trees on filters, with or without all windows, of which a second stage sees context.
struct TreeSteps : SegmentSteps {
  std::vector<int> windows;
  cv::Mat discriminants;
  std::vector<BoostedTrees> stages;
  double smoothing = 0;

  Plan plan() const override {
    std::string text = stages.empty()
                           ? fmt::format("texture in windows of {} pixels", windows[0] * CellHistograms::kCell)
                           : fmt::format("trees on {}filters", windows.empty() ? "" : "texture and ");
    if (stages.size() > 1) text += ", with context";
    if (smoothing > 0) text += fmt::format(", smoothed with σ = {:.0f}", smoothing);
    const int features = stages.empty() ? kCodeReach + gaussianReach(windowSigma(windows[0])) : kFilterReach;
    const int reach = features + (stages.size() > 1 ? kContextReach : 0) + gaussianReach(smoothing);
    return {text, reach + kInterpolationReach, stages.empty(), int(stages.size()), smoothing};
  }

  FeatureMaps probabilities(Column& column, int section, FeatureCache& /*cache*/, const Job& job) const override {
    const Picture part = column.part(section);
    FeatureMaps found;
    if (!windows.empty()) found = textureProbabilities(codes.count(part), discriminants, windows);
    FeatureMaps features = stages.empty() ? FeatureMaps() : shapeFilters(part);
    for (const BoostedTrees& stage : stages) {
      job.throwIfCancelled();
      append(features, &stage == stages.data() ? resampled(found, features.front().size()) : contextOf(found));
      found = stage.probabilities(features);
    }
    return resampled(blurred(found, smoothing * found.front().cols / sizeOf(part).width), sizeOf(part));
  }

  nlohmann::json save() const override {
    nlohmann::json saved{{"window", windows.empty() ? kTextureWindows[0] : windows[0]},
                         {"smoothing", smoothing},
                         {"trees", nlohmann::json::array()}};
    if (!windows.empty()) saved["discriminants"] = packAffine(discriminants);
    for (const BoostedTrees& stage : stages) saved["trees"].push_back(stage.save());
    return saved;
  }
};

}  // namespace

SharedSteps restoreTreeSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount) {
  constexpr double kMostSmoothing = 64;
  const auto steps = std::make_shared<TreeSteps>();
  const nlohmann::json& trees = saved.at("trees");
  const int window = saved.at("window");
  const bool texture = saved.contains("discriminants");
  steps->smoothing = saved.at("smoothing");
  requireConsistent((texture ? codes.bins() > 0 : !trees.empty()) && trees.size() <= 2 &&
                    std::ranges::count(kTextureWindows, window) == 1 && steps->smoothing >= 0 &&
                    steps->smoothing <= kMostSmoothing);
  if (texture) {
    steps->windows = trees.empty() ? std::vector{window} : std::vector(kTextureWindows.begin(), kTextureWindows.end());
    steps->discriminants =
        unpackAffine(saved.at("discriminants"), classCount * int(steps->windows.size()), codes.bins());
    steps->codes = std::move(codes);
  }
  int featureCount = shapeFilterCount(bandCount) + steps->discriminants.rows;
  for (const nlohmann::json& stage : trees) {
    steps->stages.push_back(BoostedTrees::restore(stage, featureCount, classCount));
    featureCount += kContextPlanes * classCount;
  }
  return steps;
}

}  // namespace lbpw
