#include "core/dataset/duplicates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/duplicates_search.hpp"

namespace lbpw {
namespace {

/// The samples that follow each other among those whose paths differ only in their last number.
std::vector<std::pair<int, int>> numberedNeighbours(const Dataset& dataset) {
  constexpr const char* kDigits = "0123456789";
  std::map<std::filesystem::path, std::vector<int>> series;
  for (int sample = 0; sample < int(dataset.samples.size()); ++sample) {
    const std::filesystem::path& path = dataset.samples[sample].path;
    std::string stem = path.stem();
    const std::size_t last = stem.find_last_of(kDigits);
    if (last == std::string::npos) continue;
    const std::size_t first = stem.find_last_not_of(kDigits, last) + 1;
    series[path.parent_path() / stem.replace(first, last + 1 - first, "#")].push_back(sample);
  }
  std::vector<std::pair<int, int>> pairs;
  for (auto& [pattern, samples] : series) {
    std::ranges::stable_sort(samples, naturalLess,
                             [&](int sample) -> std::string_view { return dataset.samples[sample].path.native(); });
    for (std::size_t next = 1; next < samples.size(); ++next) pairs.emplace_back(samples[next - 1], samples[next]);
  }
  return pairs;
}

std::vector<std::uint64_t> keysOfClusters(const Dataset& dataset, const std::vector<SketchedSample>& samples,
                                          const Job& job) {
  // Exact duplicates are searched once, and in the order of their hashes, which no renaming changes.
  std::map<std::uint64_t, int> places;
  for (int sample = 0; sample < int(samples.size()); ++sample) {
    if (!samples[sample].sketch.levels.empty()) places.emplace(samples[sample].hash, sample);
  }
  std::vector<Sketch> sketches;
  std::vector<std::uint64_t> hashes;
  for (auto& [hash, place] : places) {
    sketches.push_back(samples[std::exchange(place, int(hashes.size()))].sketch);
    hashes.push_back(hash);
  }
  std::vector<std::pair<int, int>> neighbours;
  for (const auto& [a, b] : numberedNeighbours(dataset)) {
    const auto first = places.find(samples[a].hash), second = places.find(samples[b].hash);
    if (first != second && first != places.end() && second != places.end())
      neighbours.emplace_back(first->second, second->second);
  }
  const std::vector<int> clusters = clusterSketches(sketches, neighbours, job);
  return mapped(samples, [&](const SketchedSample& sample) {
    const auto place = places.find(sample.hash);
    return place == places.end() ? sample.hash : hashes[clusters[place->second]];
  });
}

/// The clusters that hold a whole class or most of the dataset. A fixed camera gives such, of things that do differ.
std::set<std::uint64_t> engulfingClusters(const Dataset& dataset, const std::vector<std::uint64_t>& keys) {
  const std::vector<int> classSizes = dataset.classSizes();
  std::map<std::pair<std::uint64_t, int>, int> inClass;
  std::map<std::uint64_t, std::size_t> sizes;
  std::set<std::uint64_t> engulfing;
  for (std::size_t sample = 0; sample < keys.size(); ++sample) {
    const int label = dataset.samples[sample].label;
    const bool wholeClass =
        label >= 0 && classSizes[label] > 1 && ++inClass[{keys[sample], label}] == classSizes[label];
    if (2 * ++sizes[keys[sample]] > keys.size() || wholeClass) engulfing.insert(keys[sample]);
  }
  return engulfing;
}

/// Each distinct picture that is not the first of its cluster, with that first.
std::vector<std::pair<int, int>> nearDuplicatesAmong(const std::vector<SketchedSample>& samples,
                                                     const std::vector<std::uint64_t>& keys) {
  std::unordered_map<std::uint64_t, int> firstWithKey, firstWithHash;
  std::vector<std::pair<int, int>> pairs;
  for (int sample = 0; sample < int(samples.size()); ++sample) {
    const int first = firstWithKey.emplace(keys[sample], sample).first->second;
    if (firstWithHash.emplace(samples[sample].hash, sample).second && first != sample)
      pairs.emplace_back(sample, first);
  }
  return pairs;
}

}  // namespace

std::vector<std::uint64_t> findDuplicates(Dataset& dataset, const std::vector<SketchedSample>& samples,
                                          const Job& job) {
  std::vector<std::uint64_t> keys = keysOfClusters(dataset, samples, job);
  const std::set<std::uint64_t> engulfing = engulfingClusters(dataset, keys);
  std::vector<std::pair<int, int>> duplicates = nearDuplicatesAmong(samples, keys);
  const auto alike = std::stable_partition(duplicates.begin(), duplicates.end(),
                                           [&](const auto& pair) { return !engulfing.contains(keys[pair.first]); });
  const auto pathOf = [&](int sample) { return dataset.samples[sample].path.string(); };
  if (const auto count = alike - duplicates.begin(); count > 0) {
    dataset.warnings.push_back(fmt::format("Found {} near {}: {} shows the same picture as {}.", count,
                                           count == 1 ? "duplicate" : "duplicates", pathOf(duplicates.front().first),
                                           pathOf(duplicates.front().second)));
  }
  if (alike != duplicates.end()) {
    dataset.warnings.push_back(fmt::format(
        "A whole class, or most of the dataset, looks like one picture, as {} and {} do. These samples count as "
        "distinct. If they are duplicates or frames of one scene, no accuracy measured on them holds for other scenes.",
        pathOf(alike->second), pathOf(alike->first)));
  }
  for (std::size_t sample = 0; sample < keys.size(); ++sample) {
    if (engulfing.contains(keys[sample])) keys[sample] = samples[sample].hash;
  }
  return keys;
}

std::vector<std::vector<int>> duplicateClusters(const Corpus& corpus) {
  std::unordered_map<std::uint64_t, std::size_t> places;
  std::vector<std::vector<int>> clusters;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    const std::size_t place = places.emplace(corpus.duplicateKey(sample), clusters.size()).first->second;
    if (place == clusters.size()) clusters.emplace_back();
    clusters[place].push_back(sample);
  }
  std::erase_if(clusters, [](const std::vector<int>& cluster) { return cluster.size() < 2; });
  return clusters;
}

}  // namespace lbpw
