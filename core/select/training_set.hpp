#pragma once

#include <any>
#include <utility>

#include "core/dataset/corpus.hpp"

namespace lbpw {

/// Results that outlive one trial, such as per-sample counts. One thread at a time.
class Memo {
 public:
  /// The value kept under `key`, default-constructed at first. The key must name all settings that it depends on.
  template <class T>
  T& at(const std::string& key) {
    std::any& slot = slots_[key];
    if (!slot.has_value()) slot = std::make_shared<T>();
    return *std::any_cast<std::shared_ptr<T>>(slot);
  }

  /// Forgets everything if the grey scale is not the one that it was computed on.
  void keepOnlyFor(const WhiteLevel& white) {
    if (white != std::exchange(white_, white)) slots_.clear();
  }

 private:
  WhiteLevel white_;
  std::map<std::string, std::any> slots_;
};

/// All that a learner may see: the training samples of one trial, numbered from 0.
class TrainingSet {
 public:
  /// A `memo` may be shared only by training sets of one corpus.
  TrainingSet(Corpus corpus, std::vector<int> samples, std::uint64_t seed, std::shared_ptr<Memo> memo = nullptr);

  int size() const { return int(samples_.size()); }
  int classCount() const { return bins_ ? int(bins_->size()) + 1 : corpus_.classCount(); }
  MediaKind kind() const { return corpus_.kind(); }
  int label(int index) const { return bins_ ? binOf(sample(index).value) : corpus_.label(samples_[index]); }
  double weight(int index) const { return sample(index).weight; }
  const std::filesystem::path& path(int index) const { return sample(index).path; }
  std::vector<int> labels() const;
  /// Empty unless the target is a number.
  std::vector<double> values() const;
  /// For what learns from classes: a numeric target becomes a few classes of about equal size, cut at the quantiles of
  /// these samples alone. Any other set stays as it is.
  TrainingSet binned() const;
  std::vector<int> classSizes() const;
  /// The samples of each class.
  std::vector<std::vector<int>> byClass() const;
  Shape shape(int index) const { return corpus_.shape(samples_[index]); }
  bool hasColour(int index) const { return corpus_.hasColour(samples_[index]); }
  int bandCount(int index) const { return corpus_.bandCount(samples_[index]); }
  /// Whether most samples are images with bands that differ.
  bool isMostlyInColour() const;
  Media media(int index, const Job& job = {}) const { return corpus_.media(samples_[index], white_, job); }
  const Preprocessing& preprocessing() const { return corpus_.options().preprocessing; }

  /// The classes of the pixel labels, without those that only test images have.
  ClassLegend legend() const;
  bool hasPixelLabels(int index) const { return bool(sample(index).pixelLabels); }
  Picture picture(int index) const { return media(index).still(); }
  /// See `Corpus::pixelLabels`.
  cv::Mat pixelLabels(int index, const Picture& picture) const { return corpus_.pixelLabels(samples_[index], picture); }
  const Geometry& geometry(int index) const { return corpus_.geometry(samples_[index]); }
  Volume volume(int index, const Job& job = {}) const { return corpus_.volume(samples_[index], white_, job); }
  SectionStore sectionLabels(int index) const { return corpus_.sectionLabels(samples_[index]); }
  std::optional<VoxelGrid> grid() const { return corpus_.grid(); }
  TaskKind task() const { return corpus_.dataset().task; }
  bool isGood(int index) const { return corpus_.dataset().isGood(samples_[index]); }
  /// The sample's index in the corpus, under which a memo keeps what belongs to it.
  int identity(int index) const { return samples_[index]; }
  /// Equal for samples with the same pixels.
  std::uint64_t hash(int index) const { return corpus_.hash(samples_[index]); }
  /// The fold of each sample, for validation inside this set.
  std::vector<int> validationFolds(int folds) const;
  /// The number of each sample's unit: the group or cluster of duplicates that validation keeps together.
  std::vector<int> validationUnits() const;

  /// At most about `most` samples, ascending: as many of each class as of the others, as far as it has them.
  std::vector<int> balancedSubset(int most) const;
  /// These samples, numbered anew, on this set's grey scale.
  TrainingSet subset(const std::vector<int>& indices) const;
  /// The same samples on the grey scale of others.
  TrainingSet onScale(const WhiteLevel& white) const;

  const WhiteLevel& white() const { return white_; }
  std::uint64_t seed() const { return seed_; }
  /// Null where nothing would be reused.
  Memo* memo() const { return memo_.get(); }

 private:
  const Sample& sample(int index) const { return corpus_.dataset().samples[samples_[index]]; }
  int binOf(double value) const;

  Corpus corpus_;
  std::vector<int> samples_;
  WhiteLevel white_;
  std::uint64_t seed_;
  std::shared_ptr<Memo> memo_;
  std::optional<std::vector<double>> bins_;  ///< The least value of each bin but the first.
};

}  // namespace lbpw
