#pragma once

#include <functional>

#include "core/codecs/image_writer.hpp"
#include "core/image/geometry.hpp"

namespace lbpw {

/// Takes the next frame of a map; of a single image also its next rows.
using SectionSink = std::function<void(const cv::Mat& frame)>;
/// Gives the sink every frame of a geometry, in order.
using SectionSupply = std::function<void(const SectionSink&)>;

/// ".nii.gz" for NIfTI and DICOM, and otherwise ".tif".
std::string volumeExtension(const Geometry& geometry);

/// Replaces `file` with an ImageJ TIFF stack or a NIfTI file, as its name says, or leaves it as it was. It has the
/// axes, spacing and orientation of the file that `geometry` was read from. The frames have 8 or 16 bits in grey, are
/// 8-bit BGR, or hold floats with a channel for each class, in order. No more than a few are in memory at a time.
void writeVolume(const std::filesystem::path& file, const Geometry& geometry, const SectionSupply& supply,
                 const ImageExtras& extras = {});

}  // namespace lbpw
