#pragma once

#include <filesystem>

#include "core/image/geometry.hpp"

namespace lbpw {

/// What an OME, ImageJ or GeoTIFF, DICOM or NIfTI file says of its upright pixels. It is unknown for any other file,
/// and for one that cannot be read. A resolution in dots per inch is meant for a printer, and is not used.
PixelSize readPixelSize(const std::filesystem::path& file);

class TiffFile;
/// The same with the distance between sections, from the first page. Where only that is not given, voxels are cubes.
Spacing tiffSpacing(const TiffFile& tiff);
/// From one time to the next, or 0.
double tiffFrameSeconds(const TiffFile& tiff);

/// The part of `readPixelSize` for DICOM, which throws if the file is damaged.
PixelSize dicomPixelSize(const std::filesystem::path& file);

}  // namespace lbpw
