#pragma once

#include <functional>
#include <map>

#include "core/codecs/stored_frame.hpp"
#include "core/codecs/tiff_file.hpp"

namespace lbpw {

/// What the first page of a TIFF says of the planes that follow, in the words of OME, ImageJ, tifffile or MetaMorph.
struct TiffStack {
  explicit TiffStack(const TiffFile& tiff);

  /// Joins the channels of one time and depth into a frame of bands.
  StoredFrame frame(std::size_t index, const std::function<StoredFrame(std::size_t)>& planeAt) const;

  /// The page that holds a plane.
  std::size_t pageOf(std::size_t plane) const;

  std::size_t planes = 1;
  std::size_t sections = 1;   ///< Along an axis that it names as depth.
  bool namesTime = false;     ///< It names an axis as time.
  bool timeIsFaster = false;  ///< All times of one section come before the next section.
  bool hasEveryPage = false;  ///< Otherwise the planes may follow the first without pages of their own.
  std::size_t channels = 1;
  std::size_t channelStride = 1;                             ///< In planes.
  std::map<std::size_t, std::size_t, std::greater<>> pages;  ///< The first plane of each run, and its page.
};

}  // namespace lbpw
