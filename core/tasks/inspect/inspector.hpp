#pragma once

#include "core/tasks/pixel_model.hpp"
#include "core/tasks/prediction.hpp"

namespace lbpw {

class FrameLimits;
struct SurfaceScorer;

void validateFalseAlarmRate(double rate);

/// Of the pixels outside the mask, the region or the part, and below that of every other.
constexpr float kUninspectedScore = -20;

/// What an inspector sees in a frame. None of it depends on the threshold.
struct Inspection {
  double score = kUninspectedScore;  ///< The map's highest.
  cv::Mat map;                       ///< CV_32FC1 of the picture's size; higher is more unusual.
  std::string reason;                ///< Why the frame is invalid; empty if it is not.
  Picture picture;
};

struct Judgement {
  Verdict verdict = Verdict::Good;
  std::vector<Defect> defects;  ///< The highest peak first. Only a defective frame has any.
};

std::string verdictText(Verdict verdict);
/// In pixels.
int defectArea(const std::vector<Defect>& defects);
/// "40 px" or "0.213 mm²".
std::string areaText(int pixels, const PixelSize& size);

/// A segmenter of two classes, good and defect, that needs examples of only the first. It never changes, and is safe to
/// use from any thread.
class Inspector : public PixelModel {
 public:
  static constexpr TaskKind kTask = TaskKind::Inspect;

  /// Learns from the corpus's learnable samples: at least two distinct good ones, and any real defects with masks.
  static Inspector train(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

  const TextureCodes& codes() const;
  /// The least width and height of the good images, and the greatest. All 0 if they are unknown.
  std::array<int, 4> goodSizes() const;
  /// Ascending: the score of each distinct good training image, from trees that had not seen it or its group.
  const std::vector<float>& goodScores() const { return goodScores_; }
  double falseAlarmRate() const { return falseAlarmRate_; }
  /// A defect has a score above this.
  double threshold() const { return threshold_; }
  /// Smaller defects are ignored.
  const Area& leastArea() const { return settings().leastArea; }
  /// As the user stated it. It takes the place of what a file says.
  const std::optional<PixelSize>& pixelSize() const { return settings().pixelSize; }
  std::vector<std::string> warnings() const;

  /// The same inspector, with a threshold for this share of false alarms among good images like those of training.
  Inspector withFalseAlarmRate(double rate) const;
  /// The same inspector with this threshold, and the rate that follows from it.
  Inspector withThreshold(double threshold) const;
  Inspector withSizes(const Area& leastArea, const std::optional<PixelSize>& pixelSize) const;
  /// The same inspector for images that are stored otherwise than its training images.
  Inspector withInput(const InputSpec& input) const;

  Inspection inspect(const Picture& picture, const Job& job = {}) const;
  /// The same for what `input().open` gives, which also knows how its file was stored.
  Inspection inspectFrame(const Media& frame, const Job& job = {}) const;
  /// Throws if the least area is physical and `size` is unknown.
  Judgement judge(const Inspection& inspection, const PixelSize& size = {}) const;

  /// Its threshold, good scores and structures, in the words of the command line's JSON.
  nlohmann::json summary() const;
  nlohmann::json save() const;
  static Inspector restore(const nlohmann::json& saved);

 private:
  friend class InspectTrainer;
  const InspectTask& settings() const { return std::get<InspectTask>(experiment_.task); }

  std::vector<std::string> trainingWarnings_;
  cv::Mat region_;
  std::shared_ptr<const SurfaceScorer> scorer_;
  std::shared_ptr<const FrameLimits> limits_;
  std::vector<float> goodScores_;
  double falseAlarmRate_ = 0.05;
  double threshold_ = 0;
};

}  // namespace lbpw
