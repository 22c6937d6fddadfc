#include "core/select/codebook.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/base/random.hpp"
#include "tests/support/every_target.hpp"

namespace lbpw {
namespace {

Codebook::Match plainNearestWord(const std::vector<Word>& words, std::uint32_t code) {
  Codebook::Match best{0, INT_MAX};
  for (int word = 0; word < int(words.size()); ++word) {
    int distance = 0;
    for (int bit = 0; bit < kWordBits; ++bit) {
      const int gap = int(code >> bit & 1) * 255 - words[word][bit];
      distance += gap * gap;
    }
    if (distance < best.distance) best = {word, distance};
  }
  return best;
}

TEST(Codebook, TheNearestWordEqualsAPlainSearchOnEveryTarget) {
  Random random(1);
  for (const int size : {1, 17, 150, kMostWords}) {
    // Words of three values are often equally near.
    std::vector<Word> words(size);
    for (Word& word : words) {
      for (std::uint8_t& mean : word) mean = std::array{0, 100, 255}[random.below(3)];
    }
    words.back() = words.front();
    const Codebook codebook(words);
    testing::onEveryTarget([&] {
      for (int trial = 0; trial < 100; ++trial) {
        const std::uint32_t code = random.below(1U << kWordBits);
        const Codebook::Match expected = plainNearestWord(words, code);
        ASSERT_EQ(codebook.nearest(code).word, expected.word);
        ASSERT_EQ(codebook.nearest(code).distance, expected.distance);
      }
    });
  }
}

TEST(Codebook, KMeansFindsPlantedClusters) {
  const std::array prototypes{0x0000ffU, 0x00ff00U, 0xff0000U, 0xffffffU};
  Random random(2);
  std::vector<std::uint32_t> codes(4000);
  for (std::size_t at = 0; at < codes.size(); ++at) codes[at] = prototypes[at % 4] ^ 1U << random.below(kWordBits);
  const Codebook codebook = learnCodebook(codes, 4, 1);
  std::set<int> words;
  for (const std::uint32_t prototype : prototypes) words.insert(codebook.nearest(prototype).word);
  EXPECT_EQ(words.size(), 4);
  for (std::size_t at = 0; at < codes.size(); ++at) {
    ASSERT_EQ(codebook.nearest(codes[at]).word, codebook.nearest(prototypes[at % 4]).word);
  }
}

TEST(Codebook, AWordIsTheMeanOfItsCodesWithRepeats) {
  EXPECT_EQ(learnCodebook({0b01, 0b01, 0b11, 0b01, 0b00}, 1, 1).words(), (std::vector<Word>{{204, 51}}));
}

TEST(Codebook, ThereAreNoMoreWordsThanDifferentCodes) {
  EXPECT_EQ(learnCodebook({5, 5, 9, 5}, 150, 1).words().size(), 2);
}

}  // namespace
}  // namespace lbpw
