#pragma once

#include <filesystem>

#include "core/codecs/stored_frame.hpp"
#include "core/dataset/labels/pixel_labels.hpp"

namespace lbpw {

enum class LabelKind {
  Masks,      ///< Every value or colour is a class.
  Scribbles,  ///< 0, or black, is unlabelled.
};

/// One file's labels, with a legend of its own.
struct FileLabels {
  ClassLegend legend;
  cv::Mat labels;
  cv::Mat palette;  ///< If the coding is `Palette`.
};

/// The classes of an index, palette, grey or colour image. Transparent and no-data pixels are unlabelled, and so are
/// −1 and the border of Pascal VOC. Throws the cause if its values are not labels, as after JPEG compression or
/// smoothing.
FileLabels labelsOfMask(const StoredFrame& stored, LabelKind kind);
/// The same for a file, which its errors name.
FileLabels readMaskFile(const std::filesystem::path& file, LabelKind kind);

/// Where a mask file is brighter than half its brightest, or not 0 if its values are small. Errors name the file.
cv::Mat readBinaryMask(const std::filesystem::path& file);

}  // namespace lbpw
