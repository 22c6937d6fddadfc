#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "core/features/auto/bank.hpp"
#include "core/features/auto/candidates.hpp"
#include "core/features/auto/cells.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

cv::Mat blurredNoise(int side, cv::Size blur, std::uint64_t seed) {
  cv::Mat image;
  cv::blur(testing::tiedNoise({side, side}, 250, 1, seed), image, blur);
  return image;
}

/// Two classes in turn, blurred by these boxes.
TrainingSet blurredClasses(cv::Size first, cv::Size second, int side = 34) {
  std::vector<cv::Mat> images(24);
  for (int index = 0; index < 24; ++index) images[index] = blurredNoise(side, index % 2 == 0 ? first : second, index);
  return testing::trainingOn(images);
}

bool isUpright(const Descriptor& descriptor) { return descriptor.save().at("upright"); }

TEST(Auto, IgnoresOrientationUnlessTheClassesDependOnIt) {
  EXPECT_FALSE(isUpright(*testing::descriptorNamed("auto", blurredClasses({2, 1}, {5, 1}))));
  EXPECT_TRUE(isUpright(*testing::descriptorNamed("auto", blurredClasses({4, 1}, {1, 4}))));
}

TEST(Auto, TurnedFeaturesSurviveAQuarterTurnAndAMirrorButUprightOnesDoNot) {
  const cv::Mat image = blurredNoise(32, {4, 1}, 99);
  cv::Mat turned;
  cv::Mat mirrored;
  cv::rotate(image, turned, cv::ROTATE_90_CLOCKWISE);
  cv::flip(image, mirrored, 1);
  for (const Candidate& candidate : learnCandidates(blurredClasses({2, 1}, {5, 1}), {.layout = false}, {})) {
    if (!candidate.lighting.empty()) continue;
    SCOPED_TRACE(candidate.part->summary(Invariance::Rotation).name);
    const auto featuresOf = [&](const cv::Mat& pixels) {
      return describeParts({candidate.part}, Media(Picture{{pixels}}), {Invariance::Rotation, Invariance::None}, {})
          .front();
    };
    const float upright = (featuresOf(image)[1] - featuresOf(turned)[1]).norm();
    EXPECT_GT(upright, 0.1);
    EXPECT_LT((featuresOf(image)[0] - featuresOf(turned)[0]).norm(), 0.02 * upright);
    EXPECT_LT((featuresOf(image)[0] - featuresOf(mirrored)[0]).norm(), 0.02 * upright);
  }
}

TEST(Auto, WidePatternsTellCoarseTexturesApartHoweverTheyAreTurned) {
  const auto candidates = learnCandidates(blurredClasses({5, 5}, {9, 9}, 64), {.cells = false, .layout = false}, {});
  const auto wide = std::ranges::find_if(
      candidates, [](const Candidate& one) { return one.part->summary(Invariance::None).neighbourhood.wide; });
  ASSERT_NE(wide, candidates.end());
  const PartPtr part = restoreHistogramPart(wide->part->save());
  const auto featuresOf = [&](const cv::Mat& pixels) {
    return describeParts({part}, Media(Picture{{pixels}}), {Invariance::Rotation}, {}).front().front();
  };
  const cv::Mat image = blurredNoise(128, {5, 5}, 99);
  const float alike = (featuresOf(image) - featuresOf(blurredNoise(128, {5, 5}, 98))).norm();
  EXPECT_GT((featuresOf(image) - featuresOf(blurredNoise(128, {9, 9}, 98))).norm(), 2 * alike);
  // Smoothing rounds after each direction, so a few pixels differ.
  EXPECT_LT((featuresOf(image) - featuresOf(image.t())).norm(), alike / 2);
  EXPECT_TRUE(featuresOf(blurredNoise(12, {5, 5}, 99)).isZero());
}

TEST(Moments, ProductsEqualThePlainOnesOnEveryTarget) {
  testing::onEveryTarget([] {
    for (const auto& [rows, columns] : {std::pair(1, 1), {3, 16}, {5, 17}, {30, 7}, {9, 33}, {130, 81}}) {
      const Matrix left = Matrix::Random(rows, 19), right = Matrix::Random(19, columns);
      Matrix product = Matrix::Zero(rows, columns + 2);
      multiplyInto(product.middleCols(1, columns), left, right);
      const Matrix plain = left.lazyProduct(right);
      EXPECT_TRUE(product.middleCols(1, columns).isApprox(plain, 1e-5F));
      EXPECT_TRUE(product.col(0).isZero(0) && product.col(columns + 1).isZero(0));

      PreciseMatrix sums = PreciseMatrix::Ones(columns, columns), expected = sums;
      addMoments(sums, plain);
      expected.triangularView<Eigen::Lower>() += plain.transpose().lazyProduct(plain).cast<double>().eval();
      EXPECT_TRUE(sums.isApprox(expected, 1e-5));
    }
  });
}

TEST(Moments, TheFourthRootIsThatOfTheEigenvaluesAtAnyRankOnEveryTarget) {
  for (const auto& [cells, size, scale] : {std::tuple(200, 81, 0.01F),
                                           {200, 81, 1.0F},
                                           {20, 81, 0.01F},
                                           {1, 81, 0.1F},
                                           {1, 81, 30.0F},
                                           {1, 81, 0.0F},
                                           {9, 1, 1.0F},
                                           {9, 2, 1.0F},
                                           {40, 32, 1.0F}}) {
    const Matrix rows = scale * Matrix::Random(cells, size);
    const Matrix moments = rows.transpose().lazyProduct(rows) / float(cells);
    const Matrix plain = symmetricPower(moments, 0.25F);
    SCOPED_TRACE(fmt::format("{} cells of {} at {}", cells, size, scale));
    testing::onEveryTarget([&] { EXPECT_LT((fourthRoot(moments) - plain).cwiseAbs().maxCoeff(), 5e-4); });
  }
}

TEST(Cells, TheirRootedHistogramsAndComponentsEqualThePlainOnesOnEveryTarget) {
  // From one bin in use to all of them.
  for (const auto& [quarter, levels] :
       {std::pair(1, 256), {3, 1}, {8, 256}, {kLongestQuarter, 1}, {kLongestQuarter, 256}}) {
    cv::Mat codes(2 * quarter, 4 * quarter, CV_8UC1);
    cv::RNG(quarter).fill(codes, cv::RNG::UNIFORM, 256 - levels, 256);
    const CellGrid grid(codes.size() + cv::Size(2, 2), quarter);
    Matrix plain = Matrix::Zero(grid.columns, kRingBins);
    for (int cell = 0; cell < grid.columns; ++cell) {
      for (const std::uint8_t code : cv::Mat1b(codes.colRange(cell * quarter, (cell + 2) * quarter)))
        ++plain(cell, code);
    }
    plain = (plain / float(4 * grid.quarter * grid.quarter)).cwiseSqrt();
    testing::onEveryTarget([&] {
      CellRows rows(grid, kRingBins);
      for (const int row : {0, grid.quarter}) rows.advance(codes.ptr(row), codes.step);
      EXPECT_TRUE(rows.roots().isApprox(plain, 1e-6F));
      for (const int width : {kFieldComponents, kFieldComponents + 1}) {
        const Matrix axes = Matrix::Random(kRingBins, width);
        Matrix components = Matrix::Zero(grid.columns, width + 2);
        rows.projectInto(components.middleCols(1, width), RingField{.axes = axes}.laidOutAxes());
        EXPECT_LT((components.middleCols(1, width) - plain.lazyProduct(axes)).cwiseAbs().maxCoeff(), 1e-5) << width;
        EXPECT_TRUE(components.col(0).isZero(0) && components.col(width + 1).isZero(0));
      }
    });
  }
}

TEST(Auto, HandsOverTheFeaturesThatItWouldComputeAndKeepsThemWhenRestored) {
  const ResolvedMethod method = resolve({"auto"}, {}, MediaKind::Image);
  const TrainingSet training = blurredClasses({4, 1}, {1, 4});
  const Fitted fitted = method.method->fit(method.arguments, training, {});
  const FeatureVector described = fitted.descriptor->describe(training.media(3), {});
  EXPECT_THAT(fitted.trainingFeatures.at(3).values,
              ::testing::Pointwise(::testing::FloatNear(1e-5F), described.values));
  EXPECT_EQ(method.method->restore(method.arguments, fitted.descriptor->save())->describe(training.media(3), {}),
            described);
}

TEST(Auto, DescribesAStreamedClipAsTheSameClipInMemory) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({16, 16, 9}, 3, 1));
  const Picture clip = training.media(0).still();
  const Media streamed(clip.shape(), [&](int overlap, const Media::RunVisitor& visit) {
    visit({{clip.frames.begin(), clip.frames.begin() + 4}}, 0);
    visit({{clip.frames.begin() + 4 - overlap, clip.frames.end()}}, 4 - overlap);
  });
  for (const Candidate& candidate : learnCandidates(training, {}, {})) {
    EXPECT_EQ(describeParts({candidate.part}, streamed, {Invariance::None}, {}),
              describeParts({candidate.part}, Media(clip), {Invariance::None}, {}));
  }
}

TEST(Auto, RefusesSamplesThatAreAllAlike) {
  const TrainingSet flat = testing::trainingOn(std::vector(4, cv::Mat(16, 16, CV_8UC1, cv::Scalar(7))));
  EXPECT_THAT([&] { testing::descriptorNamed("auto", flat); }, testing::refusesWith("look the same"));
}

TEST(Cells, HistogramsEqualThePlainReferenceOnEveryTarget) {
  const Picture picture{{testing::tiedNoise({23, 17}, 4, 3, 1)}};
  const CellBasis basis{{{Coding::Ternary, 1, 0, 3}}};
  const CellGrid grid({23, 17}, 3);
  const std::vector<std::uint32_t> codes = testing::plainCodes(picture, basis.fields[0].space(false), squareRing(), 1);
  testing::onEveryTarget([&] {
    int rows = 0;
    forEachCellRow(basis, picture, 0, grid, [&](int row, std::size_t, const CellRows& cells) {
      Matrix shares = Matrix::Zero(6, kRingBins);
      for (int column = 0; column < 6; ++column) {
        for (int at = 0; at < 36; ++at)
          shares(column, codes[(3 * row + at / 6) * 21 + 3 * column + at % 6]) += 1.0F / 36;
      }
      EXPECT_TRUE(cells.roots().isApprox(shares.cwiseSqrt(), 1e-5F));
      ++rows;
    });
    EXPECT_EQ(rows, 4);
  });
}

}  // namespace
}  // namespace lbpw
