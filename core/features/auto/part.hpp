#pragma once

#include "core/base/job.hpp"
#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/features/auto/layers.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

inline void to_json(nlohmann::json& json, const Layer& layer) {
  json = {int(layer.channel), layer.shrink, layer.firstBand, layer.bands};
}

inline void from_json(const nlohmann::json& json, Layer& layer) {
  auto numbers = json.get<std::vector<int>>();
  numbers.resize(4);
  requireConsistent(areIndices(numbers, CV_CN_MAX + 1) && numbers[0] < 3 && numbers[1] > 0 && 16 % numbers[1] == 0);
  layer = {Channel(numbers[0]), numbers[1], numbers[2], numbers[3]};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerScale, mean, deviation, contrast)

/// Whether features tell orientations apart.
enum class Invariance {
  Rotation,  ///< No: they are averaged over turns and mirror images.
  None,      ///< Yes: samples must be upright.
};

inline std::string poolingOf(Invariance invariance) {
  return invariance == Invariance::Rotation ? "any orientation" : "upright";
}

/// One member of the bank. It sums over the runs of a sample, and then turns the sums into features.
class Part {
 public:
  virtual ~Part() = default;

  /// 0 for an invariance that the part does not have.
  virtual int dimension(Invariance invariance) const = 0;
  /// `sums` starts empty. Runs of a clip overlap by two frames.
  virtual void add(Layers& layers, std::vector<double>& sums, const Job& job) const = 0;
  /// The features in each of `invariances`, which share most of the work.
  virtual std::vector<RowVector> finish(const std::vector<double>& sums,
                                        const std::vector<Invariance>& invariances) const = 0;

  /// `FeatureBlock::cells`.
  virtual std::vector<cv::Rect2f> cells() const { return {}; }

  virtual BankPart summary(Invariance invariance) const = 0;
  virtual nlohmann::json save() const = 0;
};

using PartPtr = std::shared_ptr<const Part>;

/// Whole-sample histograms of a binary, a ternary and a magnitude structure, each learned on the layer.
PartPtr learnHistogramPart(const LayerCrops& crops, const Job& job);
/// The same of two complementary structures of the wide pool's ring tests, chosen by Sample-MI.
PartPtr learnWidePart(const LayerCrops& crops, std::uint64_t seed, const Job& job);
PartPtr restoreHistogramPart(const nlohmann::json& saved);

struct CellBasis;
/// The second moments of the histograms of small overlapping cells. `channels` are a grey layer and any colours.
PartPtr learnCellPart(const CellBasis& basis, const std::vector<const LayerCrops*>& channels, int typicalSide);
PartPtr restoreCellPart(const nlohmann::json& saved);

/// Histograms of overlapping cells of a fixed grid, kept in their places. It is always upright.
PartPtr makeLayoutPart(const CellBasis& basis, Layer layer, int typicalSide);
PartPtr restoreLayoutPart(const nlohmann::json& saved);

/// The joint histogram of the given layers' values.
PartPtr makeColourPart(const std::vector<const LayerCrops*>& channels);
PartPtr restoreColourPart(const nlohmann::json& saved);

/// The brightness and contrast of `grey` or, if there are `bands`, theirs relative to it.
PartPtr makeLightingPart(Layer grey, std::vector<Layer> bands);
PartPtr restoreLightingPart(const nlohmann::json& saved);

}  // namespace lbpw
