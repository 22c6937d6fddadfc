#pragma once

#include <set>

#include "core/image/media.hpp"

namespace lbpw {

/// How a sample was taken, as far as a thousand of its pixels tell. All are logarithms.
struct Imaging {
  float brightness = 0;  ///< The mean level.
  float contrast = 0;    ///< The levels' deviation over their mean.
  float detail = 0;      ///< The finest structure over that three times as large: noise raises it and blur lowers it.
  float red = 0;         ///< The mean red over the mean green; 0 without colour.
  float blue = 0;
};

/// Measures a sample. A streamed clip is measured while something else reads it, so that it is not decoded again.
class ImagingMeter {
 public:
  explicit ImagingMeter(const Media& media);
  ImagingMeter(const ImagingMeter&) = delete;
  ImagingMeter& operator=(const ImagingMeter&) = delete;

  /// The same sample, to be read in its place while this meter lives.
  const Media& media() const { return media_; }
  Imaging imaging();

 private:
  void measureRun(const Picture& run, int firstFrame);
  void measureFrame(const Picture& run, int index);

  Media media_;
  std::set<int> framesLeft_;
  int pointsPerFrame_ = 0;
  double points_ = 0;
  double levels_ = 0;
  double squares_ = 0;
  double fine_ = 0;
  double coarse_ = 0;
  cv::Vec3d bands_;
};

inline Imaging imagingOf(const Media& media) { return ImagingMeter(media).imaging(); }

}  // namespace lbpw
