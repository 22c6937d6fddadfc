#pragma once

#include <filesystem>

#include "core/image/pixel_size.hpp"

namespace lbpw {

/// What an OME, ImageJ or GeoTIFF file or a DICOM file says of its upright pixels. It is unknown for any other file,
/// and for one that cannot be read. A resolution in dots per inch is meant for a printer, and is not used.
PixelSize readPixelSize(const std::filesystem::path& file);

/// The part of that for DICOM, which throws if the file is damaged.
PixelSize dicomPixelSize(const std::filesystem::path& file);

}  // namespace lbpw
