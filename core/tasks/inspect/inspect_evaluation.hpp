#pragma once

#include "core/base/interval.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/tasks/curves.hpp"
#include "core/tasks/inspect/inspector.hpp"

namespace lbpw {

struct InspectedImage {
  int image = 0;  ///< In the dataset.
  std::filesystem::path path;
  std::string kind;  ///< "good", or the kind of its defect.
  double score = 0;

  bool isGood() const { return kind == "good"; }
};

/// How many images of one kind there are, and how many of them score above a threshold.
struct KindCount {
  std::string kind;
  int images = 0;
  int flagged = 0;
};

/// What an inspector made of labelled images that it had not learned from.
struct InspectResult {
  std::vector<InspectedImage> images;
  DetectionCurve imageCurve;  ///< Without points unless there are good and defective images.
  DetectionCurve pixelCurve;  ///< Over the good images and those with masks; without points if none has one.
  std::optional<Interval> imageAurocInterval;
  double secondsPerImage = 0;

  /// "good" comes first, if there are any.
  std::vector<KindCount> byKind(double threshold) const;
  std::optional<double> falseAlarmRate(double threshold) const;
  std::optional<double> detectionRate(double threshold) const;
};

struct InspectSplit {
  std::vector<int> training;
  std::vector<int> tests;
};

/// The dataset's own split; or the first two thirds of the good images to learn from, and all others to test.
InspectSplit splitForInspection(const PixelCorpus& data);

InspectResult testInspector(const Inspector& model, const PixelCorpus& data, const std::vector<int>& tests,
                            const Job& job = {});

}  // namespace lbpw
