#include "core/tasks/segment/texture_learning.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/gaussians.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostTexturePixels = 12'000;
/// A stroke's pixels are few independent windows.
constexpr double kStrokeShrinkage = 0.5;
constexpr double kRegionShrinkage = 0.1;
constexpr double kMaskShrinkage = 0.02;

std::span<const LabelledPixel> firstPixels(const LabelledPatches& labelled, std::size_t most) {
  return std::span(labelled.pixels).first(std::min(labelled.pixels.size(), most));
}

Examples histogramsAround(const SegmentTraining& training, const TextureCodes& codes, std::size_t most, int window,
                          const Job& job) {
  const auto rowsOf = [&](const LabelledPatch& patch, std::vector<cv::Point> places) {
    for (cv::Point& place : places) place /= CellHistograms::kCell;
    return training.cache.cells(patch.picture, codes).around(places, std::array{window}).front();
  };
  return gatherExamples(training.labelled, firstPixels(training.labelled, most), rowsOf, job);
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

double windowSigma(int window) { return 0.3 * window * CellHistograms::kCell; }

FeatureMaps textureProbabilities(const CellHistograms& cells, const cv::Mat& discriminants,
                                 std::span<const int> windows) {
  // Neighbouring bins are far from independent, so a discriminant overstates its evidence.
  constexpr double kTemperature = 4;
  const cv::Mat tempered = discriminants / kTemperature;
  FeatureMaps planes = cells.project(tempered.colRange(0, cells.bins()));
  const int classCount = discriminants.rows / int(windows.size());
  parallelFor(windows.size(), {}, [&](std::size_t index) {
    const int first = int(index) * classCount;
    FeatureMaps scores(planes.begin() + first, planes.begin() + first + classCount);
    scores = blurred(scores, windowSigma(windows[index]) / CellHistograms::kCell);
    for (int label = 0; label < classCount; ++label) scores[label] += tempered.at<float>(first + label, cells.bins());
    softmax(scores);
    std::ranges::copy(scores, planes.begin() + first);
  });
  return planes;
}

TextureCodes learnCodes(const SegmentTraining& training, const Job& job) {
  const LabelledPatches& labelled = training.labelled;
  std::vector<LabelledCentres> centres(labelled.patches.size());
  for (std::size_t patch = 0; patch < centres.size(); ++patch) centres[patch].picture = labelled.patches[patch].picture;
  for (const LabelledPixel& pixel : firstPixels(labelled, kMostTexturePixels)) {
    centres[pixel.patch].places.push_back(pixel.place);
    centres[pixel.patch].labels.push_back(pixel.label);
  }
  return TextureCodes::learn(centres, CodeUse::Regions, training.settings, training.seed, job);
}

cv::Mat windowDiscriminants(const SegmentTraining& training, const TextureCodes& codes, const Job& job) {
  cv::Mat stacked;
  for (std::size_t index = 0; index < kTextureWindows.size(); ++index) {
    const Examples examples = histogramsAround(training, codes, kMostTexturePixels, kTextureWindows[index],
                                               job.step(index, kTextureWindows.size()));
    // Windows overlap, so few labels hold fewer independent ones than there are bins.
    const double windows =
        training.labelled.independentArea() / std::pow(kTextureWindows[index] * CellHistograms::kCell, 2);
    const double shrinkage = std::clamp(kMaskShrinkage * codes.bins() / windows, kMaskShrinkage, 2.0);
    stacked.push_back(fitDiscriminant(examples, training.labelled.classCount(), shrinkage));
  }
  return stacked;
}

cv::Mat grownDiscriminant(const SegmentTraining& training, const TextureCodes& codes, const Job& job) {
  // A wider window errs less often about a whole region, and a narrower one places its boundary better.
  static constexpr std::array kRoundWindows{9, 9, 9, kStrokeWindow};
  constexpr double kGrownCells = 3'000;
  constexpr std::size_t kStrokeRows = 750;
  const LabelledPatches& labelled = training.labelled;
  double pixels = 0;
  for (const LabelledPatch& patch : labelled.patches) pixels += double(patch.labels.total());
  const int spacing = std::max(1, cvRound(std::sqrt(pixels / kGrownCells) / CellHistograms::kCell));

  cv::Mat current;
  for (std::size_t round = 0; round < kRoundWindows.size(); ++round) {
    const Job own = job.step(round, kRoundWindows.size());
    Examples examples = histogramsAround(training, codes, kStrokeRows, kRoundWindows[round], own.part(0, 0.2));
    std::vector<Examples> grown(labelled.patches.size());
    const auto grow = [&](int index) {
      const LabelledPatch& patch = labelled.patches[index];
      const CellHistograms histograms = training.cache.cells(patch.picture, codes);
      const FeatureMaps found = textureProbabilities(histograms, current, std::array{kRoundWindows[round - 1]});
      std::vector<cv::Point> cells;
      addGrownCells(blurred(found, kRegionSigma / CellHistograms::kCell), patch, spacing,
                    round + 1 < kRoundWindows.size(), cells, grown[index].labels);
      grown[index].rows = histograms.around(cells, std::array{kRoundWindows[round]}).front();
    };
    if (round > 0) forEachPatch(labelled, own.part(0.2, 1), grow);
    for (const Examples& some : grown) examples.add(some);
    current = fitDiscriminant(examples, labelled.classCount(), round > 0 ? kRegionShrinkage : kStrokeShrinkage);
  }
  return current;
}

}  // namespace lbpw
