#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <variant>

#include "core/features/dense/column.hpp"
#include "core/features/dense/texture_codes.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {

/// What a segmenter sees of a picture on the grid of `shapeFilters`.
struct RegionFeatures {
  FeatureMaps filters;
  FeatureMaps edges;  ///< From `edgeStrengths`.
};

/// Features of the parts that `cutOut` makes, kept by their pixels up to some memory. It changes no result, and is
/// safe to use from any thread.
class FeatureCache {
 public:
  static constexpr std::size_t kUsualBytes = std::size_t{400} << 20;
  explicit FeatureCache(std::size_t mostBytes = kUsualBytes) : mostBytes_(mostBytes) {}

  RegionFeatures regions(const Picture& part);
  CellHistograms cells(const Picture& part, const TextureCodes& codes);
  /// Those of `depthFilters` or `depthCodes`.
  FeatureMaps inDepth(Column& column, int section, FeatureMaps (&make)(Column&, int));

  /// From now on, what has been kept gives way to new features, until it is asked for again. Within one round nothing
  /// gives way: training goes through its parts in turn, and would always have lost the next.
  void startRound();

 private:
  struct Entry {
    std::variant<RegionFeatures, CellHistograms, FeatureMaps> features;
    std::size_t bytes = 0;
    bool used = true;
  };

  template <class Features>
  Features kept(std::uint64_t key, std::size_t bytes, const std::function<Features()>& make);

  std::size_t mostBytes_;
  std::mutex mutex_;
  std::map<std::uint64_t, Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace lbpw
