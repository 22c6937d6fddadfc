#include "core/select/codebook.hpp"

#include <algorithm>
#include <bit>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/mapping.hpp"

namespace lbpw {
namespace {

constexpr int kWordOne = 255;
constexpr int kKMeansRuns = 4;
constexpr int kMostLloydRounds = 50;
constexpr double kLeastLloydGain = 3e-4;

struct SeenCode {
  std::uint32_t code = 0;
  std::uint32_t count = 0;
};

struct Clustering {
  std::vector<Word> words;
  std::uint64_t error = 0;
};

std::vector<SeenCode> distinctCodes(std::vector<std::uint32_t> codes) {
  std::ranges::sort(codes);
  std::vector<SeenCode> seen;
  for (const std::uint32_t code : codes) {
    if (seen.empty() || seen.back().code != code) seen.push_back({code, 0});
    ++seen.back().count;
  }
  return seen;
}

/// k-means++: each next word is a code drawn by its squared distance from the words so far.
std::vector<Word> startingWords(const std::vector<SeenCode>& seen, int wanted, Random& random) {
  std::vector<Word> words;
  std::vector<int> distances(seen.size(), kWordBits);
  std::vector<std::uint64_t> cumulative(seen.size());
  while (int(words.size()) < wanted) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) cumulative[i] = total += std::uint64_t(seen[i].count) * distances[i];
    if (total == 0) break;
    const std::uint32_t drawn =
        seen[std::ranges::upper_bound(cumulative, random.below(total)) - cumulative.begin()].code;
    Word& word = words.emplace_back();
    for (int bit = 0; bit < kWordBits; ++bit) word[bit] = (drawn >> bit & 1) * kWordOne;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      distances[i] = std::min(distances[i], std::popcount(seen[i].code ^ drawn));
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

Clustering lloyd(const std::vector<SeenCode>& seen, std::vector<Word> words, const Job& job) {
  std::vector<RunningWord> means(words.size());
  std::vector<int> homes(seen.size(), -1);
  std::uint64_t lastError = UINT64_MAX;
  for (int round = 1;; ++round) {
    job.throwIfCancelled();
    const Codebook codebook(words);
    std::uint64_t error = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const auto [word, distance] = codebook.nearest(seen[i].code);
      error += std::uint64_t(distance) * seen[i].count;
      if (word == homes[i]) continue;
      if (homes[i] >= 0) means[homes[i]].add(seen[i].code, -std::int64_t(seen[i].count));
      means[word].add(seen[i].code, seen[i].count);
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

Codebook learnCodebook(std::vector<std::uint32_t> codes, int words, std::uint64_t seed, const Job& job) {
  const std::vector<SeenCode> seen = distinctCodes(std::move(codes));
  std::vector<Clustering> runs(kKMeansRuns);
  parallelFor(runs.size(), job, [&](std::size_t run) {
    Random random(deriveSeed(seed, "k-means", run));
    runs[run] = lloyd(seen, startingWords(seen, words, random), job);
  });
  return Codebook(std::ranges::min_element(runs, {}, &Clustering::error)->words);
}

}  // namespace lbpw
