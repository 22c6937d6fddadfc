#include "core/features/histogram_features.hpp"

#include <algorithm>

namespace lbpw {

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

}  // namespace lbpw
