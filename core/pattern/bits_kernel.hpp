#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lbpw {

/// Kernels work in whole vectors: their buffers need this many spare bytes at the end.
constexpr std::size_t kKernelSlack = 256;

/// When a bit is 1, with d = neighbour − centre.
enum class BitRule {
  NotBelow,  ///< d ≥ 0
  Above,     ///< d ≥ t
  Below,     ///< d ≤ −t
  Apart,     ///< |d| ≥ t
  // The rest work only on whole pixels, and are defined as `BitKind`s. A ring is the square through the test's point.
  Level,
  Edge,
  Lighter,
  Darker,
  Ridge,
  Valley,
  Clutter,
};

/// Bit k of `codes[i]` compares `centres[i + offsets[k]]` with `centres[i]`, for up to eight offsets and
/// a rule before `Level`.
/// `depth` is OpenCV's (CV_8U, CV_16U or CV_32F), and `threshold` is positive, in stored units.
void compareNeighbours(const void* centres, int depth, std::size_t count, std::span<const std::ptrdiff_t> offsets,
                       BitRule rule, double threshold, std::uint8_t* codes);

/// A test in `compareMixed`, which reads a buffer of its own.
struct PixelTest {
  const void* centres = nullptr;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t rowStride = 0;
  BitRule rule = BitRule::NotBelow;
  double threshold = 0;
};

/// As `compareNeighbours`, for up to eight tests that share nothing but the depth.
void compareMixed(std::span<const PixelTest> tests, int depth, std::size_t count, std::uint8_t* codes);

/// `smooth[i]` is the mean of `pixels[i]` and the mean of the two pixels `distance` away, for all i that have both.
/// Means of whole numbers round up.
void smoothAlong(const void* pixels, int depth, std::size_t count, std::size_t distance, void* smooth);

constexpr std::size_t pairCount(std::size_t bits) { return bits * (bits + 1) / 2; }
/// For i ≤ j.
constexpr std::size_t pairIndex(std::size_t i, std::size_t j) { return j * (j + 1) / 2 + i; }

/// Adds to `both[pairIndex(i, j)]` how often bits i and j are both 1. Bit i of a centre is bit i % 8 of
/// `planes[i / 8 * stride + centre]`; the slack of each plane must be zero.
void countBitPairs(const std::uint8_t* planes, std::size_t stride, std::size_t count, int bits, std::uint64_t* both);

/// A table that starts elsewhere than on a cache line is several times slower.
constexpr std::size_t kTallyAlignment = 64;
/// For each i, adds `weight` to `table[codes[i] * 32 + k]` wherever bit k of `words[i]` is 1.
void tallyBitsByCode(const std::uint32_t* codes, const std::uint32_t* words, std::size_t count, std::uint32_t weight,
                     std::uint32_t* table);

/// Bit `to` of `codes[i]` is set where bit `from` of `words[i]` is.
void moveBit(const std::uint32_t* words, std::size_t count, int from, int to, std::uint32_t* codes);

}  // namespace lbpw
