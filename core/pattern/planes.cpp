#include "core/pattern/planes.hpp"

#include <opencv2/imgproc.hpp>

namespace lbpw {
namespace {

/// The share of each of `count` bands in the first, the second and the last third of them.
cv::Mat_<double> thirdsOfBands(int count) {
  cv::Mat_<double> shares(3, count, 0.0);
  for (int ninth = 0; ninth < 3 * count; ++ninth) shares(ninth / count, ninth / 3) += 1.0 / count;
  return shares;
}

/// Whole numbers throughout, since this runs on every colour image that is described.
void opposeBytes(const cv::Mat& bgr, cv::Mat& redGreen, cv::Mat& yellowBlue) {
  std::array<cv::Mat, 3> bands;
  cv::split(bgr, bands.data());
  redGreen = bands[1];
  yellowBlue = bands[0];
  const std::uint8_t* __restrict red = bands[2].data;
  std::uint8_t* __restrict green = redGreen.data;
  std::uint8_t* __restrict blue = yellowBlue.data;
  const auto clamped = [](std::int16_t level) { return std::uint8_t(std::clamp<std::int16_t>(level, 0, 255)); };
  for (std::size_t at = 0, count = bgr.total(); at < count; ++at) {
    blue[at] = clamped(std::int16_t(128 + ((red[at] + green[at] + 1) >> 1) - blue[at]));
    green[at] = clamped(std::int16_t(128 + red[at] - green[at]));
  }
}

/// The two colour planes as the frames of a picture.
Picture opponentsOf(const Picture& picture) {
  const cv::Mat& grey = picture.frames.front();
  const double neutral = picture.black + 128 * picture.step;
  Picture opponents{std::vector<cv::Mat>(2), {}, picture.black, picture.step};
  if (picture.bands.empty()) {
    opponents.frames.assign(2, cv::Mat(grey.size(), grey.type(), cv::Scalar(neutral)));
  } else if (picture.bands.type() == CV_8UC3 && neutral == 128) {
    opposeBytes(picture.bands, opponents.frames[0], opponents.frames[1]);
  } else {
    cv::Mat mixing = cv::Mat(cv::Matx23d(0, -1, 1, -1, 0.5, 0.5)) * thirdsOfBands(picture.bands.channels());
    cv::hconcat(mixing, cv::Vec2d(neutral, neutral), mixing);
    cv::Mat both;
    cv::transform(picture.bands, both, mixing);
    cv::split(both, opponents.frames);
  }
  return opponents;
}

}  // namespace

Planes::Planes(const Picture& source, const Neighbourhood& margin, int factor) : picture(shrink(source, factor)) {
  if (margin.colour) std::ranges::copy(shrink(opponentsOf(source), factor).frames, colours.begin());
  if (picture.mask.empty()) return;
  const int side = 2 * margin.radius + 1;
  const auto eroded = [&](const cv::Mat& mask) {
    cv::Mat inner;
    cv::erode(mask, inner, cv::getStructuringElement(cv::MORPH_RECT, {side, side}), {-1, -1}, 1,
              cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    return inner;
  };
  counted = eroded(picture.mask);
  const std::vector<cv::Mat>& masks = picture.sectionMasks;
  for (int section = 0, count = int(masks.size()); section < count; ++section) {
    cv::Mat common = masks[section].clone();
    for (int step = -margin.timeRadius; step <= margin.timeRadius; ++step)
      common &= masks[std::clamp(section + step, 0, count - 1)];
    countedInSections.push_back(eroded(common));
  }
}

Picture framesOf(const Media& media, int first, int count) {
  Picture taken;
  media.forEachRun(0, [&](const Picture& run, int start) {
    taken = {taken.frames, run.bands, run.black, run.step, run.mask, 1, taken.sectionMasks};
    for (int frame = std::max(first - start, 0); frame < std::min(first + count - start, int(run.frames.size()));
         ++frame) {
      taken.frames.push_back(media.shape().frames == 1 ? run.frames[frame] : run.frames[frame].clone());
      if (!run.sectionMasks.empty()) taken.sectionMasks.push_back(run.sectionMasks[frame]);
    }
  });
  return taken;
}

}  // namespace lbpw
