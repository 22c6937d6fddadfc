#pragma once

#include "core/dataset/labels/mask_file.hpp"

namespace lbpw {

/// What is kept of a mask while a dataset is listed.
struct MaskSummary {
  ClassLegend legend;
  std::filesystem::path name;
  bool training = true;
};

MaskSummary summaryOf(const FileLabels& mask, LabelKind kind);

/// The classes that a dataset's masks have between them. Those that no training mask has come last.
class MaskClasses {
 public:
  /// Throws if there are too many classes.
  MaskClasses(const std::vector<MaskSummary>& masks, const std::vector<std::filesystem::path>& nameFiles,
              std::vector<std::string>& warnings);

  const ClassLegend& legend() const { return legend_; }
  int trainingClassCount() const { return trainingClassCount_; }
  /// The classes that occur in one of the masks, in rising order.
  std::vector<int> in(const MaskSummary& mask) const;
  /// One of the masks as indices into the legend.
  cv::Mat labelsOf(const FileLabels& mask) const;

 private:
  ClassLegend legend_;
  int trainingClassCount_ = 0;
};

}  // namespace lbpw
