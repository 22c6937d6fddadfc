#pragma once

#include <set>

#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/labels/mask_file.hpp"

namespace lbpw {

/// What is kept of a mask while a dataset is listed.
struct MaskSummary {
  ClassLegend legend;
  cv::Mat palette;
  LabelKind kind = LabelKind::Masks;
  bool looksPainted = false;  ///< Nearly all is 0, and the rest is long and thin.
  std::filesystem::path name;
  bool training = true;
};

MaskSummary summaryOf(const FileLabels& mask, LabelKind kind);
/// Adds a further section of the same file.
void addSection(MaskSummary& summary, const MaskSummary& section);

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
  /// The value by which masks of values tell this class from others.
  int valueOf(const PixelClass& one) const;
  /// `kUnlabelled` for a class that is not in the legend.
  int labelOf(const PixelClass& one) const;
  void mergeForegrounds(const std::vector<MaskSummary>& masks, std::vector<std::string>& warnings);
  void gather(const std::vector<MaskSummary>& masks);

  ClassLegend legend_;
  int trainingClassCount_ = 0;
  bool byValue_ = false;
  bool byColour_ = false;
  std::set<int> plainValues_;  ///< Those that are named, or in masks of at least 8 bits.
  int foreground_ = 0;         ///< If not 0, every value but 0 means this one.
};

}  // namespace lbpw
