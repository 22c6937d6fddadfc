#pragma once

#include <nlohmann/json.hpp>

#include "core/features/grid_descriptor.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/tile.hpp"

namespace lbpw {

/// One pass over a sample, which gives each patch one or more histograms.
struct HistogramPass {
  Neighbourhood margin;
  std::vector<std::uint32_t> bins;  ///< Of each of a patch's histograms; of every patch's in turn, if they differ.
  /// Returns them patch after patch.
  std::function<std::vector<CodeCounts>(const Media&, const Layout&, const Job&)> count;
  std::size_t perPatch = bins.size();
};

/// Adds the bins of a tile's centres to its patch's histograms.
using TileCounter = std::function<void(Tile& tile, std::span<CodeTally> histograms)>;

HistogramPass tilePass(Neighbourhood margin, const std::vector<std::uint32_t>& bins, TileCounter counter);

/// `pass` with each of its histograms turned into another of `bins` bins.
HistogramPass transformed(HistogramPass pass, std::uint32_t bins, std::function<CodeCounts(CodeCounts)> transform);

/// The histograms one after another, each summing to 1, in the first of `blocks`; then `tail` in the rest.
/// The result is sparse if any histogram is.
FeatureVector histogramFeatures(const std::vector<CodeCounts>& histograms, const std::vector<FeatureBlock>& blocks,
                                const std::vector<float>& tail = {});

/// The histograms of several passes one after another, pooled as the arguments `layout` and `statistics` say.
class PooledDescriptor : public Descriptor {
 public:
  /// `saved` and `learned` are what the method learned, to store and to show.
  PooledDescriptor(const Arguments& arguments, std::vector<HistogramPass> passes, nlohmann::json saved = {},
                   LearnedSummary learned = {});

  std::vector<FeatureBlock> blocks() const override { return blocks_; }
  FeatureVector describe(const Media& media, const Job& job) const override;
  nlohmann::json save() const override { return saved_; }
  LearnedSummary learned() const override { return learned_; }

  /// The widest of the passes'.
  const Neighbourhood& margin() const { return margin_; }

 private:
  Layout layout_;
  bool statistics_;
  std::vector<HistogramPass> passes_;
  nlohmann::json saved_;
  LearnedSummary learned_;
  Neighbourhood margin_{0, 0};
  std::vector<FeatureBlock> blocks_;
};

/// `parameters`, then `layout` and `statistics`.
std::vector<Parameter> withPooling(std::vector<Parameter> parameters);
Needs pooledNeeds(const Arguments& arguments, MediaKind kind, const Neighbourhood& margin);

using PassMaker = std::function<std::vector<HistogramPass>(const Arguments&)>;

/// Completes the declaration of a method that learns nothing with the pooling parameters, `needs` and `restore`.
Method pooledMethod(Method method, const PassMaker& passesOf);

}  // namespace lbpw
