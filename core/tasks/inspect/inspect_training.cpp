#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/labels/mask_file.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/image/mask.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

constexpr int kMostGoodImages = 400;
constexpr int kLongestPartSide = 512;
constexpr double kDamagedPixels = 14e6;
constexpr int kPixelsPerDefect = 8'000;
constexpr int kCellsPerDefect = 16;
constexpr int kGoodCells = 16'000;  ///< In all: of clean images, again of damaged ones, and about as many hard ones.

/// Part of a levelled picture, ready for its features.
struct SurfacePart {
  Picture picture;
  cv::Rect outer;
  cv::Size whole;

  cv::Rect inside() const { return (outer & cv::Rect({}, whole)) - outer.tl(); }
};

std::vector<cv::Point> drawnPlaces(const cv::Mat& where, int count, Random& random) {
  std::vector<cv::Point> places;
  cv::findNonZero(where, places);
  const std::size_t kept = std::min<std::size_t>(count, places.size());
  for (std::size_t at = 0; at < kept; ++at) std::swap(places[at], places[at + random.below(places.size() - at)]);
  places.resize(kept);
  return places;
}

/// As many of a speck as of a stain, as far as it has them.
std::vector<cv::Point> placesInDefects(const cv::Mat& defects, int perDefect, Random& random) {
  cv::Mat_<int> numbers;
  std::vector<int> taken(cv::connectedComponents(defects, numbers));
  std::vector<cv::Point> places = drawnPlaces(defects, int(defects.total()), random);
  std::erase_if(places, [&](cv::Point place) { return taken[numbers(place)]++ >= perDefect; });
  return places;
}

Examples examplesAt(const FeatureMaps& features, const std::vector<cv::Point>& cells, int label) {
  return {rowsAt(features, cells), std::vector(cells.size(), label)};
}

Examples labelledExamples(const FeatureMaps& features, const cv::Mat& labels, int perDefect, int good, Random& random) {
  const auto share = [&](int label) { return resampled(labels == label, features.front().size()); };
  Examples found = examplesAt(features, placesInDefects(share(kDefectPixel) > 40, perDefect, random), kDefectPixel);
  found.add(examplesAt(features, drawnPlaces(share(kGoodPixel) == 255, good, random), kGoodPixel));
  return found;
}

[[noreturn]] void refuseTooFewGood(std::size_t count) {
  throw Error(
      fmt::format("Inspecting needs at least 2 good images that differ, and 20 to set a sure threshold. There is {}.",
                  countOf(std::min<std::size_t>(count, 1), "good image")));
}

/// The good images, and the defective ones that have masks. Of the others, `warnings` is told.
std::vector<int> usableSamples(const Corpus& corpus, std::vector<std::string>& warnings) {
  std::vector<int> images = corpus.learnableSamples();
  std::vector<std::string> unmarked;
  std::erase_if(images, [&](int image) {
    if (corpus.dataset().isGood(image) || corpus.dataset().samples[image].pixelLabels) return false;
    unmarked.push_back(corpus.dataset().samples[image].path.filename());
    return true;
  });
  if (images.empty()) refuseTooFewGood(0);
  if (!unmarked.empty()) {
    warnings.push_back(fmt::format(
        "Defective images teach nothing without a mask, so these were left out of training: {}.", someNames(unmarked)));
  }
  return images;
}

/// Neighbours by name are often neighbours on the part, so units go to the two folds in eight runs.
std::vector<int> foldsInRuns(const std::vector<int>& images, const std::function<std::uint64_t(int)>& unitOf) {
  std::map<std::uint64_t, std::size_t> places;
  for (const int image : images) places.emplace(unitOf(image), places.size());
  std::vector<int> folds(images.size());
  std::ranges::transform(images, folds.begin(), [&](int image) {
    return int(places[unitOf(image)] * std::min<std::size_t>(8, places.size()) / places.size() % 2);
  });
  return folds;
}

}  // namespace

/// Two ensembles of boosted trees each learn from half of the good images, and score the other half for the threshold.
/// New images get their mean.
class InspectTrainer {
 public:
  InspectTrainer(const Experiment& experiment, const Corpus& corpus)
      : corpus_(corpus),
        training_(corpus, usableSamples(corpus, model_.trainingWarnings_), experiment.seed),
        settings_(model_.noteTraining(experiment, training_)) {
    const SampleSource& region = std::get<InspectTask>(experiment.task).region;
    if (region.pixels) model_.region_ = maskOfNonZero(region.pixels->frames.at(0));
    if (!region.pixels && !region.path.empty()) model_.region_ = readBinaryMask(region.path);
    chooseGoodImages();
    dealGoodImages();
  }

  Inspector train(const Job& job) {
    learnCodes(job.part(0, 0.05));
    learnGood(job.part(0.05, 0.15));
    addSyntheticDefects(job.part(0.15, 0.35));
    addRealDefects(job.part(0.35, 0.37));
    fitEnsembles(20, 0.4, job.part(0.37, 0.45));
    addHardCells(job.part(0.45, 0.55));
    fitEnsembles(70, 0.2, job.part(0.55, 0.88));
    scoreHeldOut(job.part(0.88, 1));
    return model_.withFalseAlarmRate(std::get<InspectTask>(model_.experiment_.task).falseAlarmRate);
  }

 private:
  std::uint64_t duplicateKey(int image) const { return corpus_.duplicateKey(training_.identity(image)); }

  void chooseGoodImages() {
    std::vector<int> good;
    std::set<std::uint64_t> seen;
    cv::Size& smallest = model_.input_.smallest = {INT_MAX, INT_MAX};
    cv::Size& largest = model_.input_.largest;
    for (int image = 0; image < training_.size(); ++image) {
      const auto [width, height, frames] = training_.shape(image);
      smallest = {std::min(smallest.width, width), std::min(smallest.height, height)};
      largest = {std::max(largest.width, width), std::max(largest.height, height)};
      const bool labelled = training_.hasPixelLabels(image);
      if (labelled) labelled_.push_back(image);
      const bool flawed =
          labelled && cv::countNonZero(training_.pixelLabels(image, training_.picture(image)) == kDefectPixel) > 0;
      if (training_.isGood(image) && !flawed && seen.insert(training_.hash(image)).second) good.push_back(image);
    }
    good_.resize(std::min<std::size_t>(good.size(), kMostGoodImages));
    for (std::size_t at = 0; at < good_.size(); ++at) good_[at] = good[at * good.size() / good_.size()];
  }

  /// Groups stay whole unless that leaves a fold too little to learn from. Duplicates always do.
  void dealGoodImages() {
    const std::vector<int> units = training_.validationUnits();
    foldOf_ = foldsInRuns(good_, [&](int image) { return units[image]; });
    const auto second = std::size_t(std::ranges::count(foldOf_, 1));
    if (10 * std::min(second, good_.size() - second) < good_.size())
      foldOf_ = foldsInRuns(good_, [&](int image) { return duplicateKey(image); });
    if (std::ranges::all_of(good_, [&](int image) { return duplicateKey(image) == duplicateKey(good_.front()); }))
      refuseTooFewGood(good_.size());
  }

  Random randomFor(std::string_view purpose, std::size_t index) const {
    return Random(deriveSeed(training_.seed(), purpose, index));
  }

  template <class Work>
  auto naming(int image, const Work& work) const try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("Cannot use {}: {}", training_.path(image).native(), error.what()));
  }

  Picture pictureOf(int image) const {
    return naming(image, [&] { return levelled(training_.picture(image), model_.region_); });
  }

  /// All of a small picture; of a large one, a part at random that holds pixels which count.
  SurfacePart partOf(int image, Random& random) const {
    const Picture picture = pictureOf(image);
    std::vector<cv::Rect> cores{{{}, sizeOf(picture)}};
    if (cores.front().area() > kLongestPartSide * kLongestPartSide) cores = cutInto(cores.front(), kLongestPartSide);
    std::erase_if(cores,
                  [&](cv::Rect core) { return !picture.mask.empty() && cv::countNonZero(picture.mask(core)) == 0; });
    const ImageTile tile = tileAround(cores.at(random.below(cores.size())), 0, sizeOf(picture));
    return {naming(image, [&] { return cutOut(picture, tile.outer, bandCount_); }), tile.outer, sizeOf(picture)};
  }

  FeatureMaps featuresOf(const SurfacePart& part) const {
    return model_.features_.ofPart(part.picture, part.outer, part.whole);
  }

  static cv::Mat damage(SurfacePart& part, Random& random) {
    DamagedPicture damaged = withSyntheticDefects(part.picture, 1 + part.outer.area() / kPixelsPerDefect, random);
    part.picture = damaged.picture;
    return damaged.labels;
  }

  void learnCodes(const Job& job) {
    constexpr std::size_t kParts = 24;
    for (std::size_t index = 0; index < kParts; ++index) {
      const Picture picture = training_.picture(good_[index * good_.size() / kParts]);
      bandCount_ = std::max(bandCount_, bandCountOf(picture));
      meanPartArea_ += double(std::min(sizeOf(picture).area(), kLongestPartSide * kLongestPartSide)) / kParts;
    }
    std::vector<LabelledCentres> centres(kParts);
    parallelFor(kParts, job.part(0, 0.5), [&](std::size_t index) {
      Random random = randomFor("structures", index);
      SurfacePart part = partOf(good_[index * good_.size() / kParts], random);
      const cv::Mat labels = damage(part, random);
      LabelledCentres& own = centres[index] = {part.picture, placesInDefects(labels == kDefectPixel, 40, random)};
      own.labels.assign(own.places.size(), kDefectPixel);
      for (const cv::Point place : drawnPlaces(labels == kGoodPixel, 300, random)) own.places.push_back(place);
      own.labels.resize(own.places.size(), kGoodPixel);
    });
    model_.features_ = {TextureCodes::learn(centres, CodeUse::Flaws, settings_, training_.seed(), job.part(0.5, 1)),
                        bandCount_};
  }

  /// Gathers examples in parallel, and deals them to the folds in order.
  void gather(std::size_t count, const Job& job, const std::function<Examples(std::size_t)>& examplesOf) {
    std::vector<Examples> found(count);
    parallelFor(count, job, [&](std::size_t index) { found[index] = examplesOf(index); });
    for (std::size_t index = 0; index < count; ++index) folds_[foldOf_[goodFor(index, count)]].add(found[index]);
  }

  std::size_t goodFor(std::size_t index, std::size_t count) const { return index * good_.size() / count; }

  void learnGood(const Job& job) {
    gather(good_.size(), job, [&](std::size_t index) {
      Random random = randomFor("good cells", index);
      const SurfacePart part = partOf(good_[index], random);
      const cv::Mat counted = countedCells(part.picture, part.inside());
      return examplesAt(featuresOf(part), drawnPlaces(counted, kGoodCells / int(good_.size()), random), kGoodPixel);
    });
    cv::Mat all;
    cv::vconcat(folds_[0].rows, folds_[1].rows, all);
    model_.features_.fitNovelty(all);
    folds_[1].rows = all.rowRange(folds_[0].rows.rows, all.rows).clone();
    folds_[0].rows = all.rowRange(0, folds_[0].rows.rows).clone();
  }

  void addSyntheticDefects(const Job& job) {
    const auto count =
        std::size_t(std::clamp(std::min(kDamagedPixels / meanPartArea_, 16.0 * double(good_.size())), 32.0, 1000.0));
    gather(count, job, [&](std::size_t index) {
      Random random = randomFor("defects", index);
      SurfacePart part = partOf(good_[goodFor(index, count)], random);
      const cv::Mat labels = damage(part, random);
      return labelledExamples(featuresOf(part), labels, kCellsPerDefect, kGoodCells / int(count), random);
    });
  }

  /// They are few, so they are repeated until they have a say, and both ensembles get them.
  void addRealDefects(const Job& job) {
    constexpr int kMostRepeats = 8;
    Examples real;
    for (std::size_t index = 0; index < labelled_.size(); ++index) {
      Random random = randomFor("real defects", index);
      const Picture picture = pictureOf(labelled_[index]);
      const cv::Mat labels = training_.pixelLabels(labelled_[index], picture);
      model_.features_.forEachTile(picture, job.step(index, labelled_.size()), [&](const SurfaceTile& part) {
        cv::Mat own(part.tile.outer.size(), CV_8U, cv::Scalar(kUnlabelled));
        labels(part.tile.core).copyTo(own(part.tile.coreInOuter()));
        real.add(labelledExamples(part.features, own, 4 * kCellsPerDefect, kCellsPerDefect, random));
      });
    }
    for (Examples& fold : folds_) {
      const auto synthetic = int(std::ranges::count(fold.labels, kDefectPixel));
      const int repeats = std::clamp(synthetic / 2 / std::max(1, int(real.labels.size())), 1, kMostRepeats);
      for (int repeat = 0; repeat < repeats; ++repeat) fold.add(real);
    }
  }

  /// An image is judged by its worst cell, so the good cells that look worst matter most.
  void addHardCells(const Job& job) {
    constexpr int kMostHardCells = 30;
    std::vector<double> novelties(good_.size());
    gather(good_.size(), job, [&](std::size_t index) {
      Random random = randomFor("hard cells", index);
      const SurfacePart part = partOf(good_[index], random);
      const FeatureMaps features = featuresOf(part);
      const cv::Mat counted = countedCells(part.picture, part.inside());
      cv::minMaxLoc(SurfaceFeatures::noveltyIn(features), nullptr, &novelties[index], nullptr, nullptr, counted);
      const cv::Mat_<float> scores = model_.ensembles_[foldOf_[index]].scores(features).back();
      std::vector<cv::Point> cells;
      cv::findNonZero(counted, cells);
      const auto hard = std::min<std::ptrdiff_t>(kMostHardCells, std::ssize(cells) / 16);
      std::ranges::partial_sort(cells, cells.begin() + hard, std::greater(),
                                [&](cv::Point cell) { return scores(cell); });
      cells.resize(hard);
      return examplesAt(features, cells, kGoodPixel);
    });
    std::ranges::sort(novelties);
    model_.usualNovelty_ = std::max(1.0, novelties[novelties.size() * 98 / 100]);
  }

  void scoreHeldOut(const Job& job) {
    std::vector<float> scores(good_.size());
    cv::Mat_<float> overalls(int(good_.size()), kEnergyScales + bandCount_);
    parallelFor(good_.size(), job, [&](std::size_t index) {
      const Picture picture = pictureOf(good_[index]);
      const auto [map, overall] = model_.scoreWith({&model_.ensembles_[1 - foldOf_[index]], 1}, picture, job.quiet());
      double score = 0;
      cv::minMaxLoc(map, nullptr, &score, nullptr, nullptr, picture.mask);
      scores[index] = float(score);
      std::ranges::copy(overall, overalls[int(index)]);
    });
    // Near duplicates are one observation, and count with the worst of their scores.
    std::map<std::uint64_t, float> distinct;
    for (std::size_t index = 0; index < good_.size(); ++index) {
      float& worst = distinct.emplace(duplicateKey(good_[index]), scores[index]).first->second;
      worst = std::max(worst, scores[index]);
    }
    for (const auto& [key, score] : distinct) model_.goodScores_.push_back(score);
    std::ranges::sort(model_.goodScores_);
    cv::reduce(overalls, model_.leastOverall_, 0, cv::REDUCE_MIN);
    cv::reduce(overalls, model_.mostOverall_, 0, cv::REDUCE_MAX);
  }

  void fitEnsembles(int rounds, double rate, const Job& job) {
    model_.ensembles_.resize(2);
    parallelFor(2, job, [&](std::size_t fold) {
      const BoostingSettings boosting{rounds, rate, 0.25, 5, deriveSeed(training_.seed(), "trees", fold)};
      model_.ensembles_[fold] = BoostedTrees::fit(folds_[fold], 2, boosting, job.quiet());
    });
  }

  Inspector model_;
  Corpus corpus_;
  TrainingSet training_;
  CodeSettings settings_;
  std::vector<int> good_;
  std::vector<int> foldOf_;  ///< Of each good image.
  std::vector<int> labelled_;
  int bandCount_ = 0;
  double meanPartArea_ = 0;
  std::array<Examples, 2> folds_;
};

Inspector Inspector::train(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  const SerialBlas serial;
  requireTrainable(experiment, corpus, TaskKind::Inspect);
  return InspectTrainer(experiment, corpus).train(job);
}

}  // namespace lbpw
