#include "core/image/preprocess.hpp"

#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

cv::Mat preprocessed(const cv::Mat& pixels, const Preprocessing& preprocessing) {
  return preprocess({{pixels}}, preprocessing).frames.front();
}

cv::Mat perturbedBy(const cv::Mat& pixels, Perturbation::Kind kind, double amount, std::uint64_t seed = 1) {
  return perturb({{pixels}}, {kind, amount}, seed).frames.front();
}

/// Tan and Triggs's equations, pixel by pixel, with mirrored borders and Gaussians cut at 4σ.
cv::Mat1d plainTanTriggs(const cv::Mat1b& image) {
  const auto blurred = [&](int y, int x, int sigma) {
    double sum = 0;
    double weights = 0;
    for (int dy = -4 * sigma; dy <= 4 * sigma; ++dy) {
      for (int dx = -4 * sigma; dx <= 4 * sigma; ++dx) {
        const double weight = std::exp(-(dx * dx + dy * dy) / (2.0 * sigma * sigma));
        sum += weight * std::pow(image(cv::borderInterpolate(y + dy, image.rows, cv::BORDER_REFLECT_101),
                                       cv::borderInterpolate(x + dx, image.cols, cv::BORDER_REFLECT_101)),
                                 0.2);
        weights += weight;
      }
    }
    return sum / weights;
  };
  cv::Mat1d result(image.size());
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) result(y, x) = blurred(y, x, 1) - blurred(y, x, 2);
  }
  for (const double cap : {1e300, 10.0}) {
    double sum = 0;
    for (const double value : result) sum += std::pow(std::min(cap, std::abs(value)), 0.1);
    result /= std::pow(sum / double(result.total()), 10);
  }
  for (double& value : result) value = 10 * std::tanh(value / 10);
  return result;
}

TEST(Resizing, AveragesAreasAtTheSourcesDepth) {
  for (const int depth : {CV_8U, CV_16U, CV_32F}) {
    const cv::Mat pixels = noiseImage(1, depth, {12, 9});
    const cv::Mat small = preprocessed(pixels, {.shortestSide = 3});
    ASSERT_EQ(small.size(), cv::Size(4, 3));
    EXPECT_EQ(small.depth(), depth);
    EXPECT_NEAR(converted(small, CV_64F).at<double>(1, 2), cv::mean(pixels({6, 3, 3, 3}))[0],
                depth == CV_32F ? 1e-6 : 0.5);
  }
}

TEST(Resizing, GivesTheSameLevelsInBytesAndInWords) {
  const cv::Mat bytes = noiseImage(1);
  for (const cv::Size size : {cv::Size(10, 7), cv::Size(50, 40), cv::Size(8, 30)}) {
    EXPECT_TRUE(samePixels(converted(preprocessed(bytes, {.size = size}), CV_16U),
                           preprocessed(converted(bytes, CV_16U), {.size = size})))
        << size;
  }
}

TEST(Resizing, RefusesSizesThatCannotWork) {
  EXPECT_THAT([] { validate({.shortestSide = 2}); }, refusesWith("2×2"));
  EXPECT_THAT([] { validate({.size = cv::Size(99999, 99999)}); }, refusesWith("megapixels"));
  EXPECT_THAT([] { validate({9, cv::Size(9, 9)}); }, refusesWith("not both"));
}

TEST(TanTriggs, EqualsThePlainEquationsAtAnyScale) {
  const cv::Mat image = noiseImage(1);
  const cv::Mat expected = converted(plainTanTriggs(image), CV_32F);
  EXPECT_LT(cv::norm(preprocessed(image, {.tanTriggs = true}), expected, cv::NORM_INF), 0.01);
  EXPECT_LT(cv::norm(preprocessed(converted(image, CV_16U, 16), {.tanTriggs = true}), expected, cv::NORM_INF), 0.01);
}

TEST(TanTriggs, LeavesNoRoundingInAFlatHalf) {
  cv::Mat image = noiseImage(1, CV_8U, {60, 20});
  image.colRange(30, 60) = 201;
  const cv::Mat result = preprocessed(image, {.tanTriggs = true});
  EXPECT_EQ(cv::countNonZero(result.colRange(40, 60)), 0);
  EXPECT_TRUE(samePixels(preprocessed(converted(image, CV_16U, 3), {.tanTriggs = true}), result));
}

TEST(TanTriggs, KeepsAFlatImageFlatAtMidScale) {
  const Picture flat = preprocess({{cv::Mat(9, 9, CV_8U, 77)}}, {.tanTriggs = true});
  EXPECT_TRUE(samePixels(toLevels(flat, flat.frames.front()), cv::Mat(9, 9, CV_32F, 127.5)));
}

TEST(Perturbing, ByNothingChangesNothing) {
  using enum Perturbation::Kind;
  for (const auto& [kind, amount] : {std::pair(Rotation, 0), {Rotation, 360}, {Noise, 0}, {Blur, 0}, {Gamma, 1}}) {
    EXPECT_TRUE(samePixels(perturbedBy(noiseImage(1), kind, amount), noiseImage(1)));
  }
  EXPECT_THAT([] { perturbedBy(noiseImage(1), Blur, -1); }, refusesWith("Blur must be"));
}

TEST(Perturbing, ByRotationInventsNoPixel) {
  cv::Mat1f ramp(41, 60);
  for (int x = 0; x < ramp.cols; ++x) ramp.col(x) = x;
  for (const double degrees : {10, 45, 90, 160, -100}) {
    const cv::Mat1f turned = perturbedBy(ramp, Perturbation::Kind::Rotation, degrees);
    ASSERT_GT(turned.total(), ramp.total() / 4);
    // A corner filled in from outside would break the slope.
    for (const int x : {0, turned.cols - 1}) {
      for (const int y : {0, turned.rows - 1}) {
        const double radians = degrees * CV_PI / 180;
        const double expected = 29.5 + (x - (turned.cols - 1) / 2.0) * std::cos(radians) -
                                (y - (turned.rows - 1) / 2.0) * std::sin(radians);
        EXPECT_NEAR(turned(y, x), expected, 0.05) << degrees;
      }
    }
  }
}

TEST(Perturbing, ByNoiseOrGammaWorksInLevels) {
  const Picture deep{{cv::Mat(99, 99, CV_16U, 51 * 16)}, {}, 0, 16};
  cv::Scalar mean, deviation;
  cv::meanStdDev(perturb(deep, {Perturbation::Kind::Noise, 5}, 1).frames.front(), mean, deviation);
  EXPECT_NEAR(deviation[0], 5 * 16, 2);
  EXPECT_EQ(perturb(deep, {Perturbation::Kind::Gamma, 2}, 1).frames.front().at<std::uint16_t>(0, 0), 163);
}

}  // namespace
}  // namespace lbpw::testing
