#include "core/codecs/frame_reader.hpp"

#include "core/base/error.hpp"
#include "core/image/bands.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

void checkMaskSize(const cv::Mat& mask, cv::Size picture, std::string_view name) {
  if (mask.empty() || (mask.dims == 2 && mask.size() == picture)) return;
  throw Error("It is {}×{} pixels, but {} is {}×{}.", picture.width, picture.height, name, mask.cols, mask.rows);
}

void readArray(const PixelArray& array, const Reading& reading) {
  if (array.frames.empty()) throw Error("The array has no frames.");
  reading.supply(array.frames.size(), [&](std::size_t index) {
    const cv::Mat& pixels = array.frames[index];
    if (pixels.empty()) throw Error("The array has no pixels.");
    if (pixels.dims != 2) throw Error("The array has {} dimensions, not rows and columns.", pixels.dims);
    checkFrameSize(pixels.cols, pixels.rows);
    checkMaskSize(array.mask, pixels.size(), "its mask");
    StoredFrame frame = frameOfArray(pixels, array.colour);
    if (!array.mask.empty()) frame.mask = maskOfNonZero(array.mask);
    return frame;
  });
}

cv::Mat readRegionMask(const std::filesystem::path& file, bool earlierReading) try {
  const StoredFrame stored = readStoredImage(file, earlierReading);
  cv::Mat marks = flattened({.pixels = stored.pixels,
                             .palette = stored.palette,
                             .negative = earlierReading ? stored.negative : std::nullopt})
                      .pixels;
  if (marks.depth() == CV_8U && readerOf(file) == readJpeg) {
    // JPEG leaves faint ripples around what was painted.
    marks = cv::Mat(marks.reshape(1) > cv::norm(marks, cv::NORM_INF) / 2).reshape(marks.channels());
  }
  const cv::Mat marked = maskOfNonZero(marks);
  const cv::Mat visible = stored.alpha.empty() ? cv::Mat() : unlessFull(stored.alpha > 0);
  return visible.empty() || cv::countNonZero(visible) == 0 ? marked : visible;  // Paint on a transparent layer.
} catch (const Error& cause) {
  throw Error("Its mask {} cannot be used. {}", file.string(), cause.what());
}

void cutToBox(StoredFrame& frame, const cv::Rect& box) {
  const cv::Rect inside = box & cv::Rect({}, frame.pixels.size());
  if (inside.empty()) {
    throw Error("Its region, {}×{} pixels at {}, {}, lies outside its {}×{} pixels.", box.width, box.height, box.x,
                box.y, frame.pixels.cols, frame.pixels.rows);
  }
  frame.pixels = frame.pixels(inside).clone();
  if (!frame.mask.empty()) frame.mask = frame.mask(inside).clone();
}

}  // namespace

void readSource(const SampleSource& source, const std::vector<int>& bands, FrameRequest request,
                const FrameSink& sink) {
  const SampleRegion& region = source.region;
  const cv::Mat regionMask = region.mask.empty() ? cv::Mat() : readRegionMask(region.mask, request.earlierReading);
  const FrameSink take = [&](const StoredFrame& stored) {
    StoredFrame frame = flattened(stored);
    checkMaskSize(regionMask, frame.pixels.size(), "its mask " + region.mask.string());
    frame.mask = intersectMasks(frame.mask, regionMask);
    if (!region.box.empty()) cutToBox(frame, region.box);

    frame.pixels = chooseBands(frame.pixels, frame.colour, bands);
    frame.colour = frame.colour && stored.pixels.channels() <= 3;
    if (frame.pixels.depth() != CV_8U && frame.pixels.depth() != CV_16U) {
      frame.pixels.convertTo(frame.pixels, CV_32F);
      if (frame.noData) frame.noData = float(*frame.noData);
    }
    frame.mask =
        unlessFull(intersectMasks(frame.mask, measuredPixels(frame.pixels, frame.noData, !request.earlierReading)));
    if (!frame.mask.empty() && cv::countNonZero(frame.mask) == 0)
      throw Error("None of its pixels counts: all are masked, marked as no data, or not finite.");
    frame.pixels = filledOutside(frame.pixels, frame.mask);
    return sink(frame);
  };
  request.lumaWillDo = request.lumaWillDo && bands.empty();
  const Reading reading{request, source.path, take};
  withDecodingErrors([&] { source.pixels ? readArray(*source.pixels, reading) : readFrames(reading); });
}

}  // namespace lbpw
