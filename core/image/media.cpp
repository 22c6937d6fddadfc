#include "core/image/media.hpp"

#include "core/image/mask.hpp"

namespace lbpw {

Media Media::changed(Shape shape, std::function<Picture(const Picture&)> change) const {
  if (!stream_) return Media(change(picture_));
  return {shape, [stream = stream_, change = std::move(change)](int overlap, const RunVisitor& visit) {
            stream(overlap, [&](const Picture& run, int firstFrame) { visit(change(run), firstFrame); });
          }};
}

Media Media::cropped(const cv::Rect& area) const {
  return changed({area.width, area.height, shape_.frames}, [area](const Picture& run) { return cropOf(run, area); });
}

Media Media::masked(const cv::Mat& mask) const {
  return changed(shape_, [mask](Picture run) {
    run.mask = intersectMasks(run.mask, mask);
    for (cv::Mat& own : run.sectionMasks) own = intersectMasks(own, mask);
    return run;
  });
}

}  // namespace lbpw
