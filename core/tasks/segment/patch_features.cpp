#include "core/tasks/segment/patch_features.hpp"

#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"

namespace lbpw {

PatchFeatures::PatchFeatures(const LabelledPatches& labelled, const TextureCodes& codes)
    : labelled_(labelled), codes_(codes), kept_(labelled.patches.size()) {
  constexpr std::size_t kMostKeptBytes = std::size_t{400} << 20;
  const std::size_t bytesPerPixel = shapeFilterCount(labelled.bandCount) + codes.bins() / 16;
  std::size_t bytes = 0;
  for (std::size_t patch = 0; patch < kept_.size(); ++patch) {
    bytes += labelled.patches[patch].labels.total() * bytesPerPixel;
    kept_[patch].fits = bytes <= kMostKeptBytes;
  }
}

void PatchFeatures::forEachPatch(const Job& job, const std::function<void(int)>& visit) {
  constexpr std::size_t kPixelsAtOnce = 2'000'000;
  for (std::size_t first = 0; first < kept_.size();) {
    std::size_t end = first;
    for (std::size_t pixels = 0; end < kept_.size() && pixels < kPixelsAtOnce; ++end) {
      pixels += labelled_.patches[end].labels.total();
    }
    job.report(double(first) / double(kept_.size()));
    parallelFor(end - first, job.quiet(), [&](std::size_t index) { visit(int(first + index)); });
    first = end;
  }
}

CellHistograms PatchFeatures::cells(int patch) {
  Kept& kept = kept_[patch];
  CellHistograms found = kept.cells ? *kept.cells : codes_.count(labelled_.patches[patch].picture);
  if (kept.fits) kept.cells = found;
  return found;
}

FeatureMaps PatchFeatures::filters(int patch) {
  Kept& kept = kept_[patch];
  FeatureMaps found = kept.filters ? *kept.filters : shapeFilters(labelled_.patches[patch].picture);
  if (kept.fits) kept.filters = found;
  return found;
}

std::vector<int> PatchFeatures::pixelsOf(int patch, const std::function<bool(const LabelledPixel&)>& wanted) const {
  std::vector<int> found;
  for (int index = 0; index < int(labelled_.pixels.size()); ++index) {
    if (labelled_.pixels[index].patch == patch && wanted(labelled_.pixels[index])) found.push_back(index);
  }
  return found;
}

cv::Mat PatchFeatures::rowsOf(const FeatureMaps& maps, const std::vector<int>& pixels) const {
  const int cell = labelled_.patches[labelled_.pixels[pixels.front()].patch].labels.cols / maps.front().cols;
  std::vector<cv::Point> cells;
  cells.reserve(pixels.size());
  for (const int index : pixels)
    cells.emplace_back(labelled_.pixels[index].place.x / cell, labelled_.pixels[index].place.y / cell);
  return rowsAt(maps, cells);
}

}  // namespace lbpw
