#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/image/mask.hpp"
#include "core/tasks/inspect/inspector.hpp"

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

}  // namespace

/// Two forests each learn from half of the good images, and score the other half for the threshold. New images get
/// their mean.
class InspectTrainer {
 public:
  InspectTrainer(const LabelledPictures& data, const InspectSettings& settings) : data_(data), settings_(settings) {
    model_.input_ = data.input;
    if (!settings.region.empty()) model_.region_ = maskOfNonZero(settings.region);
    std::vector<int> good;
    for (int image = 0; image < data.size(); ++image) (data.labels(image).empty() ? good : defective_).push_back(image);
    if (good.size() < 2) {
      throw Error(fmt::format("Inspecting needs at least 2 good images, and 20 to set a sure threshold. There is {}.",
                              countOf(good.size(), "good image")));
    }
    good_.resize(std::min<std::size_t>(good.size(), kMostGoodImages));
    for (std::size_t at = 0; at < good_.size(); ++at) good_[at] = good[at * good.size() / good_.size()];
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
    return model_.withFalseAlarmRate(settings_.falseAlarmRate);
  }

 private:
  /// Neighbours by name are often neighbours on the part, so they stay together, in eight runs.
  int foldOf(std::size_t index) const { return int(index * std::min<std::size_t>(8, good_.size()) / good_.size() % 2); }

  Random randomFor(std::string_view purpose, std::size_t index) const {
    return Random(deriveSeed(settings_.seed, purpose, index));
  }

  template <class Work>
  auto naming(int image, const Work& work) const try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("Cannot use {}: {}", data_.names[image], error.what()));
  }

  Picture pictureOf(int image) const {
    return naming(image, [&] { return levelled(data_.picture(image), model_.region_); });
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
      const Picture picture = data_.picture(good_[index * good_.size() / kParts]);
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
    model_.features_ = {TextureCodes::learn(centres, CodeUse::Flaws, settings_.codes, settings_.seed, job.part(0.5, 1)),
                        bandCount_};
  }

  /// Gathers examples in parallel, and deals them to the folds in order.
  void gather(std::size_t count, const Job& job, const std::function<Examples(std::size_t)>& examplesOf) {
    std::vector<Examples> found(count);
    parallelFor(count, job, [&](std::size_t index) { found[index] = examplesOf(index); });
    for (std::size_t index = 0; index < count; ++index) folds_[foldOf(goodFor(index, count))].add(found[index]);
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

  /// They are few, so they are repeated until they have a say, and both forests get them.
  void addRealDefects(const Job& job) {
    constexpr int kMostRepeats = 8;
    Examples real;
    for (std::size_t index = 0; index < defective_.size(); ++index) {
      Random random = randomFor("real defects", index);
      const Picture picture = pictureOf(defective_[index]);
      const cv::Mat labels = data_.labelsWithin(defective_[index], picture);
      model_.features_.forEachTile(picture, job.step(index, defective_.size()), [&](const SurfaceTile& part) {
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
      const cv::Mat_<float> scores = model_.ensembles_[foldOf(index)].scores(features).back();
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
    model_.goodScores_.resize(good_.size());
    cv::Mat_<float> overalls(int(good_.size()), kEnergyScales + bandCount_);
    parallelFor(good_.size(), job, [&](std::size_t index) {
      const Picture picture = pictureOf(good_[index]);
      const auto [map, overall] = model_.scoreWith({&model_.ensembles_[1 - foldOf(index)], 1}, picture, job.quiet());
      double score = 0;
      cv::minMaxLoc(map, nullptr, &score, nullptr, nullptr, picture.mask);
      model_.goodScores_[index] = float(score);
      std::ranges::copy(overall, overalls[int(index)]);
    });
    std::ranges::sort(model_.goodScores_);
    cv::reduce(overalls, model_.leastOverall_, 0, cv::REDUCE_MIN);
    cv::reduce(overalls, model_.mostOverall_, 0, cv::REDUCE_MAX);
  }

  void fitEnsembles(int rounds, double rate, const Job& job) {
    model_.ensembles_.resize(2);
    parallelFor(2, job, [&](std::size_t fold) {
      const BoostingSettings boosting{rounds, rate, 0.25, 5, deriveSeed(settings_.seed, "trees", fold)};
      model_.ensembles_[fold] = BoostedTrees::fit(folds_[fold], 2, boosting, job.quiet());
    });
  }

  const LabelledPictures& data_;
  const InspectSettings& settings_;
  std::vector<int> good_;
  std::vector<int> defective_;
  int bandCount_ = 0;
  double meanPartArea_ = 0;
  std::array<Examples, 2> folds_;
  Inspector model_;
};

Inspector Inspector::train(const LabelledPictures& data, const InspectSettings& settings, const Job& job) {
  const SerialBlas serial;
  validate(settings.codes);
  validateFalseAlarmRate(settings.falseAlarmRate);
  return InspectTrainer(data, settings).train(job);
}

}  // namespace lbpw
