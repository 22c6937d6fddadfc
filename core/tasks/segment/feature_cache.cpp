#include "core/tasks/segment/feature_cache.hpp"

#include <xxhash.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "core/features/dense/depth_features.hpp"
#include "core/features/dense/edge_smoothing.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/features/dense/tiles.hpp"

namespace lbpw {
namespace {

std::uint64_t keyOfPart(const Picture& part) {
  std::uint64_t key = scramble(std::bit_cast<std::uint64_t>(part.black)) + std::bit_cast<std::uint64_t>(part.step);
  for (const cv::Mat& pixels : {part.frames.front(), part.bands}) {
    key = scramble(key + std::uint64_t(pixels.type()));
    for (int row = 0; row < pixels.rows; ++row)
      key = XXH3_64bits_withSeed(pixels.ptr(row), pixels.cols * pixels.elemSize(), key);
  }
  return key;
}

/// Of what decides the codes. What the labels say about them changes with every stroke.
std::uint64_t keyOfCodes(const TextureCodes& codes, std::uint64_t seed) {
  nlohmann::json saved = codes.save();
  for (nlohmann::json& structure : saved["structures"]) structure = nlohmann::json(structure["neighbours"]);
  const std::string text = saved.dump();
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace

template <class Features>
Features FeatureCache::kept(std::uint64_t key, std::size_t bytes, const std::function<Features()>& make) {
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) {
    known->second.used = true;
    return std::get<Features>(known->second.features);
  }
  lock.unlock();
  Features made = make();
  lock.lock();
  std::erase_if(entries_, [&](const auto& entry) {
    const bool givesWay = bytes_ + bytes > mostBytes_ && !entry.second.used;
    if (givesWay) bytes_ -= entry.second.bytes;
    return givesWay;
  });
  if (bytes_ + bytes <= mostBytes_ && entries_.emplace(key, Entry{made, bytes}).second) bytes_ += bytes;
  return made;
}

RegionFeatures FeatureCache::regions(const Picture& part) {
  const int bandCount = bandCountOf(part);
  const std::size_t cells = part.frames.front().total() / kShapeCell / kShapeCell;
  return kept<RegionFeatures>(keyOfPart(part), cells * sizeof(float) * (shapeFilterCount(bandCount) + 2), [&] {
    const FeatureMaps filters = evenShapeFilters(part);
    return RegionFeatures{filters, edgeStrengths(blurred(levelsAmong(filters, bandCount), 0.8))};
  });
}

CellHistograms FeatureCache::cells(const Picture& part, const TextureCodes& codes) {
  const std::size_t cells = part.frames.front().total() / CellHistograms::kCell / CellHistograms::kCell;
  return kept<CellHistograms>(keyOfCodes(codes, keyOfPart(part)), cells * codes.bins(),
                              [&] { return codes.count(part); });
}

FeatureMaps FeatureCache::inDepth(Column& column, int section, FeatureMaps (&make)(Column&, int)) {
  if (column.key() == 0 || mostBytes_ == 0) return make(column, section);
  const Picture part = column.part(section);
  const std::size_t planes = (&make == &depthFilters ? depthFilterScales() : depthCodeScales()).size();
  const std::uint64_t key = scramble(scramble(column.key() + std::uint64_t(section)) + planes) + keyOfPart(part);
  return kept<FeatureMaps>(key, part.frames.front().total() / kShapeCell / kShapeCell * sizeof(float) * planes,
                           [&] { return make(column, section); });
}

void FeatureCache::startRound() {
  const std::lock_guard lock(mutex_);
  for (auto& [key, entry] : entries_) entry.used = false;
}

}  // namespace lbpw
