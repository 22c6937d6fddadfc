#include "core/tasks/segment/texture_learning.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"
#include "core/learners/gaussians.hpp"
#include "core/tasks/segment/segment_stages.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostTexturePixels = 12'000;
/// A stroke's pixels are few independent windows.
constexpr double kStrokeShrinkage = 0.5;
constexpr double kRegionShrinkage = 0.1;
constexpr double kMaskShrinkage = 0.02;

std::size_t texturePixelCount(const LabelledPatches& labelled) {
  return std::min(labelled.pixels.size(), kMostTexturePixels);
}

/// The cells of a lattice that lie in a confident region which a stroke of its class touches. While
/// `cautious`, only those nearer to that class's strokes than to others: a look that no stroke shows may be anyone's.
void addGrownCells(const FeatureMaps& probabilities, const LabelledPatch& patch, int spacing, bool cautious,
                   std::vector<cv::Point>& cells, std::vector<int>& labels) {
  constexpr double kConfident = 0.7;
  cv::Mat_<std::uint8_t> strokes;
  cv::resize(patch.labels, strokes, probabilities.front().size(), 0, 0, cv::INTER_NEAREST);
  cv::Mat_<int> nearest;
  std::vector<cv::Point> marked;
  cv::findNonZero(strokes != kUnlabelled, marked);
  if (marked.empty()) return;
  // Each marked cell gets a number, from 1 and row by row, and passes it to the cells that it is nearest to.
  if (cv::Mat distances; cautious)
    cv::distanceTransform(strokes == kUnlabelled, distances, nearest, cv::DIST_L2, 5, cv::DIST_LABEL_PIXEL);
  for (int label = 0; label < int(probabilities.size()); ++label) {
    cv::Mat_<int> regions;
    std::vector<bool> touched(cv::connectedComponents(probabilities[label] > kConfident, regions, 4));
    for (const cv::Point cell : marked) {
      if (strokes(cell) == label) touched[regions(cell)] = true;
    }
    touched.front() = false;
    for (int y = spacing / 2; y < regions.rows; y += spacing) {
      for (int x = spacing / 2; x < regions.cols; x += spacing) {
        if (!touched[regions(y, x)] || strokes(y, x) != kUnlabelled) continue;
        if (cautious && strokes(marked.at(nearest(y, x) - 1)) != label) continue;
        if (!patch.picture.mask.empty() && patch.picture.mask.at<uchar>(cv::Point(x, y) * CellHistograms::kCell) == 0)
          continue;
        cells.emplace_back(x, y);
        labels.push_back(label);
      }
    }
  }
}

}  // namespace

double growthSmoothing(int window) { return std::max(16.0, 2 * windowSigma(window)); }

TextureCodes learnCodes(const LabelledPatches& labelled, const CodeSettings& settings, std::uint64_t seed,
                        const Job& job) {
  std::vector<LabelledCentres> centres(labelled.patches.size());
  for (std::size_t patch = 0; patch < centres.size(); ++patch) centres[patch].picture = labelled.patches[patch].picture;
  for (const LabelledPixel& pixel : std::span(labelled.pixels).first(texturePixelCount(labelled))) {
    centres[pixel.patch].places.push_back(pixel.place);
    centres[pixel.patch].labels.push_back(pixel.label);
  }
  return TextureCodes::learn(centres, CodeUse::Regions, settings, seed, job);
}

TextureExamples::TextureExamples(const LabelledPatches& labelled, PatchFeatures& features, std::vector<int> windows,
                                 const Job& job)
    : labelled_(labelled), features_(features), windows_(std::move(windows)), rows_(windows_.size()) {
  const auto count = int(texturePixelCount(labelled));
  for (cv::Mat& rows : rows_) rows.create(count, features.bins(), CV_32F);
  features.forEachPatch(job, [&](int patch) {
    std::vector<int> own;
    std::vector<cv::Point> cells;
    for (int index = 0; index < count; ++index) {
      const LabelledPixel& pixel = labelled.pixels[index];
      if (pixel.patch != patch) continue;
      own.push_back(index);
      cells.emplace_back(pixel.place.x / CellHistograms::kCell, pixel.place.y / CellHistograms::kCell);
    }
    if (own.empty()) return;
    const std::vector<cv::Mat> found = features.cells(patch).around(cells, windows_);
    for (std::size_t window = 0; window < found.size(); ++window) scatterRows(found[window], own, rows_[window]);
  });
}

cv::Mat TextureExamples::discriminant(std::size_t windowIndex, int leftOut) const {
  const Examples used = examplesOutside(leftOut, labelled_.pixels, rows_[windowIndex]);
  return fitDiscriminant(used, int(labelled_.areas.size()), labelled_.sparse ? kStrokeShrinkage : kMaskShrinkage);
}

cv::Mat TextureExamples::discriminants(int leftOut) const {
  std::vector<cv::Mat> each(windows_.size());
  parallelFor(each.size(), {}, [&](std::size_t window) { each[window] = discriminant(window, leftOut); });
  cv::Mat stacked;
  cv::vconcat(each, stacked);
  return stacked;
}

cv::Mat TextureExamples::grownDiscriminant(int window, const Job& job) const {
  constexpr int kRounds = 3;
  constexpr double kGrownCells = 4'000;
  constexpr int kStrokeRows = 1'000;
  const auto windowIndex = std::size_t(std::ranges::find(windows_, window) - windows_.begin());
  cv::Mat current = discriminant(windowIndex, kNoFold);
  if (!labelled_.sparse) return current;

  double pixels = 0;
  for (const LabelledPatch& patch : labelled_.patches) pixels += double(patch.labels.total());
  const int spacing = std::max(1, cvRound(std::sqrt(pixels / kGrownCells) / CellHistograms::kCell));
  const cv::Mat& strokeRows = rows_[windowIndex];
  const std::array windows{window};
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Examples> grown(labelled_.patches.size());
    features_.forEachPatch(job.step(round, kRounds), [&](int index) {
      const LabelledPatch& patch = labelled_.patches[index];
      const CellHistograms histograms = features_.cells(index);
      const FeatureMaps probabilities = textureProbabilities(histograms, current, windows);
      std::vector<cv::Point> cells;
      addGrownCells(smoothedBy(probabilities, growthSmoothing(window), patch.labels.size()), patch, spacing,
                    round + 1 < kRounds, cells, grown[index].labels);
      grown[index].rows = histograms.around(cells, windows).front();
    });
    Examples all =
        examplesOutside(kNoFold, labelled_.pixels, strokeRows.rowRange(0, std::min(kStrokeRows, strokeRows.rows)));
    for (const Examples& some : grown) all.add(some);
    current = fitDiscriminant(all, int(labelled_.areas.size()), kRegionShrinkage);
  }
  return current;
}

}  // namespace lbpw
