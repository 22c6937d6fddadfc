#include "core/dataset/labels/mask_classes.hpp"

#include <algorithm>
#include <numeric>

#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

MaskSummary summaryOf(const FileLabels& mask, LabelKind /*kind*/) { return {mask.legend}; }

MaskClasses::MaskClasses(const std::vector<MaskSummary>& masks, const std::vector<std::filesystem::path>& nameFiles,
                         std::vector<std::string>& /*warnings*/) {
  LegendBuilder classes;
  for (const MaskSummary& mask : masks) classes.add(mask.legend, mask.training);
  legend_ = classes.finish();
  trainingClassCount_ = classes.trainingClassCount();
  for (const std::filesystem::path& file : nameFiles) nameClasses(file, legend_);
}

std::vector<int> MaskClasses::in(const MaskSummary& mask) const {
  if (mask.legend.classes.empty()) return {};
  cv::Mat1b own(1, mask.legend.size());
  std::iota(own.begin(), own.end(), 0);
  const cv::Mat1b labels = labelsOf({mask.legend, own});
  std::vector<int> classes(labels.begin(), labels.end());
  std::ranges::sort(classes);
  return classes;
}

cv::Mat MaskClasses::labelsOf(const FileLabels& mask) const { return labelsIn(legend_, mask); }

}  // namespace lbpw
