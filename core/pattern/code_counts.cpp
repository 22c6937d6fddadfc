#include "core/pattern/code_counts.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace lbpw {
namespace {

constexpr std::size_t kMostPendingCodes = std::size_t{1} << 18;

CodeCounts mergeSparse(const CodeCounts& a, const CodeCounts& b) {
  const std::size_t most = a.codes.size() + b.codes.size();
  CodeCounts sum{std::vector<std::uint32_t>(most), std::vector<std::uint64_t>(most), a.total + b.total};
  constexpr std::uint32_t kPastTheEnd = ~std::uint32_t{0};
  std::size_t size = 0;
  for (std::size_t i = 0, j = 0; i + j < most; ++size) {
    const std::uint32_t left = i < a.codes.size() ? a.codes[i] : kPastTheEnd;
    const std::uint32_t right = j < b.codes.size() ? b.codes[j] : kPastTheEnd;
    sum.codes[size] = std::min(left, right);
    if (left <= right) sum.counts[size] += a.counts[i++];
    if (right <= left) sum.counts[size] += b.counts[j++];
  }
  sum.codes.resize(size);
  sum.counts.resize(size);
  return sum;
}

CodeCounts countByTable(std::span<const std::uint32_t> codes, int bits) {
  std::vector<std::uint32_t> table(std::size_t{1} << bits);
  for (const std::uint32_t code : codes) ++table[code];
  const std::size_t distinct = table.size() - std::ranges::count(table, 0U);
  CodeCounts counts{std::vector<std::uint32_t>(distinct), std::vector<std::uint64_t>(distinct), codes.size()};
  for (std::uint32_t code = 0, entry = 0; entry < distinct; entry += table[code++] != 0 ? 1 : 0) {
    counts.codes[entry] = code;
    counts.counts[entry] = table[code];
  }
  return counts;
}

CodeCounts countBySorting(std::span<std::uint32_t> codes) {
  thread_local const hwy::Sorter sorter;
  sorter(codes.data(), codes.size(), hwy::SortAscending());
  CodeCounts counts{{}, {}, codes.size()};
  for (const std::uint32_t code : codes) {
    if (counts.codes.empty() || counts.codes.back() != code) {
      counts.codes.push_back(code);
      counts.counts.push_back(0);
    }
    ++counts.counts.back();
  }
  return counts;
}

}  // namespace

std::uint64_t CodeCounts::countOf(std::uint32_t code) const {
  if (codes.empty()) return code < counts.size() ? counts[code] : 0;
  const auto found = std::ranges::lower_bound(codes, code);
  return found != codes.end() && *found == code ? counts[found - codes.begin()] : 0;
}

void CountSum::add(CodeCounts counts) {
  if (counts.counts.empty()) return;
  runs_.push_back(std::move(counts));
  while (runs_.size() > 1 && runs_[runs_.size() - 2].counts.size() <= 2 * runs_.back().counts.size()) mergeLastTwo();
}

CodeCounts CountSum::take() {
  while (runs_.size() > 1) mergeLastTwo();
  CodeCounts sum = runs_.empty() ? CodeCounts{} : std::move(runs_.front());
  runs_.clear();
  return sum;
}

void CountSum::mergeLastTwo() {
  CodeCounts& into = runs_[runs_.size() - 2];
  const CodeCounts& last = runs_.back();
  if (last.codes.empty()) {
    std::ranges::transform(into.counts, last.counts, into.counts.begin(), std::plus{});
    into.total += last.total;
  } else {
    into = mergeSparse(into, last);
  }
  runs_.pop_back();
}

CodeTally::CodeTally(int bits) : bits_(bits) {
  if (bits > 0 && bits <= kMostDenseBits) dense_.counts.resize(std::size_t{1} << bits);
}

void CodeTally::add(std::span<const std::uint32_t> codes) {
  if (bits_ > kMostDenseBits) {
    pending_.insert(pending_.end(), codes.begin(), codes.end());
    if (pending_.size() >= kMostPendingCodes) flush();
    return;
  }
  for (const std::uint32_t code : codes) ++dense_.counts[code];
  dense_.total += codes.size();
}

void CodeTally::addBytes(std::span<const std::uint8_t> codes, std::size_t ignoredZeros) {
  // Neighbouring pixels often share a code; with one table each increment would wait for the last.
  std::uint32_t tables[4][256] = {};
  std::size_t at = 0;
  for (; at + 8 <= codes.size(); at += 8) {
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) ++tables[k % 4][codes[at + k]];
  }
  for (; at < codes.size(); ++at) ++tables[0][codes[at]];
  for (std::size_t code = 0; code < dense_.counts.size(); ++code) {
    dense_.counts[code] += tables[0][code] + tables[1][code] + tables[2][code] + tables[3][code];
  }
  dense_.counts[0] -= ignoredZeros;
  dense_.total += codes.size() - ignoredZeros;
}

void CodeTally::flush() {
  const bool crowded = (std::size_t{1} << bits_) <= 4 * pending_.size();
  sparse_.add(crowded ? countByTable(pending_, bits_) : countBySorting(pending_));
  pending_.clear();
}

CodeCounts CodeTally::take() {
  if (bits_ <= kMostDenseBits) return std::move(dense_);
  flush();
  return sparse_.take();
}

}  // namespace lbpw
