#include "core/io/decode.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/io/frame_reader.hpp"
#include "core/io/sample_reader.hpp"

namespace lbpw {
namespace {

cv::Mat stretchedToBytes(const cv::Mat& pixels) {
  if (pixels.depth() == CV_8U) return pixels;
  cv::Mat bytes;
  cv::normalize(pixels.reshape(1), bytes, 0, 255, cv::NORM_MINMAX, CV_8U);
  return bytes.reshape(pixels.channels());
}

}  // namespace

Media openMedia(const std::filesystem::path& path, const Preprocessing& preprocessing, bool keepColour,
                const WhiteLevel& white, const Job& job) {
  constexpr std::size_t kLongestClipHeld = std::size_t{64} << 20;
  validate(preprocessing);
  DecodedSample sample = decodeSample(path, preprocessing, keepColour, kLongestClipHeld, job);
  const double brightest = sample.facts.brightest;
  if (sample.streamed) {
    const auto step = [=](Picture frame, int /*index*/) {
      setScale(frame, white, brightest);
      return preprocess(frame, preprocessing);
    };
    return streamClip(path, sample.facts, sample.shape, step, job);
  }
  if (!preprocessing.tanTriggs) setScale(sample.picture, white, brightest);
  return Media(std::move(sample.picture));
}

cv::Mat previewFrame(const std::filesystem::path& path, int frame, int longestSide,
                     const Preprocessing& preprocessing) {
  validate(preprocessing);
  cv::Mat shown;
  withDecodingErrors([&] {
    readFrames(path, {std::max(frame, 0)}, [&](const StoredFrame& stored) {
      shown = stored.pixels;
      return false;
    });
    if (shown.empty()) throw Error(fmt::format("It has no frame {}.", frame + 1));
    makeFinite(shown);
    PixelCoding coding{};
    shown = recodeWithFirstFit(shown, coding);
    if (preprocessing != Preprocessing{}) {
      const Picture picture = preprocess(greyPicture(shown), preprocessing);
      shown = picture.bands.empty() ? picture.frames.front() : picture.bands;
    }
    shown = stretchedToBytes(shown);
    if (const double scale = double(longestSide) / std::max(shown.cols, shown.rows); scale < 1) {
      const cv::Size size(std::max(1, cvRound(shown.cols * scale)), std::max(1, cvRound(shown.rows * scale)));
      cv::resize(shown, shown, size, 0, 0, cv::INTER_AREA);
    }
    if (shown.channels() == 1) cv::cvtColor(shown, shown, cv::COLOR_GRAY2BGR);
  });
  return shown;
}

}  // namespace lbpw
