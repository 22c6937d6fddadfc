#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "core/tasks/segment/feature_cache.hpp"
#include "core/tasks/segment/pixel_folds.hpp"

// What a segmenter of volumes takes from the sections above and below. Each part must earn its place by validation.
namespace lbpw {

enum class DepthPart {
  Filters,  ///< `depthFilters`
  Codes,    ///< `depthCodes`
  Maps,     ///< The classes that were found in the nearby sections.
};

/// The Brier scores of held-out pixels, of which 0 is the best.
struct DepthTrial {
  DepthPart part = DepthPart::Filters;
  double without = 0;
  double with = 0;
  bool used = false;
};

struct DepthChoice {
  double sectionDistance = 0;  ///< Of the training volumes; see `sectionDistanceOf`.
  std::vector<DepthTrial> trials;

  /// For volumes, filters and codes are used until they have been tried.
  static DepthChoice toTry(const LabelledPatches& labelled);

  bool ofVolumes() const { return !trials.empty(); }
  bool uses(DepthPart part) const;
  bool usesAny() const;
  /// The share of the validation error that is left with what it uses.
  double errorRatio() const;
  /// For instance "; in depth, filters and 3×3×3 codes". Empty unless it is of volumes.
  std::string text() const;

  /// The planes of the filters and codes that it uses, and their scales as in `shapeFilterScales`.
  FeatureMaps features(Column& column, int section, FeatureCache& cache) const;
  std::vector<int> scales() const;
};

/// Validates networks with and without the last `columns` of those that `settings` has spreads for.
DepthTrial tryInDepth(DepthPart part, int columns, const Examples& examples, const PixelFolds& folds,
                      NetworkSettings settings, const Job& job, std::optional<double> knownWithout = {});

/// Tries the filters and then the codes, whose columns are the examples' last, and takes out those that do not help.
void chooseDepthFeatures(DepthChoice& choice, Examples& examples, const PixelFolds& folds, NetworkSettings settings,
                         const Job& job);

void to_json(nlohmann::json& json, const DepthChoice& choice);
void from_json(const nlohmann::json& json, DepthChoice& choice);

}  // namespace lbpw
