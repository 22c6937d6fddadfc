#include "core/codecs/decode.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/image/bands.hpp"

namespace lbpw {
namespace {

cv::Mat previewOf(const StoredFrame& frame, int longestSide, const Preprocessing& preprocessing) {
  SampleLevels levels;
  Picture picture = greyPicture(recodeWithFirstFit(frame.pixels, levels.coding), frame.colour);
  picture.mask = frame.mask;
  picture = preprocess(picture, preprocessing);
  cv::Mat shown = picture.bands.channels() == 3 ? picture.bands : picture.frames.front();
  if (shown.depth() != CV_8U) {
    levels.add(picture, shown, true);
    const double gain = levels.range.white > levels.range.black ? 255 / (levels.range.white - levels.range.black) : 0;
    shown.convertTo(shown, CV_8U, gain, -gain * levels.range.black);
  }
  if (!picture.mask.empty()) shown.setTo(cv::Scalar::all(48), ~picture.mask);
  if (const double scale = double(longestSide) / std::max(shown.cols, shown.rows); scale < 1) {
    const cv::Size size(std::max(1, cvRound(shown.cols * scale)), std::max(1, cvRound(shown.rows * scale)));
    cv::resize(shown, shown, size, 0, 0, cv::INTER_AREA);
  }
  if (shown.channels() == 1) cv::cvtColor(shown, shown, cv::COLOR_GRAY2BGR);
  return shown;
}

}  // namespace

Media openMedia(const SampleSource& source, const Preprocessing& preprocessing, bool keepBands, const WhiteLevel& white,
                const Job& job) {
  return PreparedSample(source, {preprocessing, keepBands}, job).media(white, job);
}

std::string uncertainScaleWarning(const std::vector<std::string>& samples) {
  return fmt::format(
      "The grey scale of {} is a guess, as the values are stored unlike those of the training samples. Give the pixel "
      "range, such as 0 to 4095 for a 12-bit camera (--pixel-range 0,4095).",
      someNames(samples));
}

cv::Mat previewFrame(const SampleSource& source, int frame, int longestSide, const Preprocessing& preprocessing) {
  return previewFrames(source, frame, 1, longestSide, preprocessing, {}).front();
}

std::vector<cv::Mat> previewFrames(const SampleSource& source, int first, int count, int longestSide,
                                   const Preprocessing& preprocessing, const Job& job) {
  validate(preprocessing);
  std::vector<cv::Mat> shown;
  const FrameRequest request{.first = std::max(first, 0), .earlierReading = preprocessing.earlierReading};
  readSource(source, preprocessing.bands, request, [&](const StoredFrame& stored) {
    job.throwIfCancelled();
    shown.push_back(previewOf(stored, longestSide, preprocessing));
    return std::ssize(shown) < count;
  });
  if (shown.empty()) throw Error(fmt::format("It has no frame {}.", first + 1));
  return shown;
}

}  // namespace lbpw
