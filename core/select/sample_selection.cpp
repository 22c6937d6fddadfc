#include "core/select/sample_selection.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/select/sample_information.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kCentresInSample = 3000;
constexpr int kMostJudgedBits = 8;
constexpr std::size_t kTallyRows = 1 << (kMostJudgedBits - 1);
constexpr int kRoundsOfAllCandidates = 3;
/// Sign bits of adjacent pixels say little alone and much together, so forward selection passes them by. It therefore
/// starts from none of them, from the first three, and from all.
constexpr std::array<Neighbour, 8> kStartingNeighbours{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};
constexpr std::array kStartingLengths{0, 3, 8};
/// An earlier structure is remembered by so many principal components.
constexpr int kRememberedComponents = 24;
/// A word's top bit counts the centres.
constexpr int kColumns = PixelPool::kCandidatesPerWord;

/// Judges codes by the histograms of one half of a pool's draws.
class SampleJudge {
 public:
  SampleJudge(const PixelPool& pool, int half) {
    for (const std::vector<int>& members : pool.classes()) {
      const std::size_t before = draws_.size();
      for (const int sample : members) {
        if (pool.draw(sample, half).count > 0) draws_.push_back(&pool.draw(sample, half));
      }
      if (draws_.size() > before) classSizes_.push_back(int(draws_.size() - before));
    }
    remembered_.resize(0, Eigen::Index(draws_.size()));
  }

  /// The information of `base` with each of `open`, which are ascending, as its next bit.
  std::vector<double> extend(const std::vector<int>& base, std::span<const int> open, const Job& job) const {
    std::vector<double> information(open.size());
    if (draws_.empty()) return information;
    std::vector<std::vector<std::uint32_t>> codes(draws_.size());
    const std::size_t values = std::size_t{1} << base.size();
    // Successive centres are tallied in different copies of the table, so that none waits for the last.
    const std::size_t copies = std::min<std::size_t>(8, kTallyRows / values);
    parallelFor(draws_.size(), job, [&](std::size_t sample) {
      PixelPool::encode(*draws_[sample], base, codes[sample]);
      for (std::size_t at = 0; at < codes[sample].size(); ++at) codes[sample][at] += (at & (copies - 1)) * values;
    });
    std::vector<SampleColumns> features(std::min<std::size_t>(kColumns, open.size()));
    for (std::size_t first = 0, end = 0; first < open.size(); first = end) {
      const int word = open[first] / kColumns;
      while (end < open.size() && open[end] / kColumns == word) ++end;
      for (std::size_t k = 0; k < end - first; ++k) features[k] = withRoomFor(2 * values);
      parallelFor(draws_.size(), job, [&](std::size_t sample) {
        const PixelPool::Draw& draw = *draws_[sample];
        alignas(kTallyAlignment) std::array<std::uint32_t, 32 * kTallyRows> room;
        Eigen::Map<Eigen::Array<std::uint32_t, 32, Eigen::Dynamic>> all(room.data(), 32, copies * values);
        all.setZero();
        tallyBitsByCode(codes[sample].data(), &draw.words[word * draw.count], draw.count, 1, all.data());
        auto table = all.leftCols(values);
        for (std::size_t copy = 1; copy < copies; ++copy) table += all.middleCols(copy * values, values);
        for (std::size_t k = first; k < end; ++k) {
          auto column = features[k - first].col(Eigen::Index(sample)).head(2 * values).array();
          column.tail(values) = table.row(open[k] % kColumns).transpose().cast<float>();
          column.head(values) = table.row(kColumns).transpose().cast<float>() - column.tail(values);
          column = (column / float(draw.count)).sqrt();
        }
      });
      parallelFor(end - first, job, [&](std::size_t k) {
        information[first + k] = heldOutInformation(std::move(features[k]), classSizes_);
      });
    }
    return information;
  }

  double informationOf(const std::vector<int>& code) const {
    return draws_.empty() ? 0 : heldOutInformation(histogramsOf(code), classSizes_);
  }

  /// From now on, codes are judged together with this one.
  void remember(const std::vector<int>& code) {
    if (!draws_.empty())
      remembered_ = leadingComponents(histogramsOf(code), int(remembered_.rows()) + kRememberedComponents);
  }

 private:
  SampleColumns withRoomFor(std::size_t bins) const {
    SampleColumns features(bins + remembered_.rows(), draws_.size());
    features.bottomRows(remembered_.rows()) = remembered_;
    return features;
  }

  SampleColumns histogramsOf(const std::vector<int>& code) const {
    const std::size_t bins = std::size_t{1} << code.size();
    SampleColumns features = withRoomFor(bins);
    std::vector<std::uint32_t> codes;
    for (std::size_t sample = 0; sample < draws_.size(); ++sample) {
      PixelPool::encode(*draws_[sample], code, codes);
      auto column = features.col(Eigen::Index(sample)).head(bins);
      column.setZero();
      for (std::size_t k = 0; k < draws_[sample]->count; ++k) ++column[codes[k]];
      column = (column / float(draws_[sample]->count)).cwiseSqrt();
    }
    return features;
  }

  std::vector<const PixelPool::Draw*> draws_;  ///< Class by class.
  std::vector<int> classSizes_;
  SampleColumns remembered_;
};

std::vector<SampleJudge> judgesOf(const PixelPool& pool) {
  return mapped(indicesBelow(pool.space().halves()), [&](int half) { return SampleJudge(pool, half); });
}

std::vector<int> latest(const std::vector<int>& picked, std::size_t count) {
  return {picked.end() - std::ptrdiff_t(std::min(count, picked.size())), picked.end()};
}

/// The `count` candidates outside `picked` that last scored best, ascending.
std::vector<int> mostPromising(const std::vector<double>& lastGains, const std::vector<int>& picked,
                               std::size_t count) {
  auto open = indicesWhere(lastGains.size(), [&](int candidate) { return std::ranges::count(picked, candidate) == 0; });
  std::ranges::stable_sort(open, std::greater{}, [&](int candidate) { return lastGains[candidate]; });
  open.resize(std::min(count, open.size()));
  std::ranges::sort(open);
  return open;
}

std::vector<CandidateScore> gainsOf(const std::vector<SampleJudge>& judges, const Structure& candidates,
                                    const std::vector<int>& picked, const std::vector<int>& open, const Job& job) {
  const std::vector<int> base = latest(picked, kMostJudgedBits - 1);
  std::vector<CandidateScore> scores(open.size());
  for (const SampleJudge& judge : judges) {
    const double before = judge.informationOf(base);
    const std::vector<double> information = judge.extend(base, open, job.quiet());
    for (std::size_t k = 0; k < open.size(); ++k)
      scores[k] = {candidates[open[k]], scores[k].score + (information[k] - before) / double(judges.size())};
  }
  return scores;
}

Selection selectAfter(const Structure& start, const std::vector<SampleJudge>& judges, const Neighbourhood& pool,
                      int bits, const Job& job) {
  const Structure candidates = pool.candidates();
  Selection selection;
  std::vector<int> picked;
  std::vector<double> lastGains(candidates.size());
  for (int round = 0; round < bits; ++round) {
    // A round costs up to four times the one before for each candidate.
    const bool allAffordable = round < kRoundsOfAllCandidates || round == std::ssize(start);
    const std::vector<int> open =
        round < std::ssize(start)
            ? std::vector{pool.indexOf(start[round])}
            : mostPromising(lastGains, picked, allAffordable ? candidates.size() : std::max(24, 1024 >> round));
    const std::vector<CandidateScore> scores = gainsOf(judges, candidates, picked, open, job);
    for (std::size_t k = 0; k < open.size(); ++k) lastGains[open[k]] = scores[k].score;
    const std::size_t winner = bestScore(scores);
    selection.push_back({scores[winner].neighbour, scores[winner].score, std::nullopt, scores});
    picked.push_back(open[winner]);
    job.report(double(round + 1) / bits);
  }
  return selection;
}

/// The kernel information of the histograms of all centres that these structures of one patch describe.
double informationOnAllPixels(const TrainingSet& training, const PatternSpace& space, int patch,
                              const std::vector<Structure>& own, const Job& job) {
  std::vector<Structure> structures(space.structureCount());
  std::vector<int> histograms;
  Eigen::Index bins = 0;
  for (std::size_t k = 0; k < own.size(); ++k) {
    const int index = patch * space.perPatch + int(k);
    structures[index] = {own[k].end() - std::min<std::ptrdiff_t>(kMostJudgedBits, std::ssize(own[k])), own[k].end()};
    std::ranges::copy(space.histogramsOf(index), std::back_inserter(histograms));
    bins = Eigen::Index{1} << structures[index].size();
  }
  std::vector<int> order;
  std::vector<int> classSizes;
  for (const std::vector<int>& members : training.byClass()) {
    order.insert(order.end(), members.begin(), members.end());
    if (!members.empty()) classSizes.push_back(int(members.size()));
  }
  SampleColumns features(bins * std::ssize(histograms), order.size());
  parallelFor(order.size(), job.quiet(), [&](std::size_t column) {
    const std::vector<CodeCounts> counts =
        countCodes(training.media(order[column], job.quiet()), space, structures, job);
    float* next = features.col(Eigen::Index(column)).data();
    for (const int histogram : histograms) {
      const float weight = space.layout.patches()[histogram / space.codesPerCentre()].weight;
      const auto total = float(std::max<std::uint64_t>(counts[histogram].total, 1));
      for (const std::uint64_t count : counts[histogram].counts) *next++ = weight * std::sqrt(float(count) / total);
    }
  });
  return heldOutKernelInformation(features, classSizes);
}

/// Many patches share the time that one would get, as far as each can still be judged.
TrainingSet samplesForEachPatch(const TrainingSet& training, const PatternSpace& space) {
  constexpr int kMostSamples = 800;
  constexpr int kLeastInClass = 20;
  const int patches = space.structureCount() / space.perPatch;
  const int wanted = std::max(4 * kMostSamples / patches, kLeastInClass * training.classCount());
  return training.subset(training.balancedSubset(std::min(kMostSamples, wanted)));
}

}  // namespace

std::vector<Structure> selectComplementary(const PixelPool& pool, int count, int bits, const Job& job) {
  const SerialBlas serial;
  const Neighbourhood& wide = pool.space().neighbourhood;
  std::vector<SampleJudge> judges = judgesOf(pool);
  std::vector<Structure> structures(count);
  for (std::size_t index = 0; index < structures.size(); ++index) {
    if (index > 0) judges.front().remember(indicesOf(structures[index - 1], wide));
    structures[index] = structureOf(selectAfter({}, judges, wide, bits, job.step(index, structures.size())));
  }
  return structures;
}

std::vector<Selection> selectBySamples(const TrainingSet& training, const PatternSpace& space, int index, int bits,
                                       const Job& job) {
  const SerialBlas serial;
  const TrainingSet some = samplesForEachPatch(training, space);
  validateBits(space, bits);
  const PixelPool pool = samplePool(training, space, index, job.part(0, 0.3));
  std::vector<SampleJudge> judges = judgesOf(pool);
  std::vector<Selection> selections(space.perPatch);
  std::vector<Structure> structures;
  for (Selection& best : selections) {
    const Job own = job.part(0.3, 1).step(structures.size(), selections.size());
    structures.emplace_back();
    double most = -INFINITY;
    for (std::size_t start = 0; start < kStartingLengths.size() && kStartingLengths[start] <= bits; ++start) {
      Selection selection =
          selectAfter({kStartingNeighbours.begin(), kStartingNeighbours.begin() + kStartingLengths[start]}, judges,
                      space.neighbourhood, bits, own.step(start, kStartingLengths.size()));
      structures.back() = structureOf(selection);
      const double rating = informationOnAllPixels(some, space, space.patchOf(index), structures, job);
      if (!best.empty() && !(rating > most + 1e-4)) continue;
      most = rating;
      best = std::move(selection);
    }
    structures.back() = structureOf(best);
    if (structures.size() == selections.size()) break;
    for (SampleJudge& judge : judges)
      judge.remember(latest(indicesOf(structures.back(), space.neighbourhood), kMostJudgedBits));
  }
  return selections;
}

double sampleInformation(const PixelPool& pool, const Structure& structure) {
  const std::vector<int> code = indicesOf(structure, pool.space().neighbourhood);
  const SerialBlas serial;
  double sum = 0;
  for (const SampleJudge& judge : judgesOf(pool)) sum += judge.informationOf(latest(code, kMostJudgedBits));
  return sum / pool.space().halves();
}

std::vector<CandidateScore> sampleGains(const PixelPool& pool, const Structure& structure, const Job& job) {
  const Structure candidates = pool.space().neighbourhood.candidates();
  const std::vector<int> picked = indicesOf(structure, pool.space().neighbourhood);
  return gainsOf(judgesOf(pool), candidates, picked,
                 mostPromising(std::vector<double>(candidates.size()), picked, candidates.size()), job);
}

PixelPool samplePool(const TrainingSet& training, const PatternSpace& space, int index, const Job& job) {
  const TrainingSet some = samplesForEachPatch(training, space);
  // A shared structure sees each class in all patches.
  std::vector<int> patches(some.size(), space.patchOf(index));
  std::vector<int> seen(some.classCount());
  for (int sample = 0; space.shared && sample < some.size(); ++sample)
    patches[sample] = seen[some.label(sample)]++ % int(space.layout.patches().size());
  return {some, space, patches, kCentresInSample, job};
}

}  // namespace lbpw
