#include "core/tasks/segment/labelled_patches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/tiles.hpp"

namespace lbpw {
namespace {

constexpr int kPatchSide = 1024;
constexpr int kPatchSurroundings = 208;
constexpr std::int64_t kMostLabelledPixels = 8'000'000;
constexpr int kDrawnFromMasks = 40'000;
constexpr int kDrawnFromStrokes = 5'000;

std::int64_t totalArea(const std::vector<std::int64_t>& areas) { return std::reduce(areas.begin(), areas.end()); }

/// Past the limit, a part is still taken for a class that has few pixels so far.
bool isWorthKeeping(const std::vector<std::int64_t>& areas, const std::vector<std::int64_t>& kept) {
  constexpr std::int64_t kEnoughForAClass = 5'000;
  for (std::size_t label = 0; label < areas.size(); ++label) {
    if (areas[label] > 0 && kept[label] < kEnoughForAClass) return true;
  }
  return totalArea(kept) < kMostLabelledPixels;
}

void addPatchesOf(const TrainingSet& training, int image, Random& random, LabelledPatches& found) {
  if (!training.hasPixelLabels(image)) return;
  const Picture picture = training.picture(image);
  const cv::Mat labels = training.pixelLabels(image, picture);
  if (labels.empty()) return;
  std::vector<cv::Rect> parts = cutInto({{}, labels.size()}, kPatchSide);
  random.shuffle(parts);
  for (const cv::Rect& part : parts) {
    const cv::Rect marked = cv::boundingRect(labels(part) != kUnlabelled) + part.tl();
    if (marked.empty()) continue;
    std::vector<std::int64_t> areas = classAreas(labels(marked), int(found.areas.size()));
    if (!isWorthKeeping(areas, found.areas)) continue;
    const ImageTile tile = tileAround(parts.size() == 1 ? part : marked, kPatchSurroundings, labels.size());
    cv::Mat own(tile.outer.size(), CV_8U, cv::Scalar(kUnlabelled));
    labels(tile.core).copyTo(own(tile.coreInOuter()));
    std::ranges::transform(areas, found.areas, found.areas.begin(), std::plus());
    const int bands = bandCountOf(picture);
    if (bands > 0 && found.bandCount > 0 && bands != found.bandCount) {
      throw Error(fmt::format("{} has {} bands, and other images have {}.", training.path(image).native(), bands,
                              found.bandCount));
    }
    found.bandCount = std::max(found.bandCount, bands);
    found.patches.push_back(
        {image, tile.outer.tl(), tile.coreInOuter(), cutOut(picture, tile.outer, bands), own, std::move(areas)});
  }
}

/// One pixel at random from each run of a class's pixels. A class's share grows with the root of its area.
std::vector<LabelledPixel> drawPixels(const LabelledPatches& from, Random& random) {
  double roots = 0;
  for (const std::int64_t area : from.areas) roots += std::sqrt(double(area));
  const double drawn = from.sparse ? kDrawnFromStrokes : kDrawnFromMasks;
  struct Walk {
    double run = 1;
    double runStart = 0;
    std::int64_t next = 0;
    std::int64_t seen = 0;
  };
  std::vector<Walk> walks(from.areas.size());
  for (std::size_t label = 0; label < walks.size(); ++label) {
    walks[label].run = std::max(1.0, std::sqrt(double(from.areas[label])) * roots / drawn);
  }

  std::vector<LabelledPixel> pixels;
  for (int patch = 0; patch < int(from.patches.size()); ++patch) {
    const cv::Mat& labels = from.patches[patch].labels;
    for (int y = 0; y < labels.rows; ++y) {
      const std::uint8_t* row = labels.ptr(y);
      for (int x = 0; x < labels.cols; ++x) {
        if (row[x] >= walks.size()) continue;
        Walk& walk = walks[row[x]];
        if (walk.seen++ < walk.next) continue;
        pixels.push_back({patch, {x, y}, row[x], walk.run});
        walk.runStart += walk.run;
        walk.next = std::int64_t(walk.runStart + random.uniform() * walk.run);
      }
    }
  }
  random.shuffle(pixels);
  return pixels;
}

/// Each unit goes to the fold that has less of its classes so far. Returns the fold of each image.
std::vector<int> foldsOfImages(const LabelledPatches& from, const std::vector<int>& units) {
  const int classCount = int(from.areas.size());
  std::map<int, int> firstOfUnit;
  for (int image = 0; const int unit : units) firstOfUnit.emplace(unit, image++);
  cv::Mat_<double> shares(int(units.size()), classCount, 0.0);
  for (const LabelledPatch& patch : from.patches) {
    for (int label = 0; label < classCount; ++label) {
      shares(firstOfUnit[units[patch.image]], label) +=
          double(patch.areas[label]) / double(std::max<std::int64_t>(from.areas[label], 1));
    }
  }
  std::vector<int> order(units.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int image) { return cv::norm(shares.row(image)); });
  std::vector<int> folds(units.size());
  cv::Mat lead = cv::Mat::zeros(1, classCount, CV_64F);
  for (const int image : order) {
    folds[image] = int(lead.dot(shares.row(image)) > 0);
    lead += shares.row(image) * (folds[image] == 0 ? 1 : -1);
  }
  for (std::size_t image = 0; image < units.size(); ++image) folds[image] = folds[firstOfUnit[units[image]]];
  return folds;
}

/// Cuts one class's pixels across their longest axis, at the widest gap near the middle.
void foldByPlace(const std::vector<LabelledPixel*>& pixels, const std::vector<LabelledPatch>& patches) {
  constexpr float kLeastDistance = 16;
  cv::Mat_<float> places(int(pixels.size()), 2);
  for (int row = 0; row < places.rows; ++row) {
    const cv::Point place = pixels[row]->place + patches[pixels[row]->patch].origin;
    places(row, 0) = float(place.x);
    places(row, 1) = float(place.y);
  }
  const cv::Mat_<float> along = cv::PCA(places, {}, cv::PCA::DATA_AS_ROW, 1).project(places);
  std::vector<float> sorted(along.begin(), along.end());
  std::ranges::sort(sorted);
  std::size_t cut = sorted.size() / 2;
  float widest = kLeastDistance / 2;
  for (std::size_t at = sorted.size() / 4 + 1; at < sorted.size() * 3 / 4; ++at) {
    if (sorted[at] - sorted[at - 1] <= widest) continue;
    widest = sorted[at] - sorted[at - 1];
    cut = at;
  }
  // Of a short stroke, the outer halves are as far apart as it allows.
  const float distance = std::min(kLeastDistance, (sorted.back() - sorted.front()) / 4);
  for (int row = 0; row < along.rows; ++row) {
    const float place = along(row);
    pixels[row]->fold = int(place >= sorted[cut]);
    pixels[row]->scored = (place >= sorted[cut] ? place - sorted[cut - 1] : sorted[cut] - place) >= distance;
  }
}

void dealIntoFolds(LabelledPatches& found, const std::vector<int>& units) {
  constexpr double kLeastFoldShare = 0.05;
  const std::vector<int> folds = foldsOfImages(found, units);
  std::vector<std::vector<LabelledPixel*>> classes(found.areas.size());
  for (LabelledPixel& pixel : found.pixels) {
    pixel.fold = folds[found.patches[pixel.patch].image];
    classes[pixel.label].push_back(&pixel);
  }
  for (const std::vector<LabelledPixel*>& pixels : classes) {
    if (pixels.size() < 2) continue;
    const double share = double(std::ranges::count(pixels, 1, &LabelledPixel::fold)) / double(pixels.size());
    if (std::min(share, 1 - share) < kLeastFoldShare) foldByPlace(pixels, found.patches);
  }
}

}  // namespace

LabelledPatches gatherPatches(const TrainingSet& training, const Job& job) {
  Random random(deriveSeed(training.seed(), "patches"));
  LabelledPatches found{.areas = std::vector<std::int64_t>(training.legend().size())};
  std::vector<int> images(training.size());
  std::iota(images.begin(), images.end(), 0);
  random.shuffle(images);
  for (std::size_t done = 0; done < images.size(); ++done) {
    job.report(double(done) / double(images.size()));
    addPatchesOf(training, images[done], random, found);
  }
  if (std::ranges::count_if(found.areas, [](std::int64_t area) { return area > 0; }) < 2) {
    throw Error("Segmenting needs labelled pixels of at least two classes. Label the background too.");
  }

  std::int64_t seen = 0;
  for (LabelledPatch& patch : found.patches) {
    const cv::Rect whole({}, patch.labels.size());
    if (bandCountOf(patch.picture) < found.bandCount) patch.picture = cutOut(patch.picture, whole, found.bandCount);
    seen += patch.picture.mask.empty() ? whole.area() : cv::countNonZero(patch.picture.mask);
  }
  found.sparse = totalArea(found.areas) * 4 < seen;
  found.pixels = drawPixels(found, random);
  dealIntoFolds(found, training.validationUnits());
  return found;
}

Examples examplesOutside(int fold, std::span<const LabelledPixel> pixels, const cv::Mat& rows) {
  Examples used{cv::Mat(rows.size(), CV_32F), {}};
  for (int row = 0; row < rows.rows; ++row) {
    if (pixels[row].fold == fold) continue;
    std::copy_n(rows.ptr<float>(row), rows.cols, used.rows.ptr<float>(int(used.labels.size())));
    used.labels.push_back(pixels[row].label);
  }
  // A class of a single pixel lies in one fold, and may leave the other empty.
  if (used.labels.empty()) return examplesOutside(kNoFold, pixels, rows);
  used.rows.resize(used.labels.size());
  return used;
}

}  // namespace lbpw
