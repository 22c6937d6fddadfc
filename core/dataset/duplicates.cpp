#include "core/dataset/duplicates.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <unordered_map>

#include "core/base/disjoint_sets.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/duplicates_match.hpp"

namespace lbpw {
namespace {

using SketchPair = std::pair<int, int>;

constexpr std::size_t kLeafSize = 400;  // Within a leaf, every pair is measured.
constexpr int kTrees = 8;
constexpr int kMostPasses = 6;
constexpr float kFarthestCopy = 0.2F;  // The squared distance between invariants.

/// Halves `members` along random directions until the parts are small, so that near ones mostly stay together.
void splitIntoLeaves(std::span<int> members, const std::vector<RingSpectrum>& spectra, Random& random,
                     std::vector<std::span<int>>& leaves) {
  if (members.size() <= kLeafSize) return leaves.push_back(members);
  const auto any = [&] { return spectra[members[random.below(members.size())]].invariants; };
  RingSpectrum::Invariants direction = any();
  direction -= any();
  auto along = mapped(members, [&](int one) { return std::pair(direction.dot(spectra[one].invariants), one); });
  std::ranges::sort(along);
  std::ranges::transform(along, members.begin(), [](const auto& entry) { return entry.second; });
  splitIntoLeaves(members.first(members.size() / 2), spectra, random, leaves);
  splitIntoLeaves(members.subspan(members.size() / 2), spectra, random, leaves);
}

/// The two nearest sketches found so far that may be duplicates, by squared distance.
struct NearestTwo {
  std::pair<float, int> first{kFarthestCopy, -1};
  std::pair<float, int> second = first;

  void offer(float distance, int sketch) {
    if (sketch == first.second || sketch == second.second) return;
    second = {distance, sketch};
    if (second < first) std::swap(second, first);
  }
};

void measureLeaf(std::span<const int> leaf, const std::vector<RingSpectrum>& spectra, const std::vector<int>& clusters,
                 std::vector<NearestTwo>& nearest) {
  const auto count = Eigen::Index(leaf.size());
  Eigen::MatrixXf points(int(RingSpectrum::Invariants::RowsAtCompileTime), count);
  for (Eigen::Index member = 0; member < count; ++member) points.col(member) = spectra[leaf[member]].invariants;
  Eigen::MatrixXf products = Eigen::MatrixXf::Zero(count, count);
  products.selfadjointView<Eigen::Lower>().rankUpdate(points.transpose());
  const Eigen::VectorXf squares = products.diagonal();
  std::vector<NearestTwo> found = mapped(leaf, [&](int member) { return nearest[member]; });
  for (Eigen::Index a = 0; a < count; ++a) {
    for (Eigen::Index b = a + 1; b < count; ++b) {
      const float distance = squares[a] + squares[b] - 2 * products(b, a);
      if (distance >= std::max(found[a].second.first, found[b].second.first) || clusters[leaf[a]] == clusters[leaf[b]])
        continue;
      if (distance < found[a].second.first) found[a].offer(distance, leaf[b]);
      if (distance < found[b].second.first) found[b].offer(distance, leaf[a]);
    }
  }
  for (Eigen::Index member = 0; member < count; ++member) nearest[leaf[member]] = found[member];
}

/// Each of `members` with its two nearest in other clusters, as far as a forest of random trees finds them.
std::vector<SketchPair> nearPairs(std::vector<int> members, const std::vector<RingSpectrum>& spectra,
                                  const std::vector<int>& clusters, Random& random, const Job& job) {
  std::vector<NearestTwo> nearest(spectra.size());
  for (int tree = 0; tree < (members.size() > kLeafSize ? kTrees : 1); ++tree) {
    std::vector<std::span<int>> leaves;
    splitIntoLeaves(members, spectra, random, leaves);
    parallelFor(leaves.size(), job.quiet(),
                [&](std::size_t leaf) { measureLeaf(leaves[leaf], spectra, clusters, nearest); });
  }
  std::vector<SketchPair> pairs;
  for (const auto place : {&NearestTwo::first, &NearestTwo::second}) {
    for (const int member : members) {
      const int other = (nearest[member].*place).second;
      if (other >= 0) pairs.emplace_back(std::minmax(member, other));
    }
  }
  return pairs;
}

/// The clusters that come out are the same in whatever order the pairs are tried.
void joinMatching(const std::vector<SketchPair>& pairs, const std::function<bool(int, int)>& match, DisjointSets& sets,
                  const Job& job) {
  std::mutex guard;
  parallelFor(pairs.size(), job, [&](std::size_t index) {
    const auto [a, b] = pairs[index];
    std::unique_lock lock(guard);
    if (sets.find(a) == sets.find(b)) return;
    lock.unlock();
    if (!match(a, b)) return;
    lock.lock();
    sets.join(a, b);
  });
}

std::vector<int> firstMembers(DisjointSets& sets, std::size_t count) {
  return mapped(indicesBelow(count), [&](int member) { return sets.find(member); });
}

/// The samples that follow each other among those whose paths differ only in their last number.
std::vector<std::pair<int, int>> numberedNeighbours(const Dataset& dataset) {
  constexpr const char* kDigits = "0123456789";
  std::map<std::filesystem::path, std::vector<int>> series;
  for (int sample = 0; sample < int(dataset.samples.size()); ++sample) {
    const std::filesystem::path& path = dataset.samples[sample].path;
    std::string stem = path.stem().string();
    const std::size_t last = stem.find_last_of(kDigits);
    if (last == std::string::npos) continue;
    const std::size_t first = stem.find_last_not_of(kDigits, last) + 1;
    series[path.parent_path() / stem.replace(first, last + 1 - first, "#")].push_back(sample);
  }
  const std::vector<std::string> paths = mapped(dataset.samples, [](const Sample& one) { return one.path.string(); });
  std::vector<std::pair<int, int>> pairs;
  for (auto& [pattern, samples] : series) {
    std::ranges::stable_sort(samples, naturalLess, [&](int sample) -> std::string_view { return paths[sample]; });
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

std::vector<int> clusterSketches(const std::vector<Sketch>& sketches, const std::vector<SketchPair>& neighbours,
                                 const Job& job) {
  std::vector<RingSpectrum> spectra(sketches.size());
  parallelFor(spectra.size(), job.part(0, 0.2),
              [&](std::size_t index) { spectra[index] = RingSpectrum(sketches[index]); });
  DisjointSets sets(sketches.size());
  joinMatching(
      neighbours,
      [&](int a, int b) {
        return (spectra[a].invariants - spectra[b].invariants).squaredNorm() < 1.5F * kFarthestCopy &&
               areConsecutiveFrames(sketches[a], sketches[b], false);
      },
      sets, job.part(0.2, 0.3));
  const auto joined = [&](const SketchPair& pair) { return sets.find(pair.first) == sets.find(pair.second); };
  if (6 * std::ranges::count_if(neighbours, joined) > std::ssize(neighbours)) {
    joinMatching(
        neighbours, [&](int a, int b) { return areConsecutiveFrames(sketches[a], sketches[b], true); }, sets,
        job.part(0.3, 0.4));
  }

  std::vector<int> members = indicesBelow(sketches.size());
  std::set<SketchPair> tried;
  Random random(1);
  std::vector<int> clusters = firstMembers(sets, sketches.size());
  // Where a picture has many duplicates, the nearest are of one kind. So clusters that grew look again, past their own.
  for (int pass = 0; pass < kMostPasses && !members.empty(); ++pass) {
    const Job part = job.part(1 - 0.6 / (1 << pass), 1 - 0.3 / (1 << pass));
    std::vector<SketchPair> pairs = nearPairs(members, spectra, clusters, random, part);
    std::erase_if(pairs, [&](const SketchPair& pair) { return !tried.insert(pair).second; });
    joinMatching(
        pairs, [&](int a, int b) { return areDuplicates(sketches[a], spectra[a], sketches[b], spectra[b]); }, sets,
        part);
    const std::vector<int> before = std::exchange(clusters, firstMembers(sets, sketches.size()));
    std::vector<bool> grew(clusters.size());
    for (const int member : members) {
      if (clusters[member] != before[member]) grew[clusters[member]] = true;
    }
    std::erase_if(members, [&](int member) { return !grew[clusters[member]]; });
  }
  return clusters;
}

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
