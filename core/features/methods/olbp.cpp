#include "core/features/methods/ellipses.hpp"
#include "core/features/pooled_descriptor.hpp"
#include "core/pattern/mapping.hpp"

namespace lbpw {
namespace {

/// The mapping rriu2: a bin for each uniform code up to an ellipse's symmetries, in the order of their least codes,
/// then one for the rest.
struct Rriu2Mapping {
  explicit Rriu2Mapping(int points) : binOf(1U << points) {
    for (std::uint32_t code = 0; code < binOf.size(); ++code) {
      if (!isUniform(code, points)) continue;
      const std::uint32_t least = leastReflection(code, points);
      binOf[code] = least == code ? rest++ : binOf[least];
    }
    for (std::uint32_t code = 0; code < binOf.size(); ++code) {
      if (!isUniform(code, points)) binOf[code] = rest;
    }
  }

  std::vector<std::uint32_t> binOf;
  std::uint32_t rest = 0;
};

std::vector<HistogramPass> olbpPasses(const Arguments& arguments) {
  const std::vector<Ring> rings = ellipseRings(ellipseSamplingOf(arguments));
  const Rriu2Mapping mapping(arguments.integer("p"));
  return {tilePass(marginOf(rings), {mapping.rest + 1}, [=](Tile& tile, std::span<CodeTally> histograms) {
    for (const Ring& ring : rings) {
      std::vector<std::uint32_t> codes = tile.codes(testsOn(ring));
      for (std::uint32_t& code : codes) code = mapping.binOf[code];
      tile.addTo(histograms[0], std::move(codes));
    }
  })};
}

}  // namespace

Method olbpMethod() {
  return pooledMethod(
      {.name = "olbp",
       .title = "OLBP",
       .summary = "Uniform patterns on ellipses of several orientations, in one histogram (Liang et al.).",
       .family = Method::Family::RotationInvariant,
       .parameters = ellipseParameters()},
      olbpPasses);
}

}  // namespace lbpw
