#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/image/sums_kernel.hpp"
#include "tests/support/every_target.hpp"

namespace lbpw {
namespace {

/// Runs `check` on views into noise of each depth, in sizes round the vectors' lengths, and one that overflows 32 bits.
template <class Check>
void onEveryKindOfFrame(const Check& check) {
  for (const auto& [depth, most] : {std::pair(CV_8U, 256), {CV_16U, 65536}, {CV_32F, 1000}}) {
    for (const cv::Size size : {cv::Size(2, 2), {7, 3}, {16, 5}, {35, 4}, {600, 401}}) {
      std::array<cv::Mat, 4> frames;
      for (std::uint64_t seed = 1; cv::Mat & frame : frames) {
        frame.create(size + cv::Size(1, 0), depth);
        cv::RNG(seed++).fill(frame, cv::RNG::UNIFORM, 0, most);
        frame = frame.colRange(1, frame.cols);
      }
      testing::onEveryTarget([&] { check(frames); });
    }
  }
}

TEST(Sums, EqualOpenCvsOnEveryTarget) {
  onEveryKindOfFrame([](const std::array<cv::Mat, 4>& frames) {
    const cv::Mat& frame = frames[0];
    EXPECT_NEAR(pixelSums(frame).values / cv::sum(frame)[0], 1, 1e-6);
    EXPECT_NEAR(pixelSums(frame).squares / cv::norm(frame, cv::NORM_L2SQR), 1, 1e-6);
    EXPECT_NEAR(differenceSum(frame, frames[1]) / cv::norm(frame, frames[1], cv::NORM_L1), 1, 1e-6);

    cv::Mat means;
    cv::resize(cv::Mat1d(frame(cv::Rect({}, frame.size() / 2 * 2))), means, frame.size() / 2, 0, 0, cv::INTER_AREA);
    const cv::Mat1d sums = blockSums(frame, frame.depth() == CV_8U ? CV_16U : CV_32F);
    EXPECT_LT(cv::norm(sums, 4 * means, cv::NORM_INF), 1e-3);
  });
}

TEST(Sums, GradientOctavesEqualThePlainReferenceOnEveryTarget) {
  onEveryKindOfFrame([](const std::array<cv::Mat, 4>& frames) {
    const double gain = 40 / cv::norm(frames[0], cv::NORM_INF);
    cv::Mat octaves(frames[0].size(), CV_8UC1);
    gradientOctaves(frames[0], frames[1], frames[2], frames[3], float(gain), 4, octaves);
    cv::Mat1d lengths;
    cv::magnitude(cv::Mat1d(frames[0]) - cv::Mat1d(frames[1]), cv::Mat1d(frames[2]) - cv::Mat1d(frames[3]), lengths);
    int wrong = 0;
    for (int at = 0; at < int(lengths.total()); ++at) {
      const double exact = std::min(4.5, std::log2(1 + gain * lengths(at / lengths.cols, at % lengths.cols)));
      wrong += std::abs(octaves.data[at] + 0.5 - exact) > 0.5001 ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
  });
}

}  // namespace
}  // namespace lbpw
