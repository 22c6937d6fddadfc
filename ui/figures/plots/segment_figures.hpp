#pragma once

#include "core/analysis/overlay.hpp"
#include "core/tasks/painted_results.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The structures of a segmenter or an inspector, numbered in their order of selection, each with its information.
/// Parts: Patch, whose `index` is the structure.
Figure pixelStructuresFigure(const std::vector<TextureCodes::Chosen>& structures);

/// A picture under its labels. Its table has the classes' shares of the area.
Figure segmentationFigure(const ViewedPicture& picture, const cv::Mat& labels, const ClassLegend& legend,
                          const std::string& name);

/// Mean IoU with its interval; and of the first result, each class's IoU and the confusion matrix.
std::vector<Figure> figuresOf(const std::vector<SegmentResult>& results, const ClassLegend& legend);
/// Information and held-out scores, and the above for the trials that were tested.
std::vector<Figure> figuresOf(const std::vector<SelectorTrial>& trials, const ClassLegend& legend);

}  // namespace lbpw::figures
