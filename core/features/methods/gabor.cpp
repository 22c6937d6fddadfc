#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/features/methods/directional_measures.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

/// The cosine and the sine of a wave under a Gaussian, along one axis. A sine that is 0 throughout is empty.
struct GaborTaps {
  cv::Mat_<float> even, odd;

  GaborTaps(double frequency, double sigma, int reach) : even(2 * reach + 1, 1) {
    if (std::abs(frequency) > 1e-12) odd.create(even.size());
    for (int at = -reach; at <= reach; ++at) {
      const double bell = std::exp(-at * at / (2 * sigma * sigma)) / (std::sqrt(2 * std::numbers::pi) * sigma);
      even(at + reach) = float(bell * std::cos(2 * std::numbers::pi * frequency * at));
      if (!odd.empty()) odd(at + reach) = float(bell * std::sin(2 * std::numbers::pi * frequency * at));
    }
  }
};

/// The sums of the response's magnitude and of its square, for the angle θ and for its mirror image 180° − θ.
/// The Gaussian is round, so the filter is a product of one along x and one along y, and the two angles share all four
/// real products. The kernel is scikit-image's gabor_kernel with a bandwidth of one octave.
std::array<cv::Vec2d, 2> gaborSums(const cv::Mat& levels, const cv::Mat& mask, double frequency, double angle,
                                   const Job& job) {
  constexpr int kRowsAtOnce = 1024;
  const double sigma = 3 / std::numbers::pi * std::sqrt(std::numbers::ln2 / 2) / frequency;
  const int reach = int(std::ceil(3 * sigma * std::max(std::abs(std::cos(angle)), std::abs(std::sin(angle)))));
  const GaborTaps across(frequency * std::cos(angle), sigma, reach), down(frequency * std::sin(angle), sigma, reach);
  std::array<cv::Vec2d, 2> sums;
  for (int top = 0; top < levels.rows; top += kRowsAtOnce) {
    job.throwIfCancelled();
    const cv::Range rows(top, std::min(top + kRowsAtOnce, levels.rows));
    const auto product = [&](const cv::Mat& x, const cv::Mat& y) {
      if (x.empty() || y.empty()) return cv::Mat(cv::Mat::zeros(rows.size(), levels.cols, CV_32F));
      cv::Mat response;
      cv::sepFilter2D(levels.rowRange(rows), response, CV_32F, x, y, {-1, -1}, 0, cv::BORDER_REFLECT);
      return response;
    };
    const cv::Mat evenEven = product(across.even, down.even), oddOdd = product(across.odd, down.odd);
    const cv::Mat oddEven = product(across.odd, down.even), evenOdd = product(across.even, down.odd);
    const cv::Mat counted = mask.empty() ? mask : mask.rowRange(rows);
    for (std::size_t side = 0; side < sums.size(); ++side) {
      const double sign = side == 0 ? 1 : -1;
      cv::Mat magnitude;
      cv::magnitude(evenEven - sign * oddOdd, oddEven + sign * evenOdd, magnitude);
      sums[side] += cv::Vec2d(cv::norm(magnitude, cv::NORM_L1, counted), cv::norm(magnitude, cv::NORM_L2SQR, counted));
    }
  }
  return sums;
}

DirectionalMeasures gaborMeasures(const Arguments& arguments) {
  const std::vector<double> frequencies =
      listedNumbers(arguments, Parameter::real("frequencies", {}, 0.1, 0.01, 0.5, {}));
  const int angles = arguments.integer("angles");
  const auto measure = [=](const Picture& whole, const Job& job) {
    cv::Mat_<double> statistics(int(frequencies.size()) * angles, 2, 0.0);
    const cv::Rect area = whole.mask.empty() ? cv::Rect({}, whole.frames.front().size()) : cv::boundingRect(whole.mask);
    if (area.empty()) return cv::Mat(statistics);
    const cv::Mat mask = whole.mask.empty() ? whole.mask : unlessFull(whole.mask(area));
    cv::Mat levels = toLevels(whole, whole.frames.front()(area));
    if (!mask.empty()) levels = filledOutside(levels, mask);
    const double count = mask.empty() ? area.area() : cv::countNonZero(mask);
    for (int first = 0; const double frequency : frequencies) {
      for (int angle = 0; 2 * angle <= angles; ++angle) {
        const auto sums = gaborSums(levels, mask, frequency, std::numbers::pi * angle / angles, job);
        for (const auto& [row, own] : {std::pair(angle, sums[0]), std::pair((angles - angle) % angles, sums[1])}) {
          const double mean = statistics(first + row, 0) = own[0] / count;
          statistics(first + row, 1) = std::sqrt(std::max(0.0, own[1] / count - mean * mean));
        }
      }
      first += angles;
    }
    return cv::Mat(statistics);
  };
  return {int(frequencies.size()), angles, 2, kLeastSide, measure};
}

}  // namespace

Method gaborMethod() {
  return directionalMethod(
      {.name = "gabor",
       .title = "Gabor",
       .summary = "The mean and deviation of the responses to a bank of Gabor filters (Manjunath and Ma).",
       .effort = 3,
       .parameters = {Parameter::text("frequencies", "Frequencies", {"0.05+0.1+0.2+0.4", "0.1+0.2+0.4"},
                                      "In cycles a pixel, 0.01 to 0.5, joined by +."),
                      Parameter::integer("angles", "Angles", 6, 1, 16, "Evenly spaced over half a turn.")}},
      gaborMeasures);
}

}  // namespace lbpw
