#include "core/image/imaging.hpp"

#include <algorithm>
#include <cmath>

namespace lbpw {
namespace {

constexpr int kImagingPoints = 1024;
constexpr int kImagingFrames = 4;

/// The second difference across of the second difference down, which is blind to straight edges (Immerkær, 1996).
double roughnessAt(const cv::Mat& frame, int x, int y, int step) {
  const auto across = [&](int row) {
    return storedValue(frame, row, x - step) - 2 * storedValue(frame, row, x) + storedValue(frame, row, x + step);
  };
  return std::abs(across(y - step) - 2 * across(y) + across(y + step));
}

}  // namespace

ImagingMeter::ImagingMeter(const Media& media) : media_(media) {
  const int frames = media.shape().frames;
  for (int index = 0; index < kImagingFrames; ++index) framesLeft_.insert(int((index + 0.5) * frames / kImagingFrames));
  pointsPerFrame_ = kImagingPoints / int(framesLeft_.size());
  if (!media.still().frames.empty()) return;
  media_ = Media(media.shape(), [this, media](int overlap, const Media::RunVisitor& visit) {
    media.forEachRun(overlap, [&](const Picture& run, int firstFrame) {
      measureRun(run, firstFrame);
      visit(run, firstFrame);
    });
  });
}

void ImagingMeter::measureRun(const Picture& run, int firstFrame) {
  while (!framesLeft_.empty() && *framesLeft_.begin() < firstFrame + int(run.frames.size()))
    measureFrame(run, framesLeft_.extract(framesLeft_.begin()).value() - firstFrame);
}

void ImagingMeter::measureFrame(const Picture& run, int index) {
  const cv::Mat& frame = run.frames[index];
  const int reach = std::min(3, (std::min(frame.cols, frame.rows) - 1) / 2);
  const bool colour = !run.bands.empty() && run.bands.channels() == 3;
  constexpr int kTriesPerPoint = 64;  // For a small mask.
  for (int tried = 0, taken = 0; taken < pointsPerFrame_ && tried < kTriesPerPoint * pointsPerFrame_; ++tried) {
    // A low-discrepancy sequence, which no weave or JPEG block falls into step with.
    const int x = reach + int((frame.cols - 2 * reach) * (std::uint32_t(tried) * 3242174889U * 0x1p-32));
    const int y = reach + int((frame.rows - 2 * reach) * (std::uint32_t(tried) * 2447445414U * 0x1p-32));
    if (!run.mask.empty() && run.maskOf(index).ptr(y)[x] == 0) continue;
    ++taken;
    ++points_;
    const double level = (storedValue(frame, y, x) - run.black) / run.step;
    levels_ += level;
    squares_ += level * level;
    fine_ += std::sqrt(roughnessAt(frame, x, y, std::min(1, reach)) / run.step);
    coarse_ += std::sqrt(roughnessAt(frame, x, y, reach) / run.step);
    for (int band = 0; colour && band < 3; ++band)
      bands_[band] += (storedValue(run.bands, y, 3 * x + band) - run.black) / run.step;
  }
}

Imaging ImagingMeter::imaging() {
  if (!framesLeft_.empty())
    media_.forEachRun(0, [&](const Picture& run, int firstFrame) { measureRun(run, firstFrame); });
  const double count = std::max(points_, 1.0);
  const auto logOfMean = [&](double sum, double floor) { return float(std::log(std::max(sum / count, 0.0) + floor)); };
  const float brightness = logOfMean(levels_, 1);
  const float green = logOfMean(bands_[1], 1);
  return {brightness, logOfMean(squares_ - levels_ * levels_ / count, 1e-6) / 2 - brightness,
          2 * (logOfMean(fine_, 1e-3) - logOfMean(coarse_, 1e-3)), logOfMean(bands_[2], 1) - green,
          logOfMean(bands_[0], 1) - green};
}

}  // namespace lbpw
