#include "core/tasks/segment/labelled_patches.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/tiles.hpp"

namespace lbpw {
namespace {

constexpr int kPatchSide = 1024;
constexpr int kPatchSurroundings = 208;
constexpr std::int64_t kMostLabelledPixels = 8'000'000;

std::int64_t totalArea(const std::vector<std::int64_t>& areas) { return std::reduce(areas.begin(), areas.end()); }

/// Past the limit, a part is still taken for a class that has few pixels so far.
bool isWorthKeeping(const std::vector<std::int64_t>& areas, const std::vector<std::int64_t>& kept) {
  constexpr std::int64_t kEnoughForAClass = 5'000;
  for (std::size_t label = 0; label < areas.size(); ++label) {
    if (areas[label] > 0 && kept[label] < kEnoughForAClass) return true;
  }
  return totalArea(kept) < kMostLabelledPixels;
}

/// One training sample while its patches are cut.
struct LabelledSample {
  std::filesystem::path path;
  Volume volume;
  DepthScale scale;
  std::map<std::array<int, 5>, std::shared_ptr<Column>> columns;  ///< By their time and area.
};

void addPatchesOf(LabelledSample& sample, int frame, cv::Mat labels, Random& random, LabelledPatches& found) {
  const Geometry& geometry = sample.volume.geometry();
  const Picture picture = sample.volume.frame(frame);
  labels = labelsWithin(labels, picture.mask);
  std::vector<cv::Rect> parts = cutInto({{}, labels.size()}, kPatchSide);
  random.shuffle(parts);
  for (const cv::Rect& part : parts) {
    const cv::Rect marked = cv::boundingRect(labels(part) != kUnlabelled) + part.tl();
    if (marked.empty()) continue;
    const std::vector<std::int64_t> areas = classAreas(labels(marked), int(found.areas.size()));
    if (!isWorthKeeping(areas, found.areas)) continue;
    const ImageTile tile = tileAround(parts.size() == 1 ? part : marked, kPatchSurroundings, labels.size());
    cv::Mat own(tile.outer.size(), CV_8U, cv::Scalar(kUnlabelled));
    labels(tile.core).copyTo(own(tile.coreInOuter()));
    std::ranges::transform(areas, found.areas, found.areas.begin(), std::plus());
    const int bands = bandCountOf(picture);
    if (bands > 0 && found.bandCount > 0 && bands != found.bandCount)
      throw Error("{} has {} bands, and other images have {}.", sample.path.string(), bands, found.bandCount);
    found.bandCount = std::max(found.bandCount, bands);
    found.patches.push_back({cutOut(picture, tile.outer, bands), own, tile.outer.tl()});
    if (!geometry.isVolume()) continue;
    const auto [time, section] = std::div(frame, geometry.sections);
    auto& column = sample.columns[{time, tile.outer.x, tile.outer.y, tile.outer.width, tile.outer.height}];
    if (!column) column = std::make_shared<Column>(sample.volume, time, tile.outer, bands, sample.scale);
    found.patches.back().column = column;
    found.patches.back().section = section;
  }
}

/// The frames come in random order, as not all may be kept; their patches, column by column.
void addPatchesOf(const TrainingSet& training, int image, Random& random, LabelledPatches& found, const Job& job) {
  if (!training.hasPixelLabels(image)) return;
  LabelledSample sample{training.path(image), training.volume(image, job.quiet()),
                        DepthScale(found.sectionDistance, sectionDistanceOf(training.geometry(image)))};
  const SectionStore labels = training.sectionLabels(image);
  std::vector<int> frames = indicesWhere(labels.count(), [&](int frame) { return labels.has(frame); });
  random.shuffle(frames);
  const std::ptrdiff_t first = std::ssize(found.patches);
  for (const int frame : frames) {
    job.throwIfCancelled();
    addPatchesOf(sample, frame, labels.at(frame), random, found);
  }
  std::map<const Column*, int> ranks;
  for (const auto& [place, column] : sample.columns) ranks.emplace(column.get(), int(ranks.size()));
  std::ranges::stable_sort(found.patches.begin() + first, found.patches.end(), {}, [&](const LabelledPatch& patch) {
    return std::pair(patch.column ? ranks.at(patch.column.get()) : 0, patch.section);
  });
}

void noteVolumes(const TrainingSet& training, LabelledPatches& found) {
  std::vector<double> distances;
  for (int image = 0; image < training.size(); ++image) {
    if (!training.hasPixelLabels(image)) continue;
    const Geometry& geometry = training.geometry(image);
    if (!geometry.isVolume()) return;
    distances.push_back(sectionDistanceOf(geometry));
  }
  std::ranges::sort(distances);
  found.inVolumes = !distances.empty();
  if (found.inVolumes) found.sectionDistance = distances[distances.size() / 2];
}

/// One pixel at random from each run of a class's pixels. Masks show the classes' shares; strokes say little of them,
/// since people paint where the map is wrong.
std::vector<LabelledPixel> drawPixels(const LabelledPatches& from, Random& random) {
  const double power = from.sparse ? 0.15 : 0.55;
  const double drawn = from.sparse ? 3'000 : std::min(100'000.0, 2 * from.area());
  const std::vector<double> shares = mapped(from.areas, [&](std::int64_t area) { return std::pow(area, power); });
  struct Walk {
    double run = 1;
    double runStart = 0;
    double next = 0;
    double seen = 0;
  };
  std::vector<Walk> walks(from.areas.size());
  for (std::size_t label = 0; label < walks.size(); ++label) {
    if (from.areas[label] > 0) walks[label].run = double(from.areas[label]) * totalOf(shares) / (shares[label] * drawn);
  }

  std::vector<LabelledPixel> pixels;
  for (int patch = 0; patch < int(from.patches.size()); ++patch) {
    const cv::Mat& labels = from.patches[patch].labels;
    for (int y = 0; y < labels.rows; ++y) {
      const std::uint8_t* row = labels.ptr(y);
      for (int x = 0; x < labels.cols; ++x) {
        if (row[x] >= walks.size()) continue;
        Walk& walk = walks[row[x]];
        for (++walk.seen; walk.next < walk.seen; walk.next = walk.runStart + random.uniform() * walk.run) {
          pixels.push_back({patch, {x, y}, row[x]});
          walk.runStart += walk.run;
        }
      }
    }
  }
  random.shuffle(pixels);
  return pixels;
}

/// A few labelled pixels are among them, so that no class lies far outside their spread.
std::vector<LabelledPixel> drawAnywhere(const LabelledPatches& from, Random random) {
  constexpr int kDraws = 4'000;
  constexpr int kLabelled = 100;
  std::vector pixels(from.pixels.begin(), from.pixels.begin() + std::min<int>(kLabelled, int(from.pixels.size())));
  for (int draw = 0; draw < kDraws; ++draw) {
    const int patch = draw % int(from.patches.size());
    const Picture& picture = from.patches[patch].picture;
    const cv::Point place{int(random.below(sizeOf(picture).width)), int(random.below(sizeOf(picture).height))};
    if (picture.mask.empty() || picture.mask.at<uchar>(place) != 0) pixels.push_back({patch, place});
  }
  return pixels;
}

}  // namespace

double LabelledPatches::independentArea() const {
  constexpr double kObjectDepth = 50;  // In pixels.
  double total = area();
  for (std::size_t at = 1; at < patches.size(); ++at) {
    const LabelledPatch& patch = patches[at];
    if (patch.column != patches[at - 1].column) continue;
    const double apart = double(patch.section - patches[at - 1].section) / patch.column->scale().stepFor(kObjectDepth);
    total -= std::max(0.0, 1 - apart) * cv::countNonZero(patch.labels != kUnlabelled);
  }
  return total;
}

LabelledPatches gatherPatches(const TrainingSet& training, const Job& job) {
  Random random(deriveSeed(training.seed(), "patches"));
  LabelledPatches found{.areas = std::vector<std::int64_t>(training.legend().size())};
  // Neither the images' names nor their order change what is learned.
  std::vector<int> images = indicesBelow(training.size());
  std::ranges::stable_sort(images, {}, [&](int image) { return scramble(training.hash(image) + training.seed()); });
  noteVolumes(training, found);
  for (std::size_t done = 0; done < images.size(); ++done) {
    job.report(double(done) / double(images.size()));
    addPatchesOf(training, images[done], random, found, job);
  }
  if (std::ranges::count_if(found.areas, [](std::int64_t area) { return area > 0; }) < 2) {
    throw Error("Segmenting needs labelled pixels of at least two classes. Label the background too.");
  }

  std::int64_t seen = 0;
  for (LabelledPatch& patch : found.patches) {
    const cv::Rect whole({}, patch.labels.size());
    if (bandCountOf(patch.picture) < found.bandCount) patch.picture = cutOut(patch.picture, whole, found.bandCount);
    if (!patch.column) patch.column = std::make_shared<Column>(patch.picture, 0, whole, 0);
    patch.column->setBandCount(found.bandCount);
    seen += patch.picture.mask.empty() ? whole.area() : cv::countNonZero(patch.picture.mask);
  }
  found.sparse = totalArea(found.areas) * 4 < seen;
  found.pixels = drawPixels(found, random);
  found.anywhere = drawAnywhere(found, Random(deriveSeed(training.seed(), "anywhere")));
  return found;
}

void forEachPatch(const LabelledPatches& labelled, const Job& job, const std::function<void(int)>& visit) {
  constexpr std::size_t kPixelsAtOnce = 2'000'000;
  const std::vector<LabelledPatch>& patches = labelled.patches;
  const auto startsColumn = [&](int at) { return at == 0 || patches[at].column != patches[at - 1].column; };
  std::vector<int> starts = indicesWhere(patches.size(), startsColumn);
  starts.push_back(int(patches.size()));
  for (std::size_t first = 0, end = 0; first + 1 < starts.size(); first = end) {
    for (std::size_t pixels = 0; end + 1 < starts.size() && pixels < kPixelsAtOnce; ++end)
      pixels += patches[starts[end]].labels.total() * (labelled.inVolumes ? 2 : 1);
    parallelFor(end - first, job.quiet(), [&](std::size_t index) {
      Column& column = *patches[starts[first + index]].column;
      for (int patch = starts[first + index]; patch < starts[first + index + 1]; ++patch) {
        (index == 0 ? job : job.quiet()).report(double(patch) / double(patches.size()));
        column.moveTo(patches[patch].section);
        visit(patch);
      }
      column.forget();
    });
  }
}

Examples gatherExamples(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels,
                        const std::function<cv::Mat(const LabelledPatch&, std::vector<cv::Point>)>& rowsOf,
                        const Job& job) {
  const auto members = membersOfClasses(mapped(pixels, &LabelledPixel::patch), int(labelled.patches.size()));
  std::vector<cv::Mat> rows(members.size());
  forEachPatch(labelled, job, [&](int patch) {
    if (members[patch].empty()) return;
    rows[patch] = rowsOf(labelled.patches[patch], mapped(members[patch], [&](int at) { return pixels[at].place; }));
  });
  Examples examples{cv::Mat(int(pixels.size()), rows[pixels.front().patch].cols, CV_32F),
                    mapped(pixels, &LabelledPixel::label)};
  for (std::size_t patch = 0; patch < rows.size(); ++patch) scatterRows(rows[patch], members[patch], examples.rows);
  return examples;
}

Examples examplesAt(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels,
                    const std::function<FeatureMaps(const LabelledPatch&)>& mapsOf, const Job& job) {
  const auto rowsOf = [&](const LabelledPatch& patch, std::vector<cv::Point> places) {
    const FeatureMaps maps = mapsOf(patch);
    for (cv::Point& place : places) place /= patch.labels.cols / maps.front().cols;
    return rowsAt(maps, places);
  };
  return gatherExamples(labelled, pixels, rowsOf, job);
}

}  // namespace lbpw
