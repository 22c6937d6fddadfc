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
#include "core/learners/gaussians.hpp"
#include "core/tasks/inspect/broad_features.hpp"
#include "core/tasks/inspect/frame_limits.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/inspect/patch_memory.hpp"
#include "core/tasks/inspect/surface_scorer.hpp"
#include "core/tasks/inspect/synthetic_defects.hpp"
#include "core/tasks/inspect/threshold.hpp"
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

/// Without a few pixels on each side, so that trees learn no place and no phase of the grid too exactly.
cv::Rect shiftedArea(cv::Size size, Random& random) {
  const int most = std::min(8, std::min(size.width, size.height) / 16);
  const auto margin = [&] { return int(random.below(most + 1)); };
  const cv::Point first{margin(), margin()};
  return {first, cv::Point(size) - cv::Point{margin(), margin()}};
}

float highestIn(const cv::Mat& cells, const Picture& part) {
  double highest = 0;
  if (!cells.empty()) cv::minMaxLoc(mapOfCells(cells, part), nullptr, &highest);
  return float(highest);
}

/// The highest evidence of each detector in one good image, from trees that had not seen it.
struct HeldOutEvidence {
  float local = 0;
  float broad = 0;
  float taught = 0;
  float broadMedian = 0;
  float network = 0;
  float networkMedian = 0;
};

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
    unmarked.push_back(corpus.dataset().samples[image].path.filename().string());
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

/// Each detector has two ensembles of boosted trees, which learn from half of the good images and score the other half
/// for the threshold. New images get their mean.
class InspectTrainer {
 public:
  InspectTrainer(const Experiment& experiment, const Corpus& corpus)
      : corpus_(corpus),
        training_(corpus, usableSamples(corpus, model_.trainingWarnings_), experiment.seed),
        settings_(model_.noteTraining(experiment, training_)) {
    const SampleSource& region = task().region;
    if (region.pixels) model_.region_ = maskOfNonZero(region.pixels->frames.at(0));
    if (!region.pixels && !region.path.empty()) model_.region_ = readBinaryMask(region.path);
    model_.scorer_ = shared_;
    chooseGoodImages();
    dealGoodImages();
    noteDepth();
  }

  Inspector train(const Job& whole) {
    const double networkShare = settings_.network.empty() ? 0 : 0.6;
    if (networkShare > 0) rememberPatches(whole.part(0, networkShare));
    const Job job = whole.part(networkShare, 1);
    learnCodes(job.part(0, 0.04));
    learnGood(job.part(0.04, 0.1));
    addSyntheticDefects(job.part(0.1, 0.25));
    scorer_.local.ensembles = fitted(folds_, 20, 0.4, job.part(0.25, 0.32));
    addHardCells(job.part(0.32, 0.4));
    scorer_.local.ensembles = fitted(folds_, 70, 0.2, job.part(0.4, 0.62));
    learnBroadDefects(job.part(0.62, 0.8));
    learnRealDefects(job.part(0.8, 0.85));
    calibrate(heldOutEvidence(job.part(0.85, 0.95)));
    model_ =
        task().threshold ? model_.withThreshold(*task().threshold) : model_.withFalseAlarmRate(task().falseAlarmRate);
    acceptFalseAlarms(job.part(0.95, 1));
    return model_;
  }

 private:
  using Folds = std::array<Examples, 2>;

  const InspectTask& task() const { return model_.settings(); }
  std::uint64_t duplicateKey(int image) const { return corpus_.duplicateKey(training_.identity(image)); }

  void chooseGoodImages() {
    std::vector<int> good;
    std::set<std::uint64_t> seen;
    for (int image = 0; image < training_.size(); ++image) {
      const bool labelled = training_.hasPixelLabels(image);
      const bool flawed =
          labelled && cv::countNonZero(training_.pixelLabels(image, training_.picture(image)) == kDefectPixel) > 0;
      if (flawed) flawed_.push_back(image);
      if (labelled && !flawed) markedGood_.push_back(image);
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

  /// Good images of several depths leave it open.
  void noteDepth() {
    constexpr std::size_t kAsked = 4;
    std::set<int> depths;
    for (std::size_t index = 0; index < kAsked; ++index) {
      const int image = good_[index * (good_.size() - 1) / (kAsked - 1)];
      const SampleSource source = corpus_.dataset().samples[training_.identity(image)].source();
      depths.insert(naming(image, [&] { return model_.input_.bitsOf(source); }));
    }
    model_.input_.bits = depths.size() == 1 ? *depths.begin() : 0;
  }

  Random randomFor(std::string_view purpose, std::size_t index) const {
    return Random(deriveSeed(training_.seed(), purpose, index));
  }

  template <class Work>
  std::invoke_result_t<Work> naming(int image, const Work& work) const try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("Cannot use {}: {}", training_.path(image).string(), error.what()));
  }

  FramedPart framedPart(int image) const {
    return naming(image, [&] { return scorer_.partIn(withinRegion(training_.picture(image), model_.region_)); });
  }

  /// All of a small picture; of a large one, a part at random that holds pixels which count.
  SurfacePart partOf(int image, Random& random, bool shifted = false) const {
    Picture picture = levelled(framedPart(image).picture);
    const cv::Rect kept = shiftedArea(sizeOf(picture), random);
    if (shifted && (picture.mask.empty() || cv::countNonZero(picture.mask(kept)) > 0)) picture = cropOf(picture, kept);
    std::vector<cv::Rect> cores{{{}, sizeOf(picture)}};
    if (cores.front().area() > kLongestPartSide * kLongestPartSide) cores = cutInto(cores.front(), kLongestPartSide);
    std::erase_if(cores,
                  [&](cv::Rect core) { return !picture.mask.empty() && cv::countNonZero(picture.mask(core)) == 0; });
    const ImageTile tile = tileAround(cores.at(random.below(cores.size())), 0, sizeOf(picture));
    return {naming(image, [&] { return cutOut(picture, tile.outer, bandCount_); }), tile.outer, sizeOf(picture)};
  }

  FeatureMaps featuresOf(const SurfacePart& part) const {
    return scorer_.features.ofPart(part.picture, part.outer, part.whole);
  }

  static cv::Mat damage(SurfacePart& part, Random& random) {
    DamagedPicture damaged = withSyntheticDefects(part.picture, 1 + part.outer.area() / kPixelsPerDefect, random);
    part.picture = damaged.picture;
    return damaged.labels;
  }

  void rememberPatches(const Job& job) {
    const auto goodPart = [&](std::size_t index) { return levelled(framedPart(good_[index]).picture); };
    scorer_.patches = std::make_shared<const PatchMemory>(FrozenNetwork(settings_.network, settings_.normalise),
                                                          goodPart, foldOf_, training_.seed(), job);
  }

  void learnCodes(const Job& job) {
    constexpr std::size_t kParts = 24;
    for (std::size_t index = 0; index < kParts; ++index) {
      const Picture picture = training_.picture(good_[index * good_.size() / kParts]);
      bandCount_ = std::max(bandCount_, bandCountOf(picture));
      meanPartArea_ += double(std::min(sizeOf(picture).area(), kLongestPartSide * kLongestPartSide)) / kParts;
    }
    scorer_.features = {{}, bandCount_};
    if (settings_.choice == CodeChoice::None) return;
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
    scorer_.features = {TextureCodes::learn(centres, CodeUse::Flaws, settings_, training_.seed(), job.part(0.5, 1)),
                        bandCount_};
  }

  /// Gathers examples in parallel, and deals them to the folds in order.
  void gather(Folds& folds, std::size_t count, const Job& job,
              const std::function<Examples(std::size_t)>& examplesOf) const {
    std::vector<Examples> found(count);
    parallelFor(count, job, [&](std::size_t index) { found[index] = examplesOf(index); });
    for (std::size_t index = 0; index < count; ++index) folds[foldOf_[goodFor(index, count)]].add(found[index]);
  }

  std::size_t goodFor(std::size_t index, std::size_t count) const { return index * good_.size() / count; }

  void learnGood(const Job& job) {
    gather(folds_, good_.size(), job, [&](std::size_t index) {
      Random random = randomFor("good cells", index);
      const SurfacePart part = partOf(good_[index], random);
      const cv::Mat counted = countedCells(part.picture, part.inside());
      return examplesAt(featuresOf(part), drawnPlaces(counted, kGoodCells / int(good_.size()), random), kGoodPixel);
    });
    cv::Mat all;
    cv::vconcat(folds_[0].rows, folds_[1].rows, all);
    scorer_.features.fitNovelty(all);
    folds_[1].rows = all.rowRange(folds_[0].rows.rows, all.rows).clone();
    folds_[0].rows = all.rowRange(0, folds_[0].rows.rows).clone();
  }

  std::size_t damagedPartCount() const {
    return std::size_t(std::clamp(std::min(kDamagedPixels / meanPartArea_, 16.0 * double(good_.size())), 32.0, 1000.0));
  }

  void addSyntheticDefects(const Job& job) {
    const std::size_t count = damagedPartCount();
    gather(folds_, count, job, [&](std::size_t index) {
      Random random = randomFor("defects", index);
      SurfacePart part = partOf(good_[goodFor(index, count)], random, index % 2 == 1);
      const cv::Mat labels = damage(part, random);
      return labelledExamples(featuresOf(part), labels, kCellsPerDefect, kGoodCells / int(count), random);
    });
  }

  /// An image is judged by its worst cell, so the good cells that look worst matter most.
  void addHardCells(const Job& job) {
    constexpr int kMostHardCells = 30;
    const std::size_t count = std::max<std::size_t>(2 * std::min<std::size_t>(good_.size(), 64), good_.size());
    std::vector<double> novelties(count);
    gather(folds_, count, job, [&](std::size_t index) {
      Random random = randomFor("hard cells", index);
      const SurfacePart part = partOf(good_[goodFor(index, count)], random, index % 2 == 1);
      const FeatureMaps features = featuresOf(part);
      const cv::Mat counted = countedCells(part.picture, part.inside());
      cv::minMaxLoc(SurfaceFeatures::noveltyIn(features), nullptr, &novelties[index], nullptr, nullptr, counted);
      const cv::Mat_<float> scores = scorer_.local.logOdds(features, foldOf_[goodFor(index, count)]);
      std::vector<cv::Point> cells;
      cv::findNonZero(counted, cells);
      const auto hard = std::min<std::ptrdiff_t>(kMostHardCells, std::ssize(cells) / 16);
      std::ranges::partial_sort(cells, cells.begin() + hard, std::greater(),
                                [&](cv::Point cell) { return scores(cell); });
      cells.resize(hard);
      return examplesAt(features, cells, kGoodPixel);
    });
    std::ranges::sort(novelties);
    scorer_.usualNovelty = std::max(1.0, novelties[novelties.size() * 98 / 100]);
  }

  BroadFeatures broadFeaturesOf(const Picture& part) const {
    FeatureMaps energies;
    for (const FeatureMaps& scale : energyFilters(part)) append(energies, scale);
    return {broadPlanes(energies, bandCount_), part.mask};
  }

  /// Two of three parts get a defect, and the third shows what is usual.
  void learnBroadDefects(const Job& job) {
    const std::size_t count =
        std::size_t(std::clamp(std::min(6 * kDamagedPixels / meanPartArea_, 3.0 * double(good_.size())), 96.0, 1000.0));
    const int cells = std::max(16, kGoodCells / int(count));
    std::vector<cv::Mat> usual(count);
    Folds folds;
    gather(folds, count, job.part(0, 0.7), [&](std::size_t index) {
      Random random = randomFor("broad defects", index);
      const Picture part = partOf(good_[goodFor(index, count)], random, true).picture;
      if (index % 3 == 0) {
        const BroadFeatures good = broadFeaturesOf(part);
        const std::vector<cv::Point> places = drawnPlaces(good.counted, 2 * cells, random);
        usual[index] = rowsAt(good.forNovelty, places);
        return examplesAt(good.forTrees, places, kGoodPixel);
      }
      const auto [picture, labels] = withBroadDefect(part, random);
      const BroadFeatures damaged = broadFeaturesOf(picture);
      const auto share = [&, labels = labels](int label) { return resampled(labels == label, damaged.counted.size()); };
      Examples found =
          examplesAt(damaged.forTrees, drawnPlaces(share(kDefectPixel) > 180, cells, random), kDefectPixel);
      found.add(examplesAt(damaged.forTrees, drawnPlaces(share(kGoodPixel) == 255, cells, random), kGoodPixel));
      return found;
    });
    cv::Mat rows;
    for (const cv::Mat& some : usual) rows.push_back(some);
    scorer_.broadWhitening = fitWhitening(rows);
    scorer_.broad.ensembles = fitted(folds, 50, 0.2, job.part(0.7, 1));
  }

  /// They are few, so each is seen at several places on the grid, and both ensembles get them all.
  void learnRealDefects(const Job& job) {
    const std::size_t views = std::clamp<std::size_t>(32 / std::max<std::size_t>(flawed_.size(), 1), 1, 6);
    Examples real;
    for (std::size_t index = 0; index < views * flawed_.size(); ++index) {
      Random random = randomFor("real defects", index);
      const int image = flawed_[index / views];
      const auto [whole, area] = framedPart(image);
      const cv::Rect kept = index % views == 0 ? cv::Rect({}, area.size()) : shiftedArea(area.size(), random);
      const cv::Mat labels = training_.pixelLabels(image, training_.picture(image))(area)(kept);
      const Picture part = cropOf(levelled(whole), kept);
      const Job own = job.part(0, 0.5).step(index, views * flawed_.size());
      scorer_.features.forEachTile(part, scorer_.features.survey(part, own.quiet()), own, [&](const SurfaceTile& tile) {
        cv::Mat marks(tile.tile.outer.size(), CV_8U, cv::Scalar(kUnlabelled));
        labels(tile.tile.core).copyTo(marks(tile.tile.coreInOuter()));
        real.add(labelledExamples(tile.features, marks, 4 * kCellsPerDefect, 4 * kCellsPerDefect, random));
      });
    }
    const auto defects = int(std::ranges::count(real.labels, kDefectPixel));
    if (defects == 0) return;
    Folds folds;
    for (const int fold : {0, 1}) {
      for (int repeat = 0; repeat < std::clamp(2000 / defects, 1, 8); ++repeat) folds[fold].add(real);
      for (int row = 0; row < folds_[fold].rows.rows; ++row) {
        if (folds_[fold].labels[row] == kGoodPixel) folds[fold].add({folds_[fold].rows.row(row), {kGoodPixel}});
      }
    }
    scorer_.taught.ensembles = fitted(folds, 30, 0.3, job.part(0.5, 1));
  }

  /// It also notes how the good images look.
  std::vector<HeldOutEvidence> heldOutEvidence(const Job& job) {
    std::vector<HeldOutEvidence> found(good_.size());
    std::vector<FrameLook> looks(good_.size());
    cv::Mat_<float> overalls(int(good_.size()), kEnergyScales + bandCount_);
    parallelFor(good_.size(), job, [&](std::size_t index) {
      const auto [part, area] = framedPart(good_[index]);
      const SurfaceScorer::Evidence evidence = scorer_.evidenceIn(levelled(part), 1 - foldOf_[index], job.quiet());
      found[index] = {highestIn(evidence.local, part),   highestIn(evidence.broad, part),
                      highestIn(evidence.taught, part),  evidence.broadMedian,
                      highestIn(evidence.network, part), evidence.networkMedian};
      const Shape shape = training_.shape(good_[index]);
      looks[index] = lookOf(part, {shape.width, shape.height}, evidence.overall.front());
      std::ranges::copy(evidence.overall, overalls[int(index)]);
    });
    model_.limits_ = std::make_shared<const FrameLimits>(looks);
    cv::reduce(overalls, scorer_.leastOverall, 0, cv::REDUCE_MIN);
    cv::reduce(overalls, scorer_.mostOverall, 0, cv::REDUCE_MAX);
    return found;
  }

  /// Ascending. Near duplicates are one observation, and count with the worst of their scores.
  std::vector<float> distinctScores(const std::vector<HeldOutEvidence>& all,
                                    const std::function<double(const HeldOutEvidence&)>& scoreOf) const {
    std::map<std::uint64_t, float> distinct;
    for (std::size_t index = 0; index < good_.size(); ++index) {
      const auto score = float(scoreOf(all[index]));
      float& worst = distinct.emplace(duplicateKey(good_[index]), score).first->second;
      worst = std::max(worst, score);
    }
    std::vector<float> scores(distinct.size());
    std::ranges::transform(distinct, scores.begin(), [](const auto& entry) { return entry.second; });
    std::ranges::sort(scores);
    return scores;
  }

  /// Puts the other detectors on the scale of the local one. Neither may add many false alarms, nor raise an alarm on
  /// weak evidence just because the good images gave it none.
  void calibrate(const std::vector<HeldOutEvidence>& good) {
    constexpr double kRate = 0.05;  // The same whatever is asked, so that scores do not depend on the threshold.
    constexpr double kLeastBroadLead = 16;     // Over its usual evidence.
    constexpr double kUsualBroadShare = 0.33;  // Of the threshold: about the local detector's noise.
    const std::vector<float> medians = distinctScores(good, &HeldOutEvidence::broadMedian);
    const double usual = medians[medians.size() / 2];
    scorer_.mostBroadMedian = medians[medians.size() * 9 / 10];
    const auto leadOf = [&](const HeldOutEvidence& one) {
      return one.broad - std::max(0.0, one.broadMedian - scorer_.mostBroadMedian) - usual;
    };
    const double lead = std::max(thresholdFor(distinctScores(good, leadOf), kRate / 2), kLeastBroadLead);
    const double limit = thresholdFor(distinctScores(good, &HeldOutEvidence::local), kRate);
    DefectDetector& broad = scorer_.broad;
    broad.gain = (1 - kUsualBroadShare) * limit / lead;
    broad.shift = kUsualBroadShare * limit - broad.gain * usual;
    const auto withoutNetwork = [&](const HeldOutEvidence& one) {
      return std::max<double>(one.local, (leadOf(one) + usual) * broad.gain + broad.shift);
    };
    model_.goodScores_ = distinctScores(good, withoutNetwork);
    if (scorer_.patches) calibrateNetwork(good, withoutNetwork, kRate);
    const double taughtLimit = std::max(distinctScores(good, &HeldOutEvidence::taught).back() + 0.5, 0.0);
    scorer_.taught.shift = thresholdFor(model_.goodScores_, kRate) - taughtLimit;
  }

  /// The network's peaks in good images get the median and the limit that the other detectors' scores have.
  void calibrateNetwork(const std::vector<HeldOutEvidence>& good,
                        const std::function<double(const HeldOutEvidence&)>& otherScoreOf, double rate) {
    constexpr double kLeastLead = 0.25;  // Of the limit over the median, as a share of that.
    const std::vector<float> medians = distinctScores(good, &HeldOutEvidence::networkMedian);
    scorer_.mostNetworkMedian = medians[medians.size() * 9 / 10];
    const auto peakOf = [&](const HeldOutEvidence& one) {
      return one.network - std::max(0.0, one.networkMedian - scorer_.mostNetworkMedian);
    };
    const auto medianAndLead = [&](const std::vector<float>& scores) {
      const double median = scores[scores.size() / 2];
      return std::pair(median, std::max({thresholdFor(scores, rate) - median, kLeastLead * median, 0.5}));
    };
    const auto [usual, lead] = medianAndLead(distinctScores(good, peakOf));
    const auto [otherUsual, otherLead] = medianAndLead(model_.goodScores_);
    scorer_.networkGain = otherLead / lead;
    scorer_.networkShift = otherUsual - scorer_.networkGain * usual;
    model_.goodScores_ = distinctScores(good, [&](const HeldOutEvidence& one) {
      return std::max(otherScoreOf(one), peakOf(one) * scorer_.networkGain + scorer_.networkShift);
    });
  }

  /// Remembers where the finished detectors would still raise an alarm on an image that is known to be good.
  void acceptFalseAlarms(const Job& job) {
    constexpr int kMostPlaces = 1024;  // Images that were marked good go first, and always fit.
    std::vector<int> images = markedGood_;
    std::ranges::copy_if(good_, std::back_inserter(images),
                         [&](int image) { return std::ranges::count(markedGood_, image) == 0; });
    const double threshold = std::max<double>(model_.threshold(), model_.goodScores_.front());
    const double floor = threshold - std::max(0.5, 0.15 * std::abs(threshold));
    std::vector<AcceptedPlaces> found(images.size());
    parallelFor(images.size(), job, [&](std::size_t index) {
      const Picture part = levelled(framedPart(images[index]).picture);
      const cv::Mat scores = scorer_.cellScores(scorer_.evidenceIn(part, {}, job.quiet()));
      if (highestIn(scores, part) <= threshold) return;
      const SurfaceFeatures& features = scorer_.features;
      features.forEachTile(part, features.survey(part, job.quiet()), job.quiet(), [&](const SurfaceTile& tile) {
        const cv::Rect outer = tile.tile.outer;
        std::vector<cv::Point> cells;
        cv::findNonZero(scores(cv::Rect(outer.tl() / kEnergyCell, outer.size() / kEnergyCell)) > floor, cells);
        if (!cells.empty()) found[index].rows.push_back(features.whitenedAt(tile.features, cells));
      });
      double peak = 0;
      cv::minMaxLoc(scores, nullptr, &peak);
      found[index].reliefs.assign(found[index].rows.rows, float(peak - floor));
    });
    AcceptedPlaces& accepted = scorer_.accepted = {.floor = floor};
    for (std::size_t index = 0; index < images.size(); ++index) {
      if (index >= markedGood_.size() && accepted.rows.rows + found[index].rows.rows > kMostPlaces) continue;
      accepted.rows.push_back(found[index].rows);
      std::ranges::copy(found[index].reliefs, std::back_inserter(accepted.reliefs));
    }
  }

  std::vector<BoostedTrees> fitted(const Folds& folds, int rounds, double rate, const Job& job) const {
    std::vector<BoostedTrees> ensembles(2);
    parallelFor(2, job, [&](std::size_t fold) {
      const BoostingSettings boosting{rounds, rate, 0.25, 5, deriveSeed(training_.seed(), "trees", fold)};
      ensembles[fold] = BoostedTrees::fit(folds[fold], 2, boosting, job.quiet());
    });
    return ensembles;
  }

  Inspector model_;
  Corpus corpus_;
  TrainingSet training_;
  CodeSettings settings_;
  std::vector<int> good_;
  std::vector<int> foldOf_;  ///< Of each good image.
  std::vector<int> flawed_;
  std::vector<int> markedGood_;  ///< Images with labels, none of which is a defect.
  int bandCount_ = 0;
  double meanPartArea_ = 0;
  Folds folds_;
  std::shared_ptr<SurfaceScorer> shared_ = std::make_shared<SurfaceScorer>();
  SurfaceScorer& scorer_ = *shared_;
};

Inspector Inspector::train(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  const SerialBlas serial;
  requireTrainable(experiment, corpus, TaskKind::Inspect);
  return InspectTrainer(experiment, corpus).train(job);
}

}  // namespace lbpw
