#pragma once

#include <array>

#include "core/image/media.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// A picture as bit tests read it.
struct Planes {
  /// `margin` says how far the tests reach, and whether they read colour. The picture is shrunk by `factor`.
  Planes(const Picture& source, const Neighbourhood& margin, int factor = 1);

  Picture picture;
  /// Red − green and yellow − blue about level 128, at the grey's depth and scale; flat in a grey picture. Any other
  /// number of bands than three is averaged into three, in order.
  std::array<cv::Mat, 2> colours;
  /// CV_8UC1: 255 at the centres whose whole margin lies inside the mask. Empty if all do.
  cv::Mat counted;
  /// The same for each section of a masked volume, where the margin has depth too.
  std::vector<cv::Mat> countedInSections;

  const cv::Mat& countedIn(int frame) const { return countedInSections.empty() ? counted : countedInSections[frame]; }
};

/// `count` frames from `first` on, of a sample that may be streamed.
Picture framesOf(const Media& media, int first, int count);

}  // namespace lbpw
