#include "core/select/codebook.hpp"

#include <bit>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/mapping.hpp"

namespace lbpw {
namespace {

constexpr int kWordOne = 255;
constexpr int kKMeansRuns = 4;
constexpr int kMostLloydRounds = 50;
constexpr double kLeastLloydGain = 3e-4;

struct Clustering {
  std::vector<Word> words;
  std::uint64_t error = 0;
};

/// k-means++: each next word is a code drawn by its squared distance from the words so far.
std::vector<Word> startingWords(const CodeCounts& seen, int wanted, Random& random) {
  std::vector<Word> words;
  std::vector<int> distances(seen.codes.size(), kWordBits);
  std::vector<std::uint64_t> cumulative(seen.codes.size());
  while (int(words.size()) < wanted) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < seen.codes.size(); ++i) cumulative[i] = total += seen.counts[i] * distances[i];
    if (total == 0) break;
    const std::uint32_t drawn =
        seen.codes[std::ranges::upper_bound(cumulative, random.below(total)) - cumulative.begin()];
    Word& word = words.emplace_back();
    for (int bit = 0; bit < kWordBits; ++bit) word[bit] = (drawn >> bit & 1) * kWordOne;
    for (std::size_t i = 0; i < seen.codes.size(); ++i) {
      distances[i] = std::min(distances[i], std::popcount(seen.codes[i] ^ drawn));
    }
  }
  return words;
}

/// The mean of a changing set of codes.
class RunningWord {
 public:
  void add(std::uint32_t code, std::int64_t count) {
    count_ += count;
    for (; code != 0; code &= code - 1) ones_[std::countr_zero(code)] += count;
  }

  /// An empty cluster keeps its word.
  void store(Word& word) const {
    if (count_ == 0) return;
    for (int bit = 0; bit < kWordBits; ++bit) word[bit] = (ones_[bit] * kWordOne + count_ / 2) / count_;
  }

 private:
  std::array<std::int64_t, kWordBits> ones_{};
  std::int64_t count_ = 0;
};

Clustering lloyd(const CodeCounts& seen, std::vector<Word> words, const Job& job) {
  std::vector<RunningWord> means(words.size());
  std::vector<int> homes(seen.codes.size(), -1);
  std::uint64_t lastError = UINT64_MAX;
  for (int round = 1;; ++round) {
    job.throwIfCancelled();
    const Codebook codebook(words);
    std::uint64_t error = 0;
    for (std::size_t i = 0; i < seen.codes.size(); ++i) {
      const auto [word, distance] = codebook.nearest(seen.codes[i]);
      error += std::uint64_t(distance) * seen.counts[i];
      if (word == homes[i]) continue;
      if (homes[i] >= 0) means[homes[i]].add(seen.codes[i], -std::int64_t(seen.counts[i]));
      means[word].add(seen.codes[i], seen.counts[i]);
      homes[i] = word;
    }
    if (round == kMostLloydRounds || double(error) >= double(lastError) * (1 - kLeastLloydGain)) return {words, error};
    lastError = error;
    for (std::size_t word = 0; word < words.size(); ++word) means[word].store(words[word]);
  }
}

}  // namespace

Codebook::Codebook(std::vector<Word> words)
    : words_(std::move(words)),
      stride_((words_.size() + kLeastSumStep - 1) / kLeastSumStep * kLeastSumStep),
      parts_(kWordBits / 8 * 256 * stride_, INT32_MAX / 3) {
  for (int byte = 0; byte < kWordBits / 8; ++byte) {
    for (int value = 0; value < 256; ++value) {
      for (std::size_t word = 0; word < words_.size(); ++word) {
        int distance = 0;
        for (int bit = 0; bit < 8; ++bit) {
          const int gap = (value >> bit & 1) * kWordOne - words_[word][8 * byte + bit];
          distance += gap * gap;
        }
        parts_[(byte * 256 + value) * stride_ + word] = distance << 8 | (byte == 0 ? int(word) : 0);
      }
    }
  }
}

Codebook::Match Codebook::nearest(std::uint32_t code) const {
  const auto row = [&](int byte) { return &parts_[(byte * 256 + (code >> 8 * byte & 0xff)) * stride_]; };
  const std::int32_t least = leastSum(row(0), row(1), row(2), stride_);
  return {least & 0xff, least >> 8};
}

Codebook learnCodebook(const std::vector<std::uint32_t>& codes, int words, std::uint64_t seed, const Job& job) {
  CodeTally tally(kWordBits);
  tally.add(codes);
  const CodeCounts seen = tally.take();
  std::vector<Clustering> runs(kKMeansRuns);
  parallelFor(runs.size(), job, [&](std::size_t run) {
    Random random(deriveSeed(seed, "k-means", run));
    runs[run] = lloyd(seen, startingWords(seen, words, random), job);
  });
  return Codebook(std::ranges::min_element(runs, {}, &Clustering::error)->words);
}

}  // namespace lbpw
