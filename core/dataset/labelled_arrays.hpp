#pragma once

#include "core/dataset/dataset.hpp"
#include "core/dataset/labels/mask_file.hpp"

// Pixel labels that are in memory. An array without frames labels nothing.
namespace lbpw {

/// `images` as a dataset to segment. Each has an array that is read as a mask file would be.
Dataset toSegment(Dataset images, const std::vector<PixelArray>& masks, LabelKind kind = LabelKind::Masks);

/// `images` as a dataset to inspect. One that has a class keeps it. Of the others, one whose mask is not all 0 is
/// "defective" there, and the rest are good. `masks` may be shorter than the images.
Dataset toInspect(Dataset images, const std::vector<PixelArray>& masks = {});

}  // namespace lbpw
