#pragma once

#include <opencv2/core.hpp>
#include <span>

#include "core/codecs/sample_source.hpp"
#include "core/image/imaging.hpp"
#include "core/image/objects.hpp"
#include "core/learners/validation.hpp"

namespace lbpw {

struct NearSample {
  std::filesystem::path path;  ///< Where it was at training; it may be gone.
  int label = 0;
  double distance = 0;
  double value = 0;  ///< Its target, from a regressor.
};

/// Consecutive frames of a clip, counted from 0.
struct FrameSpan {
  int first = 0;
  int count = 1;
};

/// An inspector's answer. An invalid frame cannot be judged, and is never good.
enum class Verdict { Good, Defective, Invalid };

struct Defect {
  std::vector<cv::Point> outline;
  cv::Rect box;
  int area = 0;  ///< In pixels.
  double peak = 0;
  double length = 0;  ///< Between its farthest points, in the unit of the pixel size.
};

/// A model's answer for one sample. What its task does not say is empty.
struct Prediction {
  std::filesystem::path path;
  int label = 0;                    ///< A class; from an inspector, its `verdict`.
  double confidence = 0;            ///< The probability that `label` is right.
  std::vector<double> scores;       ///< Each class's probability.
  std::vector<NearSample> nearest;  ///< The five nearest training samples, nearest first.
  /// Whether it is like the training samples; if not, its class means little. A model of format 1 cannot tell.
  std::optional<bool> familiar;
  Imaging imaging;
  std::optional<FrameSpan> frames;  ///< Where it is about part of a clip.
  std::filesystem::path map;        ///< The file that holds its labels or scores, if one was written.
  std::vector<std::int64_t> areas;  ///< From a segmenter: the pixels of each class.
  std::optional<double> score;      ///< From an inspector, like the next two. A frame that it could not read has none.
  std::vector<Defect> defects;
  std::string reason;                   ///< Why the frame is invalid.
  PixelSize pixelSize;                  ///< From a segmenter or an inspector.
  std::filesystem::path probabilities;  ///< From a segmenter that was asked for them, like `objects`.
  std::vector<MeasuredObject> objects;
  Estimate estimate;  ///< From a regressor.
  /// From a segmenter, like the next. It has one frame unless the sample is a volume or a time-lapse series.
  Geometry geometry;
  std::vector<std::vector<std::int64_t>> areasOverTime;  ///< `areas` at each time, if there are several.

  Verdict verdict() const { return Verdict(label); }
  bool needsReview(const ReviewRule& rule) const { return confidence < rule.leastConfidence || familiar == false; }
};

/// The same predictions, with one for each time of a time-lapse series: its `frames` and `areas`, and no objects.
std::vector<Prediction> timePointsOf(std::span<const Prediction> predictions);

/// What a table of these predictions' objects holds.
struct ObjectColumns {
  std::vector<ObjectMeasure> measures;
  bool solid = false;  ///< Some are of volumes.
  bool timed = false;  ///< Some are of time-lapse series.
};
ObjectColumns objectColumnsOf(std::span<const Prediction> predictions);

/// What is asked of a segmenter or an inspector besides its answers.
struct PixelRequest {
  std::filesystem::path maps;           ///< A folder for each image's labels or scores, or empty.
  std::filesystem::path probabilities;  ///< The same for a float TIFF with a band for each class.
  std::optional<PixelSize> pixelSize;   ///< In place of what the files say.
  std::optional<ObjectSettings> objects;
  std::vector<int> objectClasses;  ///< Those whose objects are measured; all if it is empty.
};

/// Every input is predicted or skipped. One that an inspector cannot read is both, as an invalid frame without a score.
struct Predictions {
  std::vector<Prediction> predictions;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

}  // namespace lbpw
