#include <atomic>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostDlbpPoints = 24;

/// Counts each code under the least of its rotations.
HistogramPass leastRotationPass(const Ring& ring) {
  if (ring.size() > kMostDlbpPoints) throw Error("With more than 24 points too few patterns recur to be dominant.");
  return tilePass(marginOf({ring}), {1U << ring.size()},
                  [ring, tests = testsOn(ring)](Tile& tile, std::span<CodeTally> histograms) {
                    std::vector<std::uint32_t> codes = tile.codes(tests);
                    toLeastRotations(codes, int(ring.size()));
                    tile.addTo(histograms[0], std::move(codes));
                  });
}

CodeCounts mostFrequentFirst(CodeCounts histogram) {
  histogram.codes.clear();
  std::ranges::sort(histogram.counts, std::greater{});
  return histogram;
}

/// The mean number of patterns that it takes to cover the share `coverage` of a patch, rounded up.
std::uint32_t dominantCount(const HistogramPass& pass, const Arguments& arguments, const TrainingSet& training,
                            const Job& job) {
  const Layout layout = layoutOf(arguments);
  const double coverage = arguments.real("coverage");
  std::atomic<std::uint64_t> patterns = 0;
  parallelFor(training.size(), job, [&](std::size_t sample) {
    for (CodeCounts& histogram : pass.count(training.media(int(sample), job.quiet()), layout, job.quiet())) {
      const CodeCounts sorted = mostFrequentFirst(std::move(histogram));
      std::size_t taken = 0;
      for (std::uint64_t covered = 0; double(covered) < coverage * double(sorted.total);) {
        covered += sorted.counts[taken++];
      }
      patterns += taken;
    }
  });
  const std::uint64_t patches = std::max(training.size(), 1) * layout.patches().size();
  return std::max<std::uint64_t>((patterns + patches - 1) / patches, 1);
}

/// `kept` is the number of dominant patterns on each circle.
auto dlbpDescriptor(const Arguments& arguments, const std::vector<std::uint32_t>& kept) {
  std::vector<HistogramPass> passes = passPerCircle(leastRotationPass)(arguments);
  requireConsistent(kept.size() == passes.size());
  for (std::size_t at = 0; at < passes.size(); ++at) {
    requireConsistent(kept[at] >= 1 && kept[at] <= passes[at].bins.front());
    passes[at] = transformed(passes[at], kept[at], [size = kept[at]](CodeCounts histogram) {
      histogram = mostFrequentFirst(std::move(histogram));
      histogram.counts.resize(size);
      return histogram;
    });
  }
  return std::make_shared<PooledDescriptor>(arguments, passes, kept);
}

Needs dlbpNeeds(const Arguments& arguments, MediaKind kind) {
  const std::vector<std::uint32_t> oneEach(circlesOf(arguments).size(), 1);
  return pooledNeeds(arguments, kind, dlbpDescriptor(arguments, oneEach)->margin());
}

Fitted fitDlbp(const Arguments& arguments, const TrainingSet& training, const Job& job) {
  const std::vector<HistogramPass> passes = passPerCircle(leastRotationPass)(arguments);
  const auto countOf = [&](int at) {
    return dominantCount(passes[at], arguments, training, job.step(at, passes.size()));
  };
  return {dlbpDescriptor(arguments, mapped(indicesBelow(passes.size()), countOf))};
}

}  // namespace

Method dlbpMethod() {
  std::vector<Parameter> parameters = circleParameters(16, 2);
  parameters.push_back(Parameter::real("coverage", "Coverage", 0.8, 0.01, 1,
                                       "The share of a training image that the dominant patterns cover, on average."));
  return {.name = "dlbp",
          .title = "DLBP",
          .summary = "The sorted frequencies of an image's commonest patterns, whichever they are (Liao et al.).",
          .family = Method::Family::RotationInvariant,
          .parameters = withPooling(parameters),
          .needs = dlbpNeeds,
          .fit = fitDlbp,
          .restore = [](const Arguments& arguments, const nlohmann::json& saved) {
            return dlbpDescriptor(arguments, saved);
          }};
}

}  // namespace lbpw
