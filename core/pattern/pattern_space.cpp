#include "core/pattern/pattern_space.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

/// `index` is the neighbour's place in a wide pool.
BitTest testOf(const PatternSpace& space, const Neighbour& neighbour, std::size_t index, int half) {
  const Offset pixel{neighbour.dx * neighbour.scale, neighbour.dy * neighbour.scale, neighbour.dt};
  const Probe probe{{pixel, pixel, pixel, pixel}};
  if (space.neighbourhood.wide) {
    constexpr std::array kRules{BitRule::NotBelow, BitRule::Above,  BitRule::Apart, BitRule::Level,  BitRule::Edge,
                                BitRule::Lighter,  BitRule::Darker, BitRule::Ridge, BitRule::Valley, BitRule::Clutter};
    return {probe, kRules[int(neighbour.kind)], space.thresholds.at(index), {neighbour.channel, neighbour.scale}};
  }
  if (space.coding == Coding::Binary) return {probe};
  if (space.coding == Coding::Magnitude) return {probe, BitRule::Apart, space.threshold};
  return {probe, half == 0 ? BitRule::Above : BitRule::Below, space.threshold};
}

}  // namespace

std::vector<std::string> codingNames() { return {"binary", "ternary", "magnitude"}; }

std::string nameOf(Coding coding) { return codingNames()[int(coding)]; }

Coding parseCoding(std::string_view name) { return Coding(indexOfName(codingNames(), name, "coding")); }

int PatternSpace::mostBits() const {
  return std::min(coding == Coding::Ternary ? 16 : 24, int(neighbourhood.candidates().size()));
}

std::string PatternSpace::nameOf(int structure) const {
  const std::string patch = shared ? "all patches" : layout.patches().at(patchOf(structure)).name;
  return perPatch == 1 ? patch : fmt::format("{}, structure {}", patch, structure % perPatch + 1);
}

std::vector<int> PatternSpace::histogramsOf(int structure) const {
  std::vector<int> histograms;
  for (int first = structure * halves(); first < histogramCount(); first += structureCount() * halves()) {
    for (int half = 0; half < halves(); ++half) histograms.push_back(first + half);
  }
  return histograms;
}

PatternSpace PatternSpace::withOneStructure() const {
  PatternSpace space = *this;
  space.perPatch = 1;
  return space;
}

PatternSpace PatternSpace::suitedTo(MediaKind kind) const {
  PatternSpace space = *this;
  if (neighbourhood.wide) space.neighbourhood.timeRadius = kind == MediaKind::Clip ? 1 : 0;
  return space;
}

BitTests PatternSpace::testsOf(const Structure& structure, int half) const {
  return mapped(structure, [&](const Neighbour& neighbour) {
    return testOf(*this, neighbour, neighbourhood.wide ? neighbourhood.indexOf(neighbour) : 0, half);
  });
}

std::vector<BitTests> PatternSpace::candidateTests() const {
  std::vector<BitTests> tests(halves());
  for (const Neighbour& neighbour : neighbourhood.candidates()) {
    for (int half = 0; half < halves(); ++half)
      tests[half].push_back(testOf(*this, neighbour, tests[half].size(), half));
  }
  return tests;
}

void validateBits(const PatternSpace& space, int bits) {
  if (bits < 1 || bits > space.mostBits()) {
    throw Error("A {} code on {} has 1 to {} bits, not {}.", nameOf(space.coding), space.neighbourhood.name(),
                space.mostBits(), bits);
  }
}

void validate(const PatternSpace& space, MediaKind kind) {
  if (space.coding != Coding::Binary && !(space.threshold > 0 && space.threshold <= 255)) {
    throw Error("A {} code needs a threshold above 0 and at most 255.", nameOf(space.coding));
  }
  if (space.neighbourhood.wide && space.coding != Coding::Binary) {
    throw Error("The wide neighbourhood brings its own thresholds, so it takes no {} coding.", nameOf(space.coding));
  }
  if (kind == MediaKind::Clip) return;
  if (space.neighbourhood.timeRadius > 0) {
    throw Error("The neighbourhood {} needs clips, and these samples are images.", space.neighbourhood.name());
  }
  if (space.layout.slices > 1) {
    throw Error("The layout {} needs clips, and these samples are images.", space.layout.name());
  }
}

}  // namespace lbpw
