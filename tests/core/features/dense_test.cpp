#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/features/dense/edge_smoothing.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/learners/boosted_trees.hpp"
#include "core/learners/gaussians.hpp"
#include "core/learners/networks.hpp"
#include "core/pattern/dense_pooling.hpp"
#include "core/tasks/tally.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

CodePlane randomCodes(cv::Size size, int bins) {
  cv::Mat codes(size, CV_8U);
  cv::RNG(bins).fill(codes, cv::RNG::UNIFORM, 0, bins);
  return {codes, bins};
}

TEST(DensePooling, AWindowsSharesEqualAPlainCountUpToTheWidest) {
  const cv::Size size(420, 400);
  const std::vector planes{randomCodes(size, 5), randomCodes(size, 1), randomCodes(size, 2)};
  const std::vector<cv::Point> cells{{0, 0}, {50, 3}, {104, 99}, {70, 80}};
  const std::vector windows{1, 5, 63};
  const std::vector<cv::Mat> found = CellHistograms(planes).around(cells, windows);
  for (std::size_t window = 0; window < windows.size(); ++window) {
    for (int row = 0; row < int(cells.size()); ++row) {
      const int side = windows[window];
      const cv::Rect box =
          cv::Rect((cells[row] - cv::Point(side / 2, side / 2)) * 4, cv::Size(side, side) * 4) & cv::Rect({}, size);
      int column = 0;
      for (const auto& [codes, bins] : planes) {
        for (int bin = 0; bin < bins; ++bin) {
          EXPECT_NEAR(found[window].at<float>(row, column++), cv::countNonZero(codes(box) == bin) / double(box.area()),
                      1e-6);
        }
      }
    }
  }
}

TEST(DensePooling, AProjectionIsTheWeightedSumOfACellsShares) {
  const std::vector planes{randomCodes({28, 12}, 3)};
  const CellHistograms cells(planes);
  const FeatureMaps shares = cells.shares();
  EXPECT_FLOAT_EQ(shares[2].at<float>(1, 6), cv::countNonZero(planes[0].codes({24, 4, 4, 4}) == 2) / 16.0F);
  const cv::Mat weights = (cv::Mat_<float>(2, 3) << 1, 0, 0, 2, -3, 5);
  EXPECT_LT(cv::norm(cells.project(weights)[1], cv::Mat(2 * shares[0] - 3 * shares[1] + 5 * shares[2]), cv::NORM_INF),
            1e-5);
  EXPECT_LT(cv::norm(cells.project(cv::repeat(weights, 5, 1))[9], cells.project(weights)[1], cv::NORM_INF), 1e-5);
}

TEST(FilterBanks, HaveTheStatedNumberOfPlanes) {
  Picture picture{{streaks({32, 48}, {1, 1}, 1)}};
  for (const int bands : {0, 5}) {
    if (bands > 0) cv::merge(std::vector(bands, picture.frames[0]), picture.bands);
    EXPECT_EQ(std::ssize(shapeFilters(picture)), shapeFilterCount(bands));
    EXPECT_EQ(std::ssize(energyFilters(picture).back()), energyFiltersPerScale(bands));
  }
}

/// Points of the unit square, with the class that `labelAt` gives each.
Examples squareExamples(int count, int seed, const std::function<int(float, float)>& labelAt) {
  Examples examples{cv::Mat(count, 2, CV_32F), std::vector<int>(count)};
  cv::RNG(seed).fill(examples.rows, cv::RNG::UNIFORM, 0, 1);
  for (int row = 0; row < count; ++row)
    examples.labels[row] = labelAt(examples.rows.at<float>(row, 0), examples.rows.at<float>(row, 1));
  return examples;
}

TEST(BoostedTrees, LearnAChequerboardOfTwoOrThreeClassesAndAnswerTheSameWhenRestored) {
  for (const int classes : {2, 3}) {
    const auto chequer = [&](float x, float y) { return (int(3 * x) + int(y > 0.3)) % classes; };
    const BoostedTrees trees = BoostedTrees::fit(squareExamples(2000, 1, chequer), classes, {.featureShare = 1}, {});
    const Examples tests = squareExamples(203, 2, chequer);
    const FeatureMaps planes{tests.rows.col(0).clone(), tests.rows.col(1).clone()};
    const FeatureMaps found = trees.probabilities(planes);
    int right = 0;
    for (int row = 0; row < tests.rows.rows; ++row) right += int(found[tests.labels[row]].at<float>(row) > 0.5);
    EXPECT_GE(right, 190);
    EXPECT_EQ(cv::norm(BoostedTrees::restore(trees.save(), 2, classes).probabilities(planes)[1], found[1]), 0);
    EXPECT_THAT([&] { BoostedTrees::restore(trees.save(), 1, classes); }, refusesWith("do not fit"));
  }
}

TEST(Gaussians, TheDiscriminantPutsItsBoundaryBetweenTheMeansAndIgnoresAClassWithoutExamples) {
  const cv::Mat weights =
      fitDiscriminant(squareExamples(4000, 1, [](float x, float) { return x > 0.5 ? 2 : 0; }), 3, 0.01);
  const auto lead = [&](float x) { return (weights.row(2) - weights.row(0)).dot(cv::Mat(cv::Matx13f(x, 0.5F, 1))); };
  EXPECT_LT(lead(0.48F), 0);
  EXPECT_GT(lead(0.52F), 0);
  EXPECT_LT(weights.at<float>(1, 2), -1e6);
}

TEST(Gaussians, TheMahalanobisDistanceEqualsOpenCvs) {
  cv::Mat rows = squareExamples(700, 1, [](float, float) { return 0; }).rows;
  rows.col(1) += rows.col(0) * 0.5;
  cv::Mat covariance;
  cv::Mat mean;
  cv::calcCovarMatrix(rows, covariance, mean, cv::COVAR_NORMAL | cv::COVAR_ROWS | cv::COVAR_SCALE, CV_32F);
  const cv::Mat found = mahalanobis({rows.col(0).clone(), rows.col(1).clone()}, fitWhitening(rows));
  for (const int row : {0, 511, 512, 699}) {
    EXPECT_NEAR(found.at<float>(row), cv::Mahalanobis(rows.row(row), mean, covariance.inv()), 0.01);
  }
}

TEST(Tally, GivesAccuracyAndIouOverTheClassesThatOccur) {
  const Tally tally = tallyOfPixels(cv::Mat_<uchar>({0, 0, 0, 1, 1, kUnlabelled}), cv::Mat_<uchar>({0, 0, 1, 1, 2, 0}));
  EXPECT_DOUBLE_EQ(accuracyOf(tally).value_or(0), 0.6);
  EXPECT_EQ(iousOf(tally, 3)[2], std::nullopt);
  EXPECT_DOUBLE_EQ(meanIouOf(tally).value_or(0), (2.0 / 3 + 1.0 / 3) / 2);
}

TEST(Networks, LearnAChequerboardAndNeverAnswerAClassWithoutExamples) {
  const auto chequer = [](float x, float y) { return (x > 0.5) == (y > 0.5) ? 2 : 0; };
  const Examples examples = squareExamples(2000, 1, chequer);
  const std::array members{NetworkSettings{.decay = 0, .noise = 0, .spreads = {1, 1}}};
  const Networks networks = Networks::fit(examples, examples.rows, 3, members, {});
  const Examples tests = squareExamples(500, 2, chequer);
  const FeatureMaps planes{tests.rows.col(0).clone(), tests.rows.col(1).clone()};
  const FeatureMaps found = networks.probabilities(planes);
  EXPECT_GT(agreement(found[2] > 0.5, cv::Mat(tests.labels) == 2), 0.95);
  EXPECT_LT(cv::norm(found[1], cv::NORM_INF), 1e-9);
  EXPECT_EQ(cv::norm(Networks::restore(networks.save(), 2, 3).probabilities(planes)[2], found[2]), 0);
  EXPECT_THAT([&] { Networks::restore(networks.save(), 3, 3); }, refusesWith("do not fit"));

  const cv::Mat wild = cv::Mat_<float>({std::nanf(""), std::numeric_limits<float>::infinity(), -1e30F});
  EXPECT_TRUE(cv::checkRange(networks.probabilities({wild, wild})[0], true, nullptr, 0, 1.001));
}

TEST(EdgeSmoothing, EqualsAPlainSumOverLinkedCells) {
  cv::Mat_<float> guide(7, 21);
  cv::Mat_<float> plain(guide.size());
  cv::RNG(1).fill(guide, cv::RNG::UNIFORM, 0, 1);
  cv::RNG(2).fill(plain, cv::RNG::UNIFORM, 0, 1);
  guide.colRange(12, 21) += 5;
  const cv::Mat found = smoothedWithinEdges({plain}, edgeStrengths({guide}), 1, 4).front();
  const cv::Rect grid({}, guide.size());
  for (const int distance : {8, 4, 2, 1}) {
    for (const cv::Point axis : {cv::Point(1, 0), cv::Point(0, 1)}) {
      const cv::Mat_<float> before = plain.clone();
      for (auto cell = plain.begin(); cell != plain.end(); ++cell) {
        double total = 1;
        for (const cv::Point step : {axis, -axis}) {
          const cv::Point other = cell.pos() + step * distance;
          if (!grid.contains(other)) continue;
          double link = 1;
          for (cv::Point at = cell.pos(); at != other; at += step)
            link *= std::exp(-std::pow(guide(at + step) - guide(at), 4));
          *cell += float(link) * before(other);
          total += link;
        }
        *cell /= float(total);
      }
    }
  }
  EXPECT_LT(cv::norm(found, plain, cv::NORM_INF), 1e-4);
}

}  // namespace
}  // namespace lbpw::testing
