#pragma once

#include <memory>
#include <optional>

#include "core/codecs/volume.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/image/feature_maps.hpp"
#include "core/tasks/pixel_model.hpp"

namespace lbpw {

class FeatureCache;
class NetworkVote;
class Segmenter;
class SegmentSteps;

/// What lets training keep up with a brush. None of it changes the segmenter that is learned.
struct LiveTraining {
  FeatureCache* cache = nullptr;       ///< Keeps features from stroke to stroke.
  const Segmenter* earlier = nullptr;  ///< The part that had the greater say in it is learned first.
  /// Gets a segmenter of that part alone, before the rest is learned. Masks give no draft.
  std::function<void(const Segmenter&)> draft;
};

struct Segmentation {
  cv::Mat labels;     ///< `kUnlabelled` outside the picture's mask.
  cv::Mat certainty;  ///< CV_8UC1: the lead of the best class over the next, with 255 for a probability of 1.
};

/// What is wanted of a volume or a time-lapse series. Both functions get the frames in order, and either may be null.
struct SegmentPass {
  cv::Range frames = cv::Range::all();
  cv::Rect area;  ///< Of each frame; empty for all of it.
  std::function<void(int frame, const Segmentation&)> takeLabels;
  /// Floats with a channel for each class, 0 outside the mask. Those of a single image come some rows at a time.
  std::function<void(const cv::Mat&)> takeProbabilities;
  FeatureCache* cache = nullptr;
};

/// Gives every pixel or voxel a class. It never changes, and is safe to use from any thread.
class Segmenter : public PixelModel {
 public:
  static constexpr TaskKind kTask = TaskKind::Segment;

  /// Learns from the masks or strokes of the corpus's learnable samples.
  static Segmenter train(const Experiment& experiment, const Corpus& corpus, const Job& job = {},
                         const LiveTraining& live = {});

  const ClassLegend& legend() const { return legend_; }
  /// Its steps, for instance "networks on filters, smoothed within edges".
  std::string description() const;
  /// How many pixels away a pixel can change the result.
  int reach() const;
  /// Whether it looks at the sections above and below, and so takes only volumes.
  bool usesDepth() const;
  /// Throws the cause if it does and this is no volume.
  void requireSuitable(const Geometry& geometry) const;
  /// Empty unless they have a say.
  const TextureCodes& codes() const;
  /// Only after training: sentences about the labels.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The same segmenter, with its classes under other names or colours.
  Segmenter withLegend(const ClassLegend& legend) const;

  /// Works tile by tile and slab by slab, in a memory that does not grow with the frames. The result has no seams.
  void segmentFrames(const Volume& volume, const SegmentPass& pass, const Job& job = {}) const;
  /// Of `area`, or of the whole image if that is empty.
  Segmentation segment(const Picture& picture, cv::Rect area = {}, const Job& job = {}) const;
  /// A plane of the image's size for each class; 0 outside its mask.
  FeatureMaps probabilities(const Picture& picture, const Job& job = {}) const;

  /// The same segmenter for images that are stored otherwise than its training images.
  Segmenter withInput(const InputSpec& input) const;

  /// Its classes, steps and structures, in the words of the command line's JSON.
  nlohmann::json summary() const;
  nlohmann::json save() const;
  static Segmenter restore(const nlohmann::json& saved);

 private:
  /// Some frames of one time.
  void segmentSlab(const Volume& volume, const SegmentPass& slab, std::span<const cv::Rect> cores,
                   const Job& job) const;

  ClassLegend legend_;
  int bandCount_ = 0;
  std::shared_ptr<const SegmentSteps> steps_;
  std::shared_ptr<const NetworkVote> vote_;  ///< Only with a pretrained network, and not in a draft.
  std::vector<std::string> warnings_;
};

/// Where a stroke would help most: the middle of the widest stretch of doubt that has no labels. Nothing if there is no
/// such stretch. `labels` may be empty.
std::optional<cv::Point> mostDoubtfulPlace(const Segmentation& segmentation, const cv::Mat& labels);

}  // namespace lbpw
