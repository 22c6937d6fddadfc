#pragma once

#include <optional>

#include "core/dataset/labels/pixel_labels.hpp"
#include "core/features/dense/texture_codes.hpp"
#include "core/learners/boosted_trees.hpp"
#include "core/tasks/pixel_model.hpp"
#include "core/tasks/segment/segment_stages.hpp"

namespace lbpw {

/// How a plan did on the held-out labels. Structures were chosen on all labels, and the best plan is kept, so this
/// ranks plans and is no estimate for new images.
struct PlanScore {
  SegmentPlan plan;
  double meanIou = 0;
};

struct Segmentation {
  cv::Mat labels;     ///< `kUnlabelled` outside the picture's mask.
  cv::Mat certainty;  ///< CV_8UC1: the lead of the best class over the next, with 255 for a probability of 1.
};

/// Gives every pixel a class. It never changes, and is safe to use from any thread.
class Segmenter : public PixelModel {
 public:
  static constexpr TaskKind kTask = TaskKind::Segment;

  /// Learns from the masks or strokes of the corpus's learnable samples. Without a `plan`, validation on held-out
  /// strokes or images chooses one.
  static Segmenter train(const Experiment& experiment, const Corpus& corpus, const Job& job = {},
                         const std::optional<SegmentPlan>& plan = {});

  const ClassLegend& legend() const { return legend_; }
  const SegmentPlan& plan() const { return plan_; }
  const TextureCodes& codes() const { return codes_; }
  /// Only after training: every plan tried, and sentences about the labels.
  const std::vector<PlanScore>& validation() const { return validation_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The same segmenter, with its classes under other names or colours.
  Segmenter withLegend(const ClassLegend& legend) const;

  /// Of `area`, or of the whole picture if that is empty. Works tile by tile; the result has no seams.
  Segmentation segment(const Picture& picture, cv::Rect area = {}, const Job& job = {}) const;
  /// A plane of the picture's size for each class; 0 outside its mask.
  FeatureMaps probabilities(const Picture& picture, const Job& job = {}) const;

  /// The same segmenter for images that are stored otherwise than its training images.
  Segmenter withInput(const InputSpec& input) const;

  /// Its classes, plan, structures and validation, in the words of the command line's JSON.
  nlohmann::json summary() const;
  nlohmann::json save() const;
  static Segmenter restore(const nlohmann::json& saved);

 private:
  friend class SegmentTrainer;
  FeatureMaps probabilitiesIn(const Picture& picture, cv::Rect core, const Job& job) const;

  ClassLegend legend_;
  int bandCount_ = 0;
  SegmentPlan plan_;
  TextureCodes codes_;
  cv::Mat discriminants_;
  std::vector<BoostedTrees> trees_;
  std::vector<PlanScore> validation_;
  std::vector<std::string> warnings_;
};

/// Where a stroke would help most: the middle of the widest stretch of doubt that has no labels. Nothing if there is no
/// such stretch. `labels` may be empty.
std::optional<cv::Point> mostDoubtfulPlace(const Segmentation& segmentation, const cv::Mat& labels);

}  // namespace lbpw
