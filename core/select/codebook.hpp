#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/job.hpp"

namespace lbpw {

constexpr int kWordBits = 24;
constexpr int kMostWords = 255;

/// A cluster of 24-bit codes: the mean of each bit, in steps of 1/255. Whole numbers make every distance exact.
using Word = std::array<std::uint8_t, kWordBits>;

/// Finds the word nearest to a code.
class Codebook {
 public:
  struct Match {
    int word = 0;
    int distance = 0;  ///< Squared, in the words' steps.
  };

  explicit Codebook(std::vector<Word> words);

  const std::vector<Word>& words() const { return words_; }
  /// Of equally near words, the first.
  Match nearest(std::uint32_t code) const;

 private:
  std::vector<Word> words_;
  std::size_t stride_;
  /// For each byte of a code and each of its 256 values, a row with that byte's part of the distance to every word.
  /// The low 8 bits of the three rows' sum name the word, so the least sum is the match.
  std::vector<std::int32_t> parts_;
};

/// k-means over `codes`, repeats included: the best of several runs from k-means++ starts. There are fewer words only
/// where there are fewer different codes.
Codebook learnCodebook(const std::vector<std::uint32_t>& codes, int words, std::uint64_t seed, const Job& job = {});

}  // namespace lbpw
