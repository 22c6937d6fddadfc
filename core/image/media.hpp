#pragma once

#include <functional>

#include "core/image/picture.hpp"

namespace lbpw {

enum class MediaKind { Image, Clip };

/// One sample as descriptors see it: preprocessed, on a known grey scale, and either in memory or streamed.
class Media {
 public:
  /// Receives consecutive frames and the index of the first of them in the whole clip.
  using RunVisitor = std::function<void(const Picture& run, int firstFrame)>;
  using Stream = std::function<void(int overlap, const RunVisitor&)>;

  explicit Media(Picture picture) : shape_(picture.shape()), picture_(std::move(picture)) {}
  Media(Shape shape, Stream stream) : shape_(shape), stream_(std::move(stream)) {}

  const Shape& shape() const { return shape_; }
  /// The pixels of an image; images are never streamed.
  const Picture& still() const { return picture_; }

  /// Visits all frames in runs of bounded size. Each run after the first starts with the last `overlap` frames of the
  /// one before and has at least one more. A sample in memory is one run.
  void forEachRun(int overlap, const RunVisitor& visit) const {
    stream_ ? stream_(overlap, visit) : visit(picture_, 0);
  }

  /// Part of every frame.
  Media cropped(const cv::Rect& area) const;
  /// The same sample, of which only the pixels count that also count in `mask`. No pixel is changed.
  Media masked(const cv::Mat& mask) const;

  /// Its file is stored unlike the training samples, so that its scale is a guess; see `uncertainScaleWarning`.
  bool scaleIsUncertain = false;

 private:
  Media changed(Shape shape, std::function<Picture(const Picture&)> change) const;

  Shape shape_;
  Picture picture_;
  Stream stream_;
};

}  // namespace lbpw
