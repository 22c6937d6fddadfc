#include "core/features/pooled_descriptor.hpp"

#include <bit>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/pattern/histogram.hpp"

namespace lbpw {

HistogramPass tilePass(Neighbourhood margin, const std::vector<std::uint32_t>& bins, TileCounter counter) {
  auto count = [margin, bins, counter = std::move(counter)](const Media& media, const Layout& layout, const Job& job) {
    std::vector<CodeCounts> histograms(layout.patches().size() * bins.size());
    auto tallies = mapped(indicesBelow(histograms.size()), [&](int at) {
      return CodeTally(int(std::bit_width(std::max(bins[at % bins.size()] - 1, 1U))));
    });
    forEachPatchTile(
        media, layout, margin, everyPatch, job,
        [&](int patch, Tile& tile) { counter(tile, std::span(tallies).subspan(patch * bins.size(), bins.size())); },
        kBlendedTileCentres);
    for (std::size_t at = 0; at < histograms.size(); ++at) {
      histograms[at] = tallies[at].take();
      const std::uint32_t size = bins[at % bins.size()];
      if (size <= 1U << kMostDenseBits) histograms[at].counts.resize(size);
    }
    return histograms;
  };
  return {std::move(margin), bins, std::move(count)};
}

HistogramPass transformed(HistogramPass pass, std::uint32_t bins, std::function<CodeCounts(CodeCounts)> transform) {
  std::ranges::fill(pass.bins, bins);
  pass.count = [count = std::move(pass.count), transform = std::move(transform)](const Media& media,
                                                                                 const Layout& layout, const Job& job) {
    std::vector<CodeCounts> histograms = count(media, layout, job);
    for (CodeCounts& histogram : histograms) histogram = transform(std::move(histogram));
    return histograms;
  };
  return pass;
}

FeatureVector histogramFeatures(const std::vector<CodeCounts>& histograms, const std::vector<FeatureBlock>& blocks,
                                const std::vector<float>& tail) {
  bool sparse = false;
  std::size_t entries = tail.size();
  for (std::size_t block = 0; block < histograms.size(); ++block) {
    sparse = sparse || histograms[block].counts.size() != blocks[block].size || !histograms[block].codes.empty();
    entries += histograms[block].counts.size();
  }
  FeatureVector features{std::vector<float>(entries), std::vector<std::uint32_t>(sparse ? entries : 0)};
  std::size_t at = 0;
  std::uint32_t blockStart = 0;
  for (std::size_t block = 0; block < histograms.size(); ++block) {
    const CodeCounts& histogram = histograms[block];
    const double share = 1 / double(std::max<std::uint64_t>(histogram.total, 1));
    for (std::size_t entry = 0; entry < histogram.counts.size(); ++entry, ++at) {
      features.values[at] = float(double(std::int64_t(histogram.counts[entry])) * share);
      if (sparse) features.indices[at] = blockStart + histogram.code(entry);
    }
    blockStart += blocks[block].size;
  }
  for (const float value : tail) {
    if (sparse) features.indices[at] = blockStart++;
    features.values[at++] = value;
  }
  return features;
}

PooledDescriptor::PooledDescriptor(const Arguments& arguments, std::vector<HistogramPass> passes, nlohmann::json saved,
                                   LearnedSummary learned)
    : layout_(layoutOf(arguments)),
      statistics_(arguments.isOn("statistics")),
      passes_(std::move(passes)),
      saved_(std::move(saved)),
      learned_(std::move(learned)) {
  std::uint64_t dimension = 0;
  for (const HistogramPass& pass : passes_) {
    margin_ = {std::max(margin_.radius, pass.margin.radius), std::max(margin_.timeRadius, pass.margin.timeRadius)};
    const std::vector<Patch>& patches = layout_.patches();
    for (std::size_t index = 0; index < patches.size() * pass.perPatch; ++index) {
      const Patch& patch = patches[index / pass.perPatch];
      blocks_.push_back(
          {pass.bins[index % pass.bins.size()], patch.weight, FeatureBlock::Kind::Histogram, patch.area()});
      dimension += blocks_.back().size;
    }
  }
  if (dimension > INT32_MAX) {
    throw Error("{} bins are too many. Use fewer patches, or shorter codes.", dimension);
  }
  if (!statistics_) return;
  // A standardised statistic weighs about as much as one leading component of a square-rooted histogram.
  constexpr float kStatisticsWeight = 0.04F;
  for (const Patch& patch : layout_.patches())
    blocks_.push_back({2, patch.weight * kStatisticsWeight, FeatureBlock::Kind::Statistics, patch.area()});
}

FeatureVector PooledDescriptor::describe(const Media& media, const Job& job) const {
  std::vector<CodeCounts> histograms;
  for (const HistogramPass& pass : passes_) {
    std::ranges::move(pass.count(media, layout_, job), std::back_inserter(histograms));
  }
  return histogramFeatures(histograms, blocks_,
                           statistics_ ? patchStatistics(media, layout_, margin_) : std::vector<float>{});
}

std::vector<Parameter> withPooling(std::vector<Parameter> parameters) {
  parameters.insert(parameters.end(), {layoutParameter(), statisticsParameter()});
  return parameters;
}

Needs pooledNeeds(const Arguments& arguments, MediaKind kind, const Neighbourhood& margin) {
  const PatternSpace space{margin, layoutOf(arguments)};
  validate(space, kind);
  return {space.leastShape()};
}

Method pooledMethod(Method method, const PassMaker& passesOf) {
  method.parameters = withPooling(std::move(method.parameters));
  method.needs = [passesOf](const Arguments& arguments, MediaKind kind) {
    return pooledNeeds(arguments, kind, PooledDescriptor(arguments, passesOf(arguments)).margin());
  };
  method.restore = [passesOf](const Arguments& arguments, const nlohmann::json&) {
    return std::make_shared<PooledDescriptor>(arguments, passesOf(arguments));
  };
  return method;
}

}  // namespace lbpw
