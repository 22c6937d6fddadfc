#pragma once

#include <memory>
#include <string>

#include "core/tasks/segment/depth_choice.hpp"

namespace lbpw {

/// The learned steps from a picture to its classes' probabilities.
class SegmentSteps {
 public:
  struct Plan {
    std::string text;       ///< For instance "networks on filters, smoothed within edges".
    int reach = 0;          ///< How many pixels away a pixel can change the result.
    bool textured = false;  ///< Pooled codes have a large say.
    int treeStages = 0;
    double smoothing = 0;  ///< σ in pixels of a plain blur of the probabilities.
  };

  virtual ~SegmentSteps() = default;

  virtual Plan plan() const = 0;
  /// How many sections above and below have their maps looked at.
  virtual int sectionsBeside(const DepthScale& /*scale*/) const { return 0; }
  /// For each class, a plane of the size of the column's area.
  virtual FeatureMaps probabilities(Column& column, int section, FeatureCache& cache, const Job& job) const = 0;
  /// All but the codes and the depth.
  virtual nlohmann::json save() const = 0;

  TextureCodes codes;  ///< Empty unless they are used.
  DepthChoice depth;
};

using SharedSteps = std::shared_ptr<const SegmentSteps>;

/// What the learners start from.
struct SegmentTraining {
  const LabelledPatches& labelled;
  CodeSettings settings;
  std::uint64_t seed;
  FeatureCache& cache;
};

/// Networks and texture, each learned from the regions that grow from the strokes, and mixed. `draft`, if given, gets
/// the one that is learned first.
SharedSteps learnFromStrokes(const SegmentTraining& training, bool textureFirst,
                             const std::function<void(SharedSteps)>& draft, const Job& job);
/// Networks in three stages, of which the later ones see the map around each place. Strokes cannot teach that: they
/// have one class all around them.
SharedSteps learnFromMasks(const SegmentTraining& training, const Job& job);

SharedSteps restoreStrokeSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount);
SharedSteps restoreMaskSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount);
/// Of the formats before 4: texture alone, or boosted trees.
SharedSteps restoreTreeSteps(const nlohmann::json& saved, TextureCodes codes, int classCount, int bandCount);

/// How many pixels `smoothedRegions`, `contextOf` and a change of grid add to a reach.
constexpr int kRegionReach = 40;
constexpr int kContextReach = 64;
constexpr int kInterpolationReach = 12;

/// The median of the patches' edge strengths, which is the measure of an edge.
double typicalEdge(const SegmentTraining& training, const Job& job);
/// Probabilities on the filters' grid, averaged over some 20 pixels but not across edges.
FeatureMaps smoothedRegions(const FeatureMaps& probabilities, const RegionFeatures& features, double typicalEdge);

/// What a next stage sees of probabilities: each, and its mean at three distances.
FeatureMaps contextOf(const FeatureMaps& probabilities);
constexpr int kContextPlanes = 4;

}  // namespace lbpw
