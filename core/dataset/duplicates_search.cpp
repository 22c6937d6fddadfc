#include "core/dataset/duplicates_search.hpp"

#include <algorithm>
#include <functional>
#include <mutex>
#include <numeric>
#include <set>
#include <span>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/disjoint_sets.hpp"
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
  std::vector<std::pair<float, int>> along;
  along.reserve(members.size());
  for (const int member : members) along.emplace_back(direction.dot(spectra[member].invariants), member);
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
  std::vector<NearestTwo> found(leaf.size());
  std::ranges::transform(leaf, found.begin(), [&](int member) { return nearest[member]; });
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
  std::vector<int> firsts(count);
  for (std::size_t member = 0; member < count; ++member) firsts[member] = sets.find(int(member));
  return firsts;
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

  std::vector<int> members(sketches.size());
  std::iota(members.begin(), members.end(), 0);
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

}  // namespace lbpw
