#pragma once

#include "core/analysis/class_codes.hpp"
#include "core/analysis/maps.hpp"
#include "ui/figures/draw/figure.hpp"

// An `image` is CV_8UC1, or CV_8UC3 as from `previewFrame`.
namespace lbpw::figures {

/// Parts: Pixel.
Figure sampleFigure(const cv::Mat& image);

/// The patches over a sample; a pyramid has one picture for each of its five grids. Parts: Patch.
Figure layoutFigure(const cv::Mat& image, const Layout& layout, std::optional<int> selectedPatch);

/// The sample beside its codes. The pixels of `litCode` are lit in both. Parts: Pixel, whose `index` is its code.
Figure codeImageFigure(const CodeView& view, std::optional<std::uint32_t> litCode);
/// Every code up to 8 bits; beyond, the 256 most frequent. Parts: Bin.
Figure codeHistogramFigure(const CodeView& view, std::optional<std::uint32_t> litCode);

/// Parts: Cell.
Figure evidenceFigure(const EvidenceMap& map);
/// Parts: Cell.
Figure classMapFigure(const ClassMap& map);

/// A row for each code: its pattern, its shares, and as many of its examples as fit. Empty if there is no code.
/// Parts: Cell, whose `row` is the code and `index` the sample.
Figure classCodesFigure(const ClassCodes& found);

}  // namespace lbpw::figures
