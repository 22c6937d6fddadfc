#include "core/pattern/mapping.hpp"

#include <bit>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

constexpr int kMostTabledPoints = 16;
constexpr int kMostPointsOfEveryCode = 24;

/// Bit p is set where an arc of ones starts at point p.
std::uint32_t arcStarts(std::uint32_t code, int points) { return code & ~(code << 1 | code >> (points - 1)); }

std::uint32_t uniformBin(std::uint32_t code, int points) {
  if (!isUniform(code, points)) return points * (points - 1) + 2;
  if (code == 0) return 0;
  const int position = code == allOnes(points) ? 0 : (points - std::countr_zero(arcStarts(code, points))) % points;
  return 1 + (std::popcount(code) - 1) * points + position;
}

/// Every code that is the least of its rotations, ascending (the algorithm of Fredricksen, Kessler and Maiorana).
std::vector<std::uint32_t> necklaces(int points) {
  std::vector<std::uint32_t> found{0};
  for (std::uint32_t code = 0; code != allOnes(points);) {
    const int period = points - std::countr_one(code);
    code = (code >> (points - period) | 1) << (points - period);
    for (int filled = period; filled < points; filled *= 2) code |= code >> filled;
    if (points % period == 0) found.push_back(code);
  }
  return found;
}

}  // namespace

std::vector<std::string> mappingNames() { return {"plain", "u2", "ri", "riu2"}; }

Mapping parseMapping(std::string_view name) { return Mapping(indexOfName(mappingNames(), name, "mapping")); }

CodeMapping::CodeMapping(Mapping mapping, int points) : mapping_(mapping), points_(points) {
  if ((mapping == Mapping::Plain || mapping == Mapping::Ri) && points > kMostPointsOfEveryCode) {
    throw Error("With {} points the mapping {} has too many bins; use at most {} points, or u2 or riu2.", points,
                mappingNames()[int(mapping)], kMostPointsOfEveryCode);
  }
  if (mapping == Mapping::Ri) leastCodes_ = necklaces(points);
  bins_ = mapping == Mapping::Plain  ? 1U << points
          : mapping == Mapping::Riu2 ? points + 2
          : mapping == Mapping::U2   ? points * (points - 1) + 3
                                     : leastCodes_.size();
  if (mapping == Mapping::Plain || mapping == Mapping::Riu2 || points > kMostTabledPoints) return;
  std::vector<std::uint32_t> every(1U << points);
  std::iota(every.begin(), every.end(), 0);
  apply(every);
  table_.assign(every.begin(), every.end());
}

void CodeMapping::apply(std::span<std::uint32_t> codes) const {
  if (!table_.empty()) {
    for (std::uint32_t& code : codes) code = table_[code];
  } else if (mapping_ == Mapping::Riu2) {
    toRiu2Bins(codes, points_);
  } else if (mapping_ == Mapping::U2) {
    for (std::uint32_t& code : codes) code = uniformBin(code, points_);
  } else if (mapping_ == Mapping::Ri) {
    toLeastRotations(codes, points_);
    for (std::uint32_t& code : codes) code = std::ranges::lower_bound(leastCodes_, code) - leastCodes_.begin();
  }
}

bool isUniform(std::uint32_t code, int points) {
  const std::uint32_t starts = arcStarts(code, points);
  return (starts & (starts - 1)) == 0;
}

std::uint32_t leastReflection(std::uint32_t code, int points) {
  std::uint32_t mirrored = 0;
  for (int p = 0; p < points; ++p) mirrored |= (code >> p & 1) << (points - p) % points;
  const auto halfTurn = [&](std::uint32_t bits) { return (bits >> points / 2 | bits << points / 2) & allOnes(points); };
  return std::min({code, halfTurn(code), mirrored, halfTurn(mirrored)});
}

}  // namespace lbpw
