#pragma once

#include "core/dataset/labels/pixel_labels.hpp"
#include "core/learners/boosted_trees.hpp"
#include "core/tasks/inspect/surface_features.hpp"
#include "core/tasks/inspect/synthetic_defects.hpp"
#include "core/tasks/pixel_model.hpp"
#include "core/tasks/prediction.hpp"

namespace lbpw {

void validateFalseAlarmRate(double rate);

/// Of the pixels outside the mask or the region, and below that of every other.
constexpr float kUninspectedScore = -20;

struct Inspection {
  double score = 0;  ///< The map's highest.
  cv::Mat map;       ///< CV_32FC1 of the picture's size; higher is more unusual.
};

inline std::string verdictText(bool defective) { return defective ? "defective" : "good"; }

/// The highest peak first.
std::vector<Defect> defectsIn(const cv::Mat& map, double threshold);
int defectArea(const std::vector<Defect>& defects);

/// A segmenter of two classes, good and defect, that needs examples of only the first. It never changes, and is safe to
/// use from any thread.
class Inspector : public PixelModel {
 public:
  static constexpr TaskKind kTask = TaskKind::Inspect;

  /// Learns from the corpus's learnable samples: at least two distinct good ones, and any real defects with masks.
  static Inspector train(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

  const TextureCodes& codes() const { return features_.codes(); }
  /// Ascending: the score of each distinct good training image, from trees that had not seen it or its group.
  const std::vector<float>& goodScores() const { return goodScores_; }
  double falseAlarmRate() const { return falseAlarmRate_; }
  /// An image is defective if its score is above this.
  double threshold() const { return threshold_; }
  bool isDefective(double score) const { return score > threshold_; }
  std::vector<std::string> warnings() const;

  /// The same inspector, with a threshold that at most this share of good images like those of training exceed.
  Inspector withFalseAlarmRate(double rate) const;
  /// The same inspector with this threshold, and the rate that follows from it.
  Inspector withThreshold(double threshold) const;

  Inspection inspect(const Picture& picture, const Job& job = {}) const;

  /// The same inspector for images that are stored otherwise than its training images.
  Inspector withInput(const InputSpec& input) const;

  /// Its threshold, good scores and structures, in the words of the command line's JSON.
  nlohmann::json summary() const;
  nlohmann::json save() const;
  static Inspector restore(const nlohmann::json& saved);

 private:
  friend class InspectTrainer;
  struct SurfaceScores {
    cv::Mat map;  ///< The trees' mean log-odds with the novelty, less the picture's median.
    std::vector<float> overall;
  };
  SurfaceScores scoreWith(std::span<const BoostedTrees> ensembles, const Picture& levelledPicture,
                          const Job& job) const;

  std::vector<std::string> trainingWarnings_;
  cv::Mat region_;
  SurfaceFeatures features_;
  std::vector<BoostedTrees> ensembles_;
  double usualNovelty_ = 1;
  std::vector<float> leastOverall_;  ///< The range of the good pictures' overall looks.
  std::vector<float> mostOverall_;
  std::vector<float> goodScores_;
  double falseAlarmRate_ = 0.05;
  double threshold_ = 0;
};

}  // namespace lbpw
