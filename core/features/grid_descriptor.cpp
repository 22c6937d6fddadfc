#include "core/features/grid_descriptor.hpp"

#include "core/base/json_arrays.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/features/pooled_descriptor.hpp"
#include "core/pattern/histogram.hpp"

namespace lbpw {

DescriptorPtr gridDescriptor(const Arguments& arguments, const StructureSet& set) {
  const PatternSpace& space = set.space;
  requireConsistent(int(set.structures.size()) == space.structureCount());
  std::vector<std::uint32_t> bins;
  for (const Structure& structure : set.structures) {
    validateBits(space, int(structure.size()));
    for (const Neighbour& neighbour : structure) space.neighbourhood.indexOf(neighbour);
    bins.insert(bins.end(), space.halves(), 1U << structure.size());
  }
  const auto count = [set](const Media& media, const Layout&, const Job& job) {
    return countCodes(media, set.space, set.structures, job);
  };
  const HistogramPass pass{space.neighbourhood, bins, count, std::size_t(space.codesPerCentre())};
  // A square pool's space follows from the method's arguments; a wide one's is learned.
  return std::make_shared<PooledDescriptor>(
      arguments, std::vector{pass}, space.neighbourhood.wide ? nlohmann::json(set) : nlohmann::json(set.structures),
      LearnedSummary{set});
}

std::optional<FeatureVector> withShorterCodes(const FeatureVector& features, const Shape& sample,
                                              const StructureSet& longer, const StructureSet& shorter) {
  const PatternSpace& space = longer.space;
  const auto startsWith = [](const Structure& whole, const Structure& start) {
    return start.size() <= whole.size() && std::equal(start.begin(), start.end(), whole.begin());
  };
  if (!features.indices.empty() || space != shorter.space ||
      !std::ranges::equal(longer.structures, shorter.structures, startsWith))
    return std::nullopt;
  std::vector<CodeCounts> histograms(space.histogramCount());
  std::vector<FeatureBlock> blocks(histograms.size());
  auto next = features.values.begin();
  for (std::size_t index = 0; index < histograms.size(); ++index) {
    const std::size_t structure = index / space.halves() % longer.structures.size();
    const std::size_t bins = std::size_t{1} << longer.structures[structure].size();
    blocks[index].size = 1U << shorter.structures[structure].size();
    const Patch& patch = space.layout.patches()[index / space.codesPerCentre()];
    auto& [codes, counts, total] = histograms[index];
    total = centresOf(patch, sample, space.neighbourhood.radius, space.neighbourhood.timeRadius).volume();
    // A float tells such a count exactly. A mask leaves fewer centres, and then the shares do not come back.
    constexpr std::uint64_t kMostCentres = 1 << 22;
    if (total == 0 || total > kMostCentres || std::size_t(features.values.end() - next) < bins) return std::nullopt;
    counts.resize(blocks[index].size);
    const double share = 1 / double(total);
    for (std::size_t code = 0; code < bins; ++code, ++next) {
      const std::int64_t count = cvRound(double(*next) * double(total));
      if (float(double(count) * share) != *next) return std::nullopt;
      counts[code & (counts.size() - 1)] += count;
    }
  }
  return histogramFeatures(histograms, blocks, {next, features.values.end()});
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
  Parameter neighbourhood = Parameter::choice(
      "neighbourhood", "Neighbourhood", Neighbourhood::names(),
      "The pool that neighbours are chosen from. Wide has three scales, several kinds of bit, and colour.");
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

Parameter structuresParameter() {
  return Parameter::integer("structures", "Structures", 1, 1, kMostPerPatch,
                            "How many describe each patch, each with a histogram of its own.");
}

PatternSpace patternSpaceOf(const Arguments& arguments) {
  return {Neighbourhood::parse(arguments.text("neighbourhood")),
          layoutOf(arguments),
          parseCoding(arguments.text("coding")),
          arguments.real("threshold"),
          arguments.isOn("shared"),
          arguments.values().contains("structures") ? arguments.integer("structures") : 1};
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
    throw Error("{} histograms of {} bits have too many bins. Use fewer patches or bits.", space.histogramCount(),
                bits);
  }
  return {space.suitedTo(kind).leastShape(), space.neighbourhood.wide && kind == MediaKind::Image};
}

}  // namespace lbpw
