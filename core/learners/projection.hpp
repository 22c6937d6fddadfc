#pragma once

#include <span>

#include "core/learners/classifier_settings.hpp"
#include "core/learners/features.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

/// PCA of a longer histogram uses its this many most frequent bins.
constexpr std::size_t kMostPcaBins = 1024;

/// Turns a descriptor's features into what the classifier sees, block by block: square root, PCA, standardisation
/// and weight, as the block's kind and the classifier ask.
class Projection {
 public:
  Projection() = default;
  Projection(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings,
             std::span<const FeatureVector> training, const Job& job);

  /// Whether it needs the training samples' features.
  static bool learns(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings);

  std::size_t dimension() const;
  /// In order, each block that is kept and how many features it gives.
  std::vector<std::pair<std::size_t, std::size_t>> outputBlocks() const;
  FeatureVector apply(const FeatureVector& features) const { return std::move(applyToAll({&features, 1}).front()); }
  /// Several at once are quicker, as each block's axes are read once.
  std::vector<FeatureVector> applyToAll(std::span<const FeatureVector> samples) const;

  nlohmann::json save() const;
  static Projection restore(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings,
                            const nlohmann::json& saved);

 private:
  /// One block: y = weight · (x − mean) · axes over `bins`, or weight · x where there are no axes.
  struct Stage {
    std::size_t block = 0;
    std::uint32_t start = 0;
    std::uint32_t size = 0;
    float weight = 1;
    bool rooted = false;
    bool clipped = false;             ///< At 0, below which χ² has no meaning.
    std::vector<std::uint32_t> bins;  ///< Ascending; empty for all.
    RowVector mean;
    Matrix axes;

    void gather(const FeatureVector& features, float* row) const;
    std::size_t outputs() const { return axes.size() > 0 ? axes.cols() : size; }
  };

  void layOut(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings);
  std::vector<Stage> stages_;
};

}  // namespace lbpw
