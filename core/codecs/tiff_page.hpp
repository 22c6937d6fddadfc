#pragma once

#include <cstdint>

#include "core/codecs/stored_frame.hpp"
#include "core/codecs/tiff_file.hpp"

namespace lbpw {

// All of the page at which the file stands.

cv::Size tiffPageSize(const TiffFile& tiff);

StoredFrame readTiffPage(const TiffFile& tiff, bool earlierReading);

/// One of the frames that follow the page's own uncompressed pixels in the file without pages of their own, as in the
/// stacks of ImageJ and MetaMorph. Frame 0 is the page itself.
StoredFrame readAppendedFrame(const TiffFile& tiff, const std::filesystem::path& file, int index);

}  // namespace lbpw
