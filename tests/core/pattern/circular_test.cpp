
#include <gtest/gtest.h>

#include "core/pattern/code_map.hpp"
#include "core/pattern/tile.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"

namespace lbpw {
namespace {

using testing::atDepth;
using testing::tiedNoise;

struct RingRule {
  BitRule test = BitRule::NotBelow;
  double threshold = 0;
};

/// Of the pixels whose ring lies inside the picture.
cv::Mat_<int> ringCodeImage(const Picture& picture, const Ring& ring, RingRule rule) {
  const int margin = marginOf({ring}).radius;
  const cv::Size size = picture.frames.front().size() - cv::Size(2 * margin, 2 * margin);
  return codeMap(picture, testsOn(ring, rule.test, rule.threshold), {{margin, margin}, size});
}

cv::Mat signCodes(const Picture& picture, int points, double radius) {
  return ringCodeImage(picture, circle(points, radius), {});
}

/// sample − centre in stored units, straight from the definition.
double plainRingDifference(const cv::Mat_<double>& image, cv::Point centre, const Probe& probe) {
  double sample = 0;
  for (int k = 0; k < 4; ++k)
    sample += probe.weights[k] * image(centre.y + probe.pixels[k].dy, centre.x + probe.pixels[k].dx);
  return sample - image(centre);
}

cv::Mat plainRingCodes(const Picture& picture, const Ring& ring, RingRule rule) {
  const cv::Mat_<double> image = picture.frames.front();
  const int margin = marginOf({ring}).radius;
  const double threshold = rule.threshold * picture.step;
  cv::Mat_<int> codes(image.rows - 2 * margin, image.cols - 2 * margin, 0);
  for (auto code = codes.begin(); code != codes.end(); ++code) {
    for (std::size_t p = 0; p < ring.size(); ++p) {
      const double d = plainRingDifference(image, code.pos() + cv::Point(margin, margin), ring[p]);
      const bool above = d >= threshold && rule.test != BitRule::Below;
      const bool below = d <= -threshold && rule.test != BitRule::Above && rule.test != BitRule::NotBelow;
      if (above || below) *code |= int(1U << p);
    }
  }
  return codes;
}

bool sameCodeImages(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && cv::countNonZero(a != b) == 0;
}

TEST(Circular, CodesEqualThePlainReferenceOnEveryTargetDepthAndWidth) {
  const std::vector<RingRule> rules{
      {}, {BitRule::Above, 5}, {BitRule::Below, 5}, {BitRule::Apart, 5}, {BitRule::Above, 2.4999999}};
  for (const Ring& ring : {circle(8, 1), circle(5, 1.5), circle(32, 3)}) {
    const int border = 2 * marginOf({ring}).radius;
    for (const cv::Size centres : {cv::Size(1, 1), cv::Size(7, 35), cv::Size(33, 3), cv::Size(261, 2)}) {
      for (const int depth : {CV_8U, CV_16U, CV_32F}) {
        const Picture picture =
            atDepth({255 - tiedNoise(centres + cv::Size(border, border), 3, 5, centres.width)}, depth);
        for (const RingRule& rule : rules) {
          const cv::Mat expected = plainRingCodes(picture, ring, rule);
          testing::onEveryTarget([&] { ASSERT_TRUE(sameCodeImages(ringCodeImage(picture, ring, rule), expected)); });
          const cv::Point first(border / 2, border / 2);
          ASSERT_EQ(int(codeAt(picture, first, testsOn(ring, rule.test, rule.threshold))), expected.at<int>(0, 0));
        }
      }
    }
  }
}

TEST(Circular, DeepPixelsAreComparedAtFullDepth) {
  const cv::Mat pattern = tiedNoise({21, 9}, 3, 1, 1);
  const cv::Mat expected = signCodes({{pattern}}, 16, 2);
  Picture deep{{cv::Mat()}};
  pattern.convertTo(deep.frames[0], CV_16U, 1, 65533);
  EXPECT_TRUE(sameCodeImages(signCodes(deep, 16, 2), expected));
  pattern.convertTo(deep.frames[0], CV_32F, 0x1p-23, 1);
  EXPECT_TRUE(sameCodeImages(signCodes(deep, 16, 2), expected));
}

TEST(Circular, MagnitudesSumAsInThePlainReferenceOnEveryTarget) {
  const Ring ring = circle(16, 2);
  for (const int depth : {CV_8U, CV_16U, CV_32F}) {
    const Picture picture = atDepth({tiedNoise({37, 41}, 256, 1, 3)}, depth);
    const cv::Mat_<double> image = picture.frames.front();
    double sum = 0;
    for (int y = 2; y < 39; ++y) {
      for (int x = 2; x < 35; ++x) {
        for (const Probe& probe : ring) sum += std::abs(plainRingDifference(image, {x, y}, probe));
      }
    }
    testing::onEveryTarget([&] {
      double found = 0;
      forEachPatchTile(Media(picture), {}, {2, 0}, everyPatch, {},
                       [&](int, Tile& tile) { found += tile.magnitudeSum(ring); });
      EXPECT_EQ(found, sum);
    });
  }
}

TEST(Circular, AFlatImageHasTheAllOnesCodeAtEveryGreyLevel) {
  for (int level = 0; level < 256; ++level) {
    for (const cv::Mat& flat :
         {cv::Mat(7, 7, CV_8U, level), cv::Mat(7, 7, CV_16U, level * 255 + 7), cv::Mat(7, 7, CV_32F, level / 255.0)}) {
      ASSERT_EQ(signCodes({{flat}}, 24, 3).at<int>(0, 0), 0xffffff) << level;
    }
  }
}

TEST(Circular, TurningAFloatImageTurnsEachCode) {
  // Pixels of such different sizes make the blend round, and it must round alike in every direction.
  const std::array values{1.0F, 1e-9F, 3e-12F, 0.5F};
  cv::Mat_<float> image = tiedNoise({40, 40}, 4, 1, 5);
  for (float& pixel : image) pixel = values[int(pixel)];
  cv::Mat turned;
  cv::rotate(image, turned, cv::ROTATE_90_COUNTERCLOCKWISE);
  cv::Mat_<int> expected;
  cv::rotate(signCodes({{image}}, 12, 1), expected, cv::ROTATE_90_COUNTERCLOCKWISE);
  for (int& code : expected) code = (code << 3 | code >> 9) & 0xfff;
  EXPECT_TRUE(sameCodeImages(signCodes({{turned}}, 12, 1), expected));
}

TEST(Circular, AnImageWithoutCentresHasNoCodes) {
  EXPECT_TRUE(signCodes({{tiedNoise({9, 4}, 9, 1, 1)}}, 8, 2).empty());
}

}  // namespace
}  // namespace lbpw
