#include "core/pattern/mapping.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <numeric>
#include <set>

#include "core/base/random.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

std::uint32_t plainlyTurned(std::uint32_t code, int points, int turn) {
  std::uint32_t turned = 0;
  for (int p = 0; p < points; ++p) turned |= (code >> p & 1) << (p + turn) % points;
  return turned;
}

/// Every uniform code, and an odd number of others.
std::vector<std::uint32_t> mappingTrialCodes(int points) {
  std::vector<std::uint32_t> codes{0};
  for (int ones = 1; ones <= points; ++ones) {
    for (int turn = 0; turn < points; ++turn) codes.push_back(plainlyTurned(allOnes(ones), points, turn));
  }
  Random random(points);
  for (int extra = 0; extra < 202; ++extra) codes.push_back(random.next() & allOnes(points));
  return codes;
}

TEST(Mapping, BinsAreAsManyAsPublished) {
  EXPECT_EQ(CodeMapping(Mapping::Plain, 8).bins(), 256);
  EXPECT_EQ(CodeMapping(Mapping::U2, 8).bins(), 59);
  EXPECT_EQ(CodeMapping(Mapping::U2, 24).bins(), 555);
  EXPECT_EQ(CodeMapping(Mapping::Ri, 8).bins(), 36);
  EXPECT_EQ(CodeMapping(Mapping::Ri, 16).bins(), 4116);
  EXPECT_EQ(CodeMapping(Mapping::Ri, 24).bins(), 699252);
  EXPECT_EQ(CodeMapping(Mapping::Riu2, 8).bins(), 10);
}

TEST(Mapping, EveryBinIsUsed) {
  for (const Mapping kind : {Mapping::Plain, Mapping::U2, Mapping::Ri, Mapping::Riu2}) {
    for (const int points : {4, 7, 12}) {
      const CodeMapping mapping(kind, points);
      std::vector<std::uint32_t> codes(1U << points);
      std::iota(codes.begin(), codes.end(), 0);
      mapping.apply(codes);
      const std::set bins(codes.begin(), codes.end());
      EXPECT_EQ(bins.size(), mapping.bins());
      EXPECT_EQ(*bins.rbegin(), mapping.bins() - 1);
    }
  }
}

TEST(Mapping, KernelsEqualTheDefinitionsOnEveryTarget) {
  for (const int points : {2, 5, 8, 16, 24, 31, 32}) {
    const std::vector<std::uint32_t> codes = mappingTrialCodes(points);
    std::vector<std::uint32_t> riu2;
    std::vector<std::uint32_t> least = codes;
    for (std::size_t at = 0; at < codes.size(); ++at) {
      const int transitions = std::popcount(codes[at] ^ plainlyTurned(codes[at], points, 1));
      riu2.push_back(transitions <= 2 ? std::popcount(codes[at]) : points + 1);
      ASSERT_EQ(isUniform(codes[at], points), transitions <= 2);
      for (int turn = 1; turn < points; ++turn) least[at] = std::min(least[at], plainlyTurned(codes[at], points, turn));
    }
    testing::onEveryTarget([&] {
      std::vector<std::uint32_t> mapped = codes;
      toRiu2Bins(mapped, points);
      EXPECT_EQ(mapped, riu2);
      mapped = codes;
      toLeastRotations(mapped, points);
      EXPECT_EQ(mapped, least);
    });
  }
}

std::uint32_t binOf(const CodeMapping& mapping, std::uint32_t code) {
  mapping.apply({&code, 1});
  return code;
}

TEST(Mapping, U2OrdersArcsByLengthThenPosition) {
  for (const int points : {8, 24, 32}) {
    const CodeMapping u2(Mapping::U2, points);
    EXPECT_EQ(binOf(u2, 0), 0);
    EXPECT_EQ(binOf(u2, 0b1), 1);
    EXPECT_EQ(binOf(u2, 0b10), points);
    EXPECT_EQ(binOf(u2, 0b1 | 1U << (points - 1)), points + 2);
    EXPECT_EQ(binOf(u2, allOnes(points)), u2.bins() - 2);
    EXPECT_EQ(binOf(u2, 0b101), u2.bins() - 1);
  }
}

TEST(Mapping, RiWithoutATableRanksTheLeastRotation) {
  const CodeMapping ri(Mapping::Ri, 20);
  EXPECT_EQ(binOf(ri, 0b101U << 9), 3);
  EXPECT_EQ(binOf(ri, allOnes(20)), ri.bins() - 1);
}

TEST(Mapping, AnEllipsesSymmetriesLeave84CodesOfEightPoints) {
  std::set<std::uint32_t> codes;
  for (std::uint32_t code = 0; code < 256; ++code) codes.insert(leastReflection(code, 8));
  EXPECT_EQ(codes.size(), 84);
  // Points 1, 3, 5 and 7 mirror each other; the ends of the two axes do not.
  for (const std::uint32_t point : {1, 3, 5, 7}) EXPECT_EQ(leastReflection(1U << point, 8), 0b10);
  EXPECT_EQ(leastReflection(1U << 4, 8), 0b1);
  EXPECT_EQ(leastReflection(1U << 6, 8), 0b100);
}

TEST(Mapping, ABinForEveryCodeIsRefusedPast24Points) {
  EXPECT_THAT([] { return CodeMapping(Mapping::Plain, 25); }, testing::refusesWith("too many bins"));
}

}  // namespace
}  // namespace lbpw
