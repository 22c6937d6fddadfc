#pragma once

#include "core/dataset/labels/pixel_labels.hpp"
#include "core/learners/boosted_trees.hpp"
#include "core/tasks/inspect/surface_features.hpp"
#include "core/tasks/inspect/synthetic_defects.hpp"

namespace lbpw {

struct InspectSettings {
  CodeSettings codes;
  double falseAlarmRate = 0.05;  ///< The share of good images that may be called defective.
  cv::Mat region;                ///< Not 0 where every image is inspected; empty for everywhere.
  std::uint64_t seed = 1;
};

void validateFalseAlarmRate(double rate);

/// A connected region whose scores are over four fifths of the threshold, and whose peak is over it.
struct Defect {
  std::vector<cv::Point> outline;
  cv::Rect box;
  int area = 0;  ///< In pixels.
  double peak = 0;
};

/// Of the pixels outside the mask or the region, and below that of every other.
constexpr float kUninspectedScore = -20;

struct Inspection {
  double score = 0;  ///< The map's highest.
  cv::Mat map;       ///< CV_32FC1 of the picture's size; higher is more unusual.
};

/// The highest peak first.
std::vector<Defect> defectsIn(const cv::Mat& map, double threshold);
int defectArea(const std::vector<Defect>& defects);

/// A segmenter of two classes, good and defect, that needs examples of only the first. It never changes, and is safe to
/// use from any thread.
class Inspector {
 public:
  /// A picture without labels is good; one with labels shows real defects, as `kDefectPixel`. Needs two good ones.
  static Inspector train(const LabelledPictures& data, const InspectSettings& settings = {}, const Job& job = {});

  /// Opens the files and arrays whose pictures `inspect` takes.
  const PixelInput& input() const { return input_; }
  const TextureCodes& codes() const { return features_.codes(); }
  /// Ascending: the good training images' scores, each from trees that had not seen it.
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

  /// The same, for images that are stored otherwise than the training images.
  Inspector withInput(const PixelInput& input) const;

  nlohmann::json save() const;
  static Inspector restore(const nlohmann::json& saved);

 private:
  friend class InspectTrainer;
  struct SurfaceScores {
    cv::Mat map;  ///< The forests' mean log-odds with the novelty, less the picture's median.
    std::vector<float> overall;
  };
  SurfaceScores scoreWith(std::span<const BoostedTrees> forests, const Picture& levelledPicture, const Job& job) const;

  PixelInput input_;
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
