#include "core/select/joint_selection.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/select/true_information.hpp"

namespace lbpw {
namespace {

/// The information of a code, and of that code with each candidate added.
struct Extensions {
  double base = 0;
  std::vector<double> with;
};

/// The entropy of each column's extended code, and how many of its values occur. A table has a row of 32 columns per
/// word and code: the mass with each candidate's bit set and, last, the code's whole mass.
struct ColumnEntropies {
  std::vector<double> entropy;
  std::vector<std::size_t> occurring;
};

template <class Mass>
ColumnEntropies columnEntropies(const Mass* table, std::size_t codes, int candidates) {
  constexpr int kPerWord = PixelPool::kCandidatesPerWord;
  double total = 0;
  for (std::size_t code = 0; code < codes; ++code) total += double(table[code * 32 + kPerWord]);
  ColumnEntropies columns{std::vector<double>(candidates + 1), std::vector<std::size_t>(candidates + 1)};
  for (std::size_t code = 0; code < codes; ++code) {
    const Mass all = table[code * 32 + kPerWord];
    if (all == 0) continue;
    for (int column = 0; column <= candidates; ++column) {
      const Mass ones = column < candidates ? table[(column / kPerWord * codes + code) * 32 + column % kPerWord] : all;
      columns.entropy[column] += entropyTerm(double(ones) / total) + entropyTerm(double(all - ones) / total);
      columns.occurring[column] += ones == 0 || ones == all ? 1 : 2;
    }
  }
  return columns;
}

/// The corrected information of each extension of `base` in one histogram and, last, of `base` itself.
std::vector<double> extendInHistogram(const PixelPool& pool, int histogram, const std::vector<int>& base,
                                      int candidates, const Job& job) {
  const std::size_t codes = std::size_t{1} << base.size();
  const auto& classes = pool.classes();
  const int words = pool.wordsPerCentre();
  std::vector<std::uint64_t> overall(words * codes * 32);
  std::mutex mutex;
  std::vector<ColumnEntropies> byClass(classes.size());
  parallelFor(classes.size(), job, [&](std::size_t label) {
    cv::Mat room = cv::Mat::zeros(1, int(overall.size()), CV_32S);  // It is aligned, as a vector is not.
    auto* table = room.ptr<std::uint32_t>();
    std::vector<std::uint32_t> baseCodes;
    // A class's masses sum to nearly 2^32, which a draw of at most a few million centres divides finely enough.
    const double massPerSample = 0x1.fp31 / double(classes[label].size());
    double classMass = 0;
    for (const int sample : classes[label]) {
      const PixelPool::Draw& draw = pool.draw(sample, histogram);
      if (draw.count == 0) continue;
      const auto weight = std::uint32_t(massPerSample / double(draw.count));
      classMass += double(weight) * double(draw.count);
      PixelPool::encode(draw, base, baseCodes);
      for (int word = 0; word < words; ++word) {
        tallyBitsByCode(baseCodes.data(), &draw.words[word * draw.count], draw.count, weight,
                        &table[word * codes * 32]);
      }
    }
    byClass[label] = columnEntropies(table, codes, candidates);
    const double scale = kSampleMass * double(classes[label].size()) / std::max(classMass, 1.0);
    const std::scoped_lock lock(mutex);
    for (std::size_t at = 0; at < overall.size(); ++at) overall[at] += massOf(table[at], scale);
  });

  const ColumnEntropies marginal = columnEntropies(overall.data(), codes, candidates);
  const double centres = std::max(1.0, pool.centreCount(histogram));
  std::vector<double> information = marginal.entropy;
  for (int column = 0; column <= candidates; ++column) {
    std::size_t cells = 0;
    for (std::size_t label = 0; label < classes.size(); ++label) {
      information[column] -= byClass[label].entropy[column] * double(classes[label].size()) / pool.sampleCount();
      cells += byClass[label].occurring[column];
    }
    information[column] -= chanceInformation(cells, marginal.occurring[column], classes.size(), centres);
  }
  return information;
}

class JointSearch {
 public:
  JointSearch(const PixelPool& pool, int index, const Job& job)
      : pool_(pool),
        histograms_(pool.space().histogramsOf(index)),
        candidates_(pool.space().neighbourhood.candidates()),
        job_(job.quiet()) {}

  /// What each candidate outside `taken` adds to `base`; the least such gain if there are two bases.
  std::vector<CandidateScore> gains(const std::vector<std::vector<int>>& bases, const std::vector<int>& taken) {
    std::vector<CandidateScore> scores;
    for (int i = 0; i < int(candidates_.size()); ++i) {
      if (std::ranges::count(taken, i) > 0) continue;
      double least = INFINITY;
      for (const std::vector<int>& base : bases) least = std::min(least, extend(base).with[i] - extend(base).base);
      scores.push_back({candidates_[i], least});
    }
    return scores;
  }

  /// The same for the next bit after `picked`, judging no code of more than `jointBits`.
  std::vector<CandidateScore> gainsAfter(const std::vector<int>& picked, int jointBits) {
    const int window = std::min(int(picked.size()), jointBits - 1);
    return gains({{picked.begin(), picked.begin() + window}, {picked.end() - window, picked.end()}}, picked);
  }

  SelectionRound roundAfter(const std::vector<int>& picked, const std::vector<CandidateScore>& scores) const {
    const CandidateScore& winner = scores[bestScore(scores)];
    return {valuesAt(candidates_, picked), {winner.neighbour, winner.score, std::nullopt, scores}};
  }

  /// Replaces members of `picked`, one at a time, for as long as that raises the information.
  void swapWhileItHelps(std::vector<int>& picked, std::vector<SelectionRound>& rounds) {
    constexpr std::size_t kMostRounds = 6;
    for (std::size_t tried = 0, unchanged = 1; unchanged < picked.size() && tried < kMostRounds * picked.size();
         ++tried) {
      const int left = picked.front();
      picked.erase(picked.begin());
      const std::vector<CandidateScore> scores = gains({picked}, picked);
      const int best = indexOf(scores[bestScore(scores)]);
      const bool helps = extend(picked).with[best] > extend(picked).with[left] + kScoreTolerance;
      if (helps) rounds.emplace_back(roundAfter(picked, scores)).replaced = candidates_[left];
      picked.push_back(helps ? best : left);
      unchanged = helps ? 1 : unchanged + 1;
    }
  }

  int indexOf(const CandidateScore& score) const { return pool_.space().neighbourhood.indexOf(score.neighbour); }

 private:
  const Extensions& extend(std::vector<int> base) {
    std::ranges::sort(base);
    Extensions& known = known_[base];
    if (!known.with.empty()) return known;
    known.with.resize(candidates_.size());
    const auto count = double(histograms_.size());
    for (const int histogram : histograms_) {
      const std::vector<double> information = extendInHistogram(pool_, histogram, base, int(candidates_.size()), job_);
      known.base += information.back() / count;
      for (std::size_t i = 0; i < known.with.size(); ++i) known.with[i] += information[i] / count;
    }
    return known;
  }

  const PixelPool& pool_;
  std::vector<int> histograms_;
  std::vector<Neighbour> candidates_;
  Job job_;
  std::map<std::vector<int>, Extensions> known_;
};

}  // namespace

int supportedBits(const PixelPool& pool, int index) {
  constexpr double kCentresPerCell = 16;
  const double codes =
      pool.centreCount(pool.space().histogramsOf(index).front()) / kCentresPerCell / double(pool.classes().size());
  return std::clamp(int(std::floor(std::log2(std::max(codes, 1.0)))), 2, 14);
}

SelectionHistory historyOf(const Selection& selection) {
  SelectionHistory history{selection};
  Structure kept;
  for (const SelectionStep& step : selection) {
    history.rounds.push_back({kept, step});
    kept.push_back(step.neighbour);
  }
  return history;
}

std::vector<CandidateScore> jointGains(const PixelPool& pool, int index, const Structure& structure, const Job& job) {
  const std::vector<int> picked = indicesOf(structure, pool.space().neighbourhood);
  return JointSearch(pool, index, job).gainsAfter(picked, supportedBits(pool, index));
}

SelectionHistory searchJointly(const PixelPool& pool, int index, int bits, const Job& job) {
  validateBits(pool.space(), bits);
  JointSearch search(pool, index, job);
  const int jointBits = std::min(bits, supportedBits(pool, index));
  SelectionHistory history;
  std::vector<int> best;
  while (int(best.size()) < jointBits) {
    const std::vector<CandidateScore> scores = search.gains({best}, best);
    history.rounds.push_back(search.roundAfter(best, scores));
    best.push_back(search.indexOf(scores[bestScore(scores)]));
    job.report(0.2 * double(best.size()) / jointBits);
  }
  search.swapWhileItHelps(best, history.rounds);

  // Told again as forward selection within the best set, so that each step has its gain.
  std::vector<int> picked;
  for (int round = 0; round < bits; ++round) {
    const std::vector<CandidateScore> scores = search.gainsAfter(picked, jointBits);
    std::vector<CandidateScore> allowed = scores;
    if (round < jointBits) {
      std::erase_if(allowed,
                    [&](const CandidateScore& one) { return std::ranges::count(best, search.indexOf(one)) == 0; });
    } else {
      history.rounds.push_back(search.roundAfter(picked, scores));
    }
    const CandidateScore winner = allowed[bestScore(allowed)];
    history.selection.push_back({winner.neighbour, winner.score, std::nullopt, scores});
    picked.push_back(search.indexOf(winner));
    job.report(0.8 + 0.2 * (round + 1) / bits);
  }
  return history;
}

}  // namespace lbpw
