#pragma once

#include "core/dataset/pixel_dataset.hpp"

namespace lbpw {

/// Whether the folder is in MVTec's layout, or holds nothing but a folder of good images.
bool isInspectionLayout(const std::filesystem::path& folder);

/// Finds good images and defective ones: a plain folder of good images, or `good` beside a folder for each kind of
/// defect, directly or in `train` and `test`. A defect's mask is `ground_truth/KIND/STEM_mask.png` or lies beside its
/// image under that name; its bright half marks the defect.
PixelDataset listInspection(const DataSource& source, const Job& job = {});

/// Images from files or memory. One with a mask shows real defects where that is not 0; the others are good.
/// `masks` may be shorter than `images`.
PixelDataset inspectionOf(const std::vector<SampleSource>& images, const std::vector<PixelArray>& masks = {});

inline bool isGoodSample(const PixelDataset& dataset, int image) {
  const int label = dataset.images.samples[image].label;
  return label >= 0 && dataset.images.classes[label] == "good";
}

/// Those of `images` that an inspector can learn from: the good ones, and the defective ones that have masks. Of the
/// others, `warnings` is told.
std::vector<int> usableForInspection(const PixelCorpus& data, std::vector<int> images,
                                     std::vector<std::string>& warnings);

}  // namespace lbpw
