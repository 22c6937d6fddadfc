#pragma once

#include <optional>

#include "core/features/dense/texture_codes.hpp"
#include "core/image/feature_maps.hpp"
#include "core/tasks/segment/labelled_patches.hpp"

namespace lbpw {

/// The features of the training patches. They are worked out when first asked for, and kept up to a fixed amount of
/// memory. Both arguments must outlive it.
class PatchFeatures {
 public:
  PatchFeatures(const LabelledPatches& labelled, const TextureCodes& codes);

  /// Visits the patches, a few at a time. A visit may ask only for its own patch's features.
  void forEachPatch(const Job& job, const std::function<void(int patch)>& visit);

  int bins() const { return codes_.bins(); }
  CellHistograms cells(int patch);
  FeatureMaps filters(int patch);

  /// The indices of the patch's labelled pixels that are `wanted`.
  std::vector<int> pixelsOf(int patch, const std::function<bool(const LabelledPixel&)>& wanted) const;
  /// A row for each of some labelled pixels of one patch, from maps of it on any grid.
  cv::Mat rowsOf(const FeatureMaps& maps, const std::vector<int>& pixels) const;

 private:
  struct Kept {
    bool fits = false;
    std::optional<CellHistograms> cells;
    std::optional<FeatureMaps> filters;
  };

  const LabelledPatches& labelled_;
  const TextureCodes& codes_;
  std::vector<Kept> kept_;
};

}  // namespace lbpw
