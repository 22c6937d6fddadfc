#pragma once

#include "core/analysis/overlay.hpp"
#include "core/features/dense/texture_codes.hpp"
#include "core/image/pixel_size.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The structures of a segmenter or an inspector, numbered in their order of selection, each with its information.
/// Parts: Patch, whose `index` is the structure.
Figure pixelStructuresFigure(const std::vector<TextureCodes::Chosen>& structures);

/// A picture under its labels, with a scale bar if the pixel size is known. Its table has the classes' shares of the
/// area.
Figure segmentationFigure(const ViewedPicture& picture, const cv::Mat& labels, const ClassLegend& legend,
                          const std::string& name, const PixelSize& size = {});

}  // namespace lbpw::figures
