#include "core/features/methods/glcm_kernel.hpp"
#include "core/learners/projection.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

/// In NumPy, (3 * x * x + 37 * y + 5 * x * y) % 256 on 20 rows of 24. tests/python compares far more with scikit-image.
cv::Mat polynomialImage() {
  cv::Mat_<std::uint8_t> image(20, 24);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) image(y, x) = std::uint8_t(3 * x * x + 37 * y + 5 * x * y);
  }
  return image;
}

TEST(Glcm, HasScikitImagesValues) {
  const std::vector<float> found = featuresNamed("glcm:distances=3:directions=each", polynomialImage());
  ASSERT_EQ(found.size(), 4 * 9);
  // graycoprops(graycomatrix(image // 8, [3], [3 * pi / 4], 32, symmetric=True, normed=True), …)
  for (std::size_t index = 3 * 9;
       const double expected : {134.926768, 8.93686869, 0.130313922, 0.00241046832, 0.0490965204, 0.184445917})
    EXPECT_NEAR(found[index++], expected, 1e-5 * std::abs(expected));
}

TEST(Gabor, HasScikitImagesValues) {
  // The mean and the deviation of hypot(*gabor(image, 0.1, theta)) at 0°, 60° and 120°.
  EXPECT_THAT(featuresNamed("gabor:frequencies=0.1:angles=3:directions=each", polynomialImage()),
              ::testing::Pointwise(::testing::FloatNear(1e-4F),
                                   std::vector<float>{2.257117, 1.150289, 2.540096, 2.041336, 2.451835, 2.200237}));
}

TEST(Glcm, ItsKernelCountsAsAPlainLoopDoes) {
  const std::array<cv::Point, 2> offsets{{{3, 0}, {-2, 2}}};
  const cv::Rect area(3, 3, 37, 21);
  // Few levels are counted in triples, and many in pairs.
  for (const int side : {5, 200}) {
    cv::Mat_<std::uint16_t> levels;
    tiedNoise({43, 27}, side, 1, 1).convertTo(levels, CV_16U);
    onEveryTarget([&] {
      for (std::size_t index = 0; const cv::Mat& counts : cooccurrences(levels, area, side, offsets)) {
        cv::Mat_<int> expected(side, side, 0);
        for (int y = area.y; y < area.br().y; ++y) {
          for (int x = area.x; x < area.br().x; ++x) ++expected(levels(y, x), levels(cv::Point(x, y) + offsets[index]));
        }
        EXPECT_EQ(cv::norm(counts, expected, cv::NORM_INF), 0);
        ++index;
      }
    });
  }
}

TEST(DirectionalMeasures, IgnoreDepthAndAQuarterTurnAndRefuseClips) {
  const cv::Mat image = tiedNoise({31, 26}, 256, 1, 2);
  cv::Mat turned;
  cv::rotate(image, turned, cv::ROTATE_90_CLOCKWISE);
  for (const char* spec : {"glcm", "gabor"}) {
    const std::vector<float> expected = featuresNamed(spec, image);
    for (const Picture& picture : {atDepth({image}, CV_16U), atDepth({image}, CV_32F), Picture{{turned}}}) {
      EXPECT_THAT(denseFeatures(*descriptorNamed(spec), Media(picture)),
                  ::testing::Pointwise(::testing::FloatNear(1e-3F), expected))
          << spec;
    }
    EXPECT_THAT([&] { resolve({spec}, {}, MediaKind::Clip); }, refusesWith("describes images"));
  }
}

TEST(DirectionalMeasures, AreStandardisedHoweverSmallAndNeverNegativeForChiSquare) {
  const std::vector<FeatureBlock> blocks{{.size = 1, .kind = FeatureBlock::Kind::Measures}};
  const std::vector<FeatureVector> training{{{-0.001F}}, {{0.001F}}};
  EXPECT_NEAR(Projection(blocks, {}, training, {}).apply(training[0]).values.at(0), -1, 1e-4);
  const Projection forChiSquare(blocks, {.kind = ClassifierKind::NearestNeighbour}, training, {});
  EXPECT_NEAR(forChiSquare.apply(training[0]).values.at(0), 3, 1e-4);
  EXPECT_EQ(forChiSquare.apply({{-1}}).values.at(0), 0);
}

}  // namespace
}  // namespace lbpw::testing
