#include "core/descriptor/grid_descriptor.hpp"

#include <fmt/format.h>

#include "core/base/json_arrays.hpp"
#include "core/descriptor/histogram_features.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/pattern/histogram.hpp"
#include "core/pattern/patch_statistics.hpp"

namespace lbpw {
namespace {

/// A standardised statistic weighs about as much as one leading component of a square-rooted histogram.
constexpr float kStatisticsWeight = 0.04F;

class GridDescriptor : public Descriptor {
 public:
  GridDescriptor(StructureSet set, bool statistics) : set_(std::move(set)), statistics_(statistics) {
    const PatternSpace& space = set_.space;
    requireConsistent(int(set_.structures.size()) == space.structureCount());
    for (const Structure& structure : set_.structures) {
      validateBits(space, int(structure.size()));
      for (const Neighbour& offset : structure) space.neighbourhood.indexOf(offset);
    }
    const std::vector<Patch>& patches = space.layout.patches();
    for (std::size_t patch = 0; patch < patches.size(); ++patch) {
      const std::uint32_t size = 1U << set_.structures[space.shared ? 0 : patch].size();
      blocks_.insert(blocks_.end(), space.codesPerCentre(), {size, patches[patch].weight});
    }
    if (statistics) std::ranges::copy(statisticsBlocks(space.layout), std::back_inserter(blocks_));
  }

  std::vector<FeatureBlock> blocks() const override { return blocks_; }

  FeatureVector describe(const Media& media, const Job& job) const override {
    const PatternSpace& space = set_.space;
    return histogramFeatures(
        countCodes(media, space, set_.structures, job), blocks_,
        statistics_ ? patchStatistics(media, space.layout, space.neighbourhood) : std::vector<float>{});
  }

  nlohmann::json save() const override { return set_.structures; }
  LearnedSummary learned() const override { return {.grid = set_}; }
  bool canHide() const override { return true; }

 private:
  StructureSet set_;
  bool statistics_;
  std::vector<FeatureBlock> blocks_;
};

}  // namespace

DescriptorPtr gridDescriptor(StructureSet set, bool statistics) {
  return std::make_shared<GridDescriptor>(std::move(set), statistics);
}

std::vector<FeatureBlock> statisticsBlocks(const Layout& layout) {
  std::vector<FeatureBlock> blocks;
  for (const Patch& patch : layout.patches()) {
    blocks.push_back({2, patch.weight * kStatisticsWeight, FeatureBlock::Kind::Statistics});
  }
  return blocks;
}

Parameter layoutParameter(const std::string& fallback) {
  Parameter layout = Parameter::text("layout", "Patches", {"whole", "pyramid", "2x2", "3x3", "4x4"},
                                     "Where histograms are taken: whole, pyramid (31 patches), a grid such as 3x4, "
                                     "time slices such as 2t, or 3x4x2t.");
  layout.fallback = fallback;
  return layout;
}

Layout layoutOf(const Arguments& arguments) { return Layout::parse(arguments.text("layout")); }

Parameter thresholdParameter() {
  return Parameter::real("threshold", "Threshold", 5, 0.001, 255,
                         "The difference, on the 0–255 scale, that sets a ternary or magnitude bit.");
}

Parameter statisticsParameter(bool fallback) {
  return Parameter::toggle("statistics", "Patch brightness and contrast", fallback,
                           "Adds each patch's mean and standard deviation. χ² ignores them.");
}

std::vector<Parameter> patternSpaceParameters() {
  Parameter neighbourhood = Parameter::choice("neighbourhood", "Neighbourhood", Neighbourhood::names(),
                                              "The pool that neighbours are chosen from.");
  neighbourhood.clipFallback = "3x3x3";
  return {neighbourhood,
          layoutParameter(),
          Parameter::toggle("shared", "One structure for all patches", false,
                            "Otherwise each patch has a structure of its own."),
          Parameter::choice("coding", "Coding", codingNames(),
                            "A bit says that the neighbour is no darker (binary), clearly lighter or darker (ternary) "
                            "or clearly different (magnitude)."),
          thresholdParameter(),
          statisticsParameter()};
}

PatternSpace patternSpaceOf(const Arguments& arguments) {
  return {Neighbourhood::parse(arguments.text("neighbourhood")), layoutOf(arguments),
          parseCoding(arguments.text("coding")), arguments.real("threshold"), arguments.isOn("shared")};
}

ParameterValues valuesOf(const PatternSpace& space) {
  return {{"neighbourhood", space.neighbourhood.name()},
          {"layout", space.layout.name()},
          {"coding", nameOf(space.coding)},
          {"threshold", fmt::format("{}", space.threshold)},
          {"shared", space.shared ? "yes" : "no"}};
}

Needs gridNeeds(const PatternSpace& space, int bits, MediaKind kind) {
  validate(space, kind);
  validateBits(space, bits);
  if (std::uint64_t(space.histogramCount()) << bits >= std::uint64_t{1} << 31) {
    throw Error(fmt::format("{} histograms of {} bits have too many bins. Use fewer patches or bits.",
                            space.histogramCount(), bits));
  }
  return {space.leastShape()};
}

}  // namespace lbpw
