#pragma once

#include <span>

#include "core/codecs/volume.hpp"
#include "core/dataset/dataset.hpp"
#include "core/image/media.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

constexpr std::size_t kDefaultPixelBudget = std::size_t{2} << 30;

struct LoadOptions {
  Preprocessing preprocessing;
  bool keepColour = false;                        ///< Keep every band, and not only their grey.
  std::size_t pixelBudget = kDefaultPixelBudget;  ///< Bytes of pixels kept; the rest is decoded again when needed.
  bool findDuplicates = true;          ///< Off for samples that will never be split, such as crops to learn from.
  TaskKind task = TaskKind::Classify;  ///< What `load` lists the files for.
  bool withTests = true;               ///< Off to leave the test side of the dataset's own split unread.
  bool operator==(const LoadOptions&) const = default;
};

/// A dataset whose every sample is known to decode, with as many pixels in memory as the budget allows.
/// It never changes; copies are cheap and safe to use from any thread.
class Corpus {
 public:
  /// Decodes each file once. Unreadable files, and those under 3×3 pixels, move to `skipped`; a class left empty is
  /// dropped with a warning. Throws if nothing is left, or if images and clips are mixed.
  static Corpus load(const DataSource& source, const LoadOptions& options = {}, const Job& job = {});
  /// The same for samples that are listed already. They may be files, arrays, or regions of either.
  static Corpus fromSamples(Dataset dataset, const LoadOptions& options = {}, const Job& job = {});
  /// Gives each sample its array. None is skipped: an unusable one throws, so that samples keep their indices.
  static Corpus fromArrays(Dataset dataset, std::vector<PixelArray> arrays, const LoadOptions& options = {},
                           const Job& job = {});

  const DataSource& source() const;
  const LoadOptions& options() const;
  const Dataset& dataset() const;
  MediaKind kind() const;  ///< Volumes count as clips: both have frames.
  bool holdsVolumes() const { return geometry(0).isVolume(); }
  /// The grid to which volumes are resampled where whole samples are compared. Nothing for images and clips.
  std::optional<VoxelGrid> grid() const;
  int size() const { return int(dataset().samples.size()); }
  int classCount() const { return int(dataset().classes.size()); }
  int label(int sample) const { return dataset().samples[sample].label; }

  Shape shape(int sample) const;  ///< After preprocessing.
  const Geometry& geometry(int sample) const;
  /// How many bands it has, whether or not they were kept; 1 unless they differ.
  int bandCount(int sample) const;
  bool hasColour(int sample) const { return bandCount(sample) > 1; }
  bool hasAnyColour() const;
  const SampleLevels& levels(int sample) const;
  bool hasMask(int sample) const;                ///< Some of its pixels do not count.
  std::uint64_t hash(int sample) const;          ///< Of the decoded pixels: equal for exact duplicates.
  std::uint64_t duplicateKey(int sample) const;  ///< Equal for exact and near duplicates; see `duplicateClusters`.
  /// Changes with any sample's pixels, label, group or role; not with the dataset's place or the load options.
  std::uint64_t fingerprint() const;

  /// Every sample, or the training side where the dataset brings its own split.
  std::vector<int> learnableSamples() const;
  WhiteLevel whiteLevel(std::span<const int> trainingSamples) const;
  /// `job` stops the streaming of a long clip.
  Media media(int sample, const WhiteLevel& white, const Job& job = {}) const;

  /// `sample`'s `PixelLabels`, unlabelled outside the mask of `picture`, which shows it. Empty if it has none.
  cv::Mat pixelLabels(int sample, const Picture& picture) const;

  /// The sample's frames, to be read in any order. The last few are kept, so that asking again costs nothing.
  Volume volume(int sample, const WhiteLevel& white, const Job& job = {}) const;
  /// Its labels for each frame, kept likewise; empty if it has none. The frames' masks are not applied.
  SectionStore sectionLabels(int sample) const;

  /// The same pixels with other targets, groups or roles. `dataset` has the same samples in the same order.
  Corpus withTargets(Dataset dataset) const;
  /// Without the samples smaller than `least` in any direction, which move to `skipped`. Indices change.
  Corpus atLeast(const Shape& least) const;
  /// Each sample twice: its left half with Role::Train, then its right half with Role::Test.
  Corpus halves() const;
  /// The same samples at the same indices, harmed. `shape` may then overstate; `media` is exact.
  Corpus perturbed(const Perturbation& perturbation, std::uint64_t seed) const;

 private:
  struct State;
  static Corpus prepare(std::shared_ptr<State> state, bool skipUnusable, const Job& job);
  explicit Corpus(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace lbpw
