#pragma once

#include <memory>
#include <optional>

#include "core/dataset/labels/pixel_labels.hpp"
#include "core/image/feature_maps.hpp"
#include "core/tasks/pixel_model.hpp"

namespace lbpw {

class FeatureCache;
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

/// Gives every pixel a class. It never changes, and is safe to use from any thread.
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
  /// Empty unless they have a say.
  const TextureCodes& codes() const;
  /// Only after training: sentences about the labels.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The same segmenter, with its classes under other names or colours.
  Segmenter withLegend(const ClassLegend& legend) const;

  /// Of `area`, or of the whole picture if that is empty. Works tile by tile; the result has no seams.
  Segmentation segment(const Picture& picture, cv::Rect area = {}, const Job& job = {},
                       FeatureCache* cache = nullptr) const;
  /// A plane of the picture's size for each class; 0 outside its mask.
  FeatureMaps probabilities(const Picture& picture, const Job& job = {}) const;
  /// A plane of the size of one tile for each class, whatever the mask.
  FeatureMaps probabilitiesIn(const Picture& picture, cv::Rect core, const Job& job = {},
                              FeatureCache* cache = nullptr) const;

  /// The same segmenter for images that are stored otherwise than its training images.
  Segmenter withInput(const InputSpec& input) const;

  /// Its classes, steps and structures, in the words of the command line's JSON.
  nlohmann::json summary() const;
  nlohmann::json save() const;
  static Segmenter restore(const nlohmann::json& saved);

 private:
  ClassLegend legend_;
  int bandCount_ = 0;
  std::shared_ptr<const SegmentSteps> steps_;
  std::vector<std::string> warnings_;
};

/// Where a stroke would help most: the middle of the widest stretch of doubt that has no labels. Nothing if there is no
/// such stretch. `labels` may be empty.
std::optional<cv::Point> mostDoubtfulPlace(const Segmentation& segmentation, const cv::Mat& labels);

}  // namespace lbpw
