#include "core/image/solid_objects.hpp"

#include <numbers>

#include "core/base/lists.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

/// Labels of 1 where `holds` a voxel's place in the spacing's unit.
Picture solidWhere(const Geometry& geometry, const std::function<bool(cv::Vec3d)>& holds) {
  return {mapped(indicesBelow(geometry.sections), [&](int z) {
    cv::Mat1b labels(geometry.height, geometry.width);
    for (int y = 0; y < labels.rows; ++y) {
      for (int x = 0; x < labels.cols; ++x)
        labels(y, x) = holds(cv::Vec3d(x, y, z).mul(geometry.spacing.sides())) ? 1 : 0;
    }
    return cv::Mat(labels);
  })};
}

std::vector<MeasuredObject> solidsIn(const Geometry& geometry, const Picture& labels,
                                     const ObjectSettings& settings = {}) {
  const auto pictureAt = [&](int z) { return Picture{.frames = {labels.frames[z] * 7}, .mask = labels.mask}; };
  return measureSolids(
      geometry, [&](int z) { return labels.frames[z]; }, 1, pictureAt, settings);
}

TEST(Solids, ABallAndAnEllipsoidHaveTheirTrueMeasuresWhateverTheVoxelsShape) {
  using std::numbers::pi;
  for (const Geometry& geometry :
       {Geometry{40, 30, 30, 1, {1, 1, 1, "um"}}, Geometry{80, 60, 15, 1, {0.5, 0.5, 2, "um"}}}) {
    const cv::Vec3d middle(19.3, 14.6, 14.4);
    const std::vector balls =
        solidsIn(geometry, solidWhere(geometry, [&](const auto& at) { return cv::norm(at - middle) < 12; }));
    ASSERT_EQ(balls.size(), 1U);
    EXPECT_NEAR(balls[0].volume / (4 * pi * 12 * 12 * 12 / 3), 1, 0.01);
    EXPECT_NEAR(balls[0].surfaceArea / (4 * pi * 12 * 12), 1, 0.02);
    EXPECT_NEAR(balls[0].equivalentDiameter, 24, 0.1);
    EXPECT_NEAR(balls[0].centreSection * geometry.spacing.z, middle[2], 0.1);
    EXPECT_EQ(balls[0].meanLevel, 7);
    EXPECT_FALSE(balls[0].touchesBorder);

    const auto inEllipsoid = [&](const cv::Vec3d& at) {
      const cv::Vec3d own = at - middle;
      return std::hypot((0.8 * own[0] + 0.6 * own[2]) / 16, own[1] / 6, (0.6 * own[0] - 0.8 * own[2]) / 9) < 1;
    };
    const MeasuredObject tilted = solidsIn(geometry, solidWhere(geometry, inEllipsoid)).at(0);
    EXPECT_NEAR(tilted.majorAxis, 32, 0.4);
    EXPECT_NEAR(tilted.middleAxis, 18, 0.4);
    EXPECT_NEAR(tilted.minorAxis, 12, 0.4);
  }
}

/// The voxels of each solid in the order of reading, by filling them one by one.
std::vector<std::int64_t> plainSolidSizes(std::vector<cv::Mat> sections) {
  for (cv::Mat& section : sections) section = section.clone();
  const cv::Rect plane({}, sections[0].size());
  const auto take = [&](cv::Point3i at) {
    return at.z >= 0 && at.z < std::ssize(sections) && plane.contains({at.x, at.y}) &&
           std::exchange(sections[at.z].at<uchar>(at.y, at.x), 0) != 0;
  };
  std::vector<std::int64_t> sizes;
  for (int index = 0; index < plane.area() * std::ssize(sections); ++index) {
    std::vector<cv::Point3i> voxels{{index % plane.width, index / plane.width % plane.height, index / plane.area()}};
    if (!take(voxels[0])) continue;
    for (std::size_t next = 0; next < voxels.size(); ++next) {
      for (int way = 0; way < 27; ++way) {
        const cv::Point3i beside = voxels[next] + cv::Point3i(way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
        if (take(beside)) voxels.push_back(beside);
      }
    }
    sizes.push_back(std::ssize(voxels));
  }
  return sizes;
}

TEST(Solids, JoinAtFacesEdgesAndCornersAsAFloodFillFinds) {
  const Geometry geometry{23, 17, 12};
  cv::RNG random(1);
  const Picture noise = solidWhere(geometry, [&](const auto&) { return random.uniform(0, 100) < 9; });
  const std::vector<std::int64_t> sizes = plainSolidSizes(noise.frames);
  ASSERT_GT(sizes.size(), 30U);
  EXPECT_EQ(mapped(solidsIn(geometry, noise), &MeasuredObject::pixels), sizes);
}

TEST(Solids, AreFilledSplitAndDroppedInThreeDimensions) {
  const Geometry geometry{24, 24, 24, 1, {1, 1, 2, "um"}};
  const auto isIn = [](const cv::Vec3d& at, double depth, double radius) {
    return cv::norm(at - cv::Vec3d(11.5, 11.5, depth)) < radius;
  };
  const auto inPair = [&](const cv::Vec3d& at) { return isIn(at, 14, 10) || isIn(at, 32, 10); };
  const Picture pair = solidWhere(geometry, inPair);
  const Picture hollow =
      solidWhere(geometry, [&](const auto& at) { return inPair(at) && (!isIn(at, 14, 6) || isIn(at, 14, 2)); });
  const MeasuredObject whole = solidsIn(geometry, pair).at(0);
  EXPECT_EQ(solidsIn(geometry, hollow).size(), 2U);
  EXPECT_EQ(solidsIn(geometry, hollow, {parseArea("100um3")}).size(), 1U);
  const std::vector filled = solidsIn(geometry, hollow, {.fillHoles = true});
  ASSERT_EQ(filled.size(), 1U);
  EXPECT_EQ(filled[0].pixels, whole.pixels);
  const std::vector halves = solidsIn(geometry, hollow, {.fillHoles = true, .split = true});
  ASSERT_EQ(halves.size(), 2U);
  EXPECT_NEAR(halves[0].volume / whole.volume, 0.5, 0.03);

  // A pipe is a ring in every section, and has no hole.
  const Picture pipe = solidWhere(geometry, [&](const auto& at) { return isIn(at, at[2], 9) && !isIn(at, at[2], 4); });
  EXPECT_EQ(solidsIn(geometry, pipe, {.fillHoles = true}).at(0).pixels, solidsIn(geometry, pipe).at(0).pixels);
  EXPECT_TRUE(solidsIn(geometry, pipe).at(0).touchesBorder);
  Picture masked = pair;
  masked.mask = cv::Mat(24, 24, CV_8U, cv::Scalar(255));
  masked.mask.rowRange(0, 4) = 0;
  EXPECT_TRUE(solidsIn(geometry, masked).at(0).touchesBorder);

  EXPECT_THAT([&] { solidsIn(geometry, pair, {parseArea("5um2")}); }, refusesWith("is an area"));
  EXPECT_THAT([&] { solidsIn({24, 24, 24}, pair, {parseArea("5 µm³")}); }, refusesWith("needs the spacing"));
  EXPECT_THAT([] { requireMeasurable({512, 512, 513}, {.split = true}); }, refusesWith("up to 512×512×512"));
}

}  // namespace
}  // namespace lbpw::testing
