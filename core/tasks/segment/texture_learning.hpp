#pragma once

#include "core/tasks/segment/patch_features.hpp"

namespace lbpw {

/// Structures that tell the labelled pixels' classes apart.
TextureCodes learnCodes(const LabelledPatches& labelled, const CodeSettings& settings, std::uint64_t seed,
                        const Job& job);

/// The pooled histograms around labelled pixels, from which discriminants are fitted.
class TextureExamples {
 public:
  TextureExamples(const LabelledPatches& labelled, PatchFeatures& features, std::vector<int> windows, const Job& job);

  /// Those of all windows, one below the other, without the pixels of one fold.
  cv::Mat discriminants(int leftOut) const;

  /// The discriminant of one window, fitted again to the regions that it finds around the strokes with confidence. A
  /// stroke shows little of how its texture varies; its region shows much more.
  cv::Mat grownDiscriminant(int window, const Job& job) const;

 private:
  cv::Mat discriminant(std::size_t windowIndex, int leftOut) const;

  const LabelledPatches& labelled_;
  PatchFeatures& features_;
  std::vector<int> windows_;
  std::vector<cv::Mat> rows_;  ///< For each window, a row for each of the first labelled pixels.
};

/// σ in pixels of the blur under which regions grow.
double growthSmoothing(int window);

}  // namespace lbpw
