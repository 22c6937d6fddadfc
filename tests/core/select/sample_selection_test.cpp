#include "core/select/sample_selection.hpp"

#include <gmock/gmock.h>

#include <Eigen/Dense>

#include "core/base/error.hpp"
#include "core/pattern/histogram.hpp"
#include "core/select/information_table.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/sample_information.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/plain_patterns.hpp"

namespace lbpw {
namespace {

PatternSpace wideSpaceFor(const TrainingSet& training) { return calibrated({Neighbourhood::parse("wide")}, training); }

TEST(SampleInformation, EqualsRefittingWithoutEachSample) {
  Random random(1);
  const int count = 12;
  Eigen::MatrixXd features = Eigen::MatrixXd::NullaryExpr(5, count, [&] { return random.normal(); });
  Eigen::MatrixXd targets = Eigen::MatrixXd::Zero(3, count);
  for (int sample = 0; sample < count; ++sample) {
    targets(sample / 4, sample) = 1;
    features(sample / 4, sample) += 3;
  }
  const double ridge = 0.3 * (features.colwise() - features.rowwise().mean()).squaredNorm() / 5;
  double left = 0;
  double atFirst = 0;
  for (int held = 0; held < count; ++held) {
    std::vector<int> kept(count - 1);
    for (int k = 0; k < count - 1; ++k) kept[k] = k < held ? k : k + 1;
    const Eigen::VectorXd centre = features(Eigen::all, kept).rowwise().mean();
    const Eigen::VectorXd prior = targets(Eigen::all, kept).rowwise().mean();
    const Eigen::MatrixXd x = features(Eigen::all, kept).colwise() - centre;
    const Eigen::MatrixXd y = targets(Eigen::all, kept).colwise() - prior;
    const Eigen::MatrixXd scatter = x * x.transpose() + ridge * Eigen::MatrixXd::Identity(5, 5);
    const Eigen::VectorXd output = y * x.transpose() * scatter.llt().solve(features.col(held) - centre) + prior;
    left += (output - targets.col(held)).squaredNorm();
    atFirst += (prior - targets.col(held)).squaredNorm();
  }
  EXPECT_NEAR(heldOutInformation(features.cast<float>(), {4, 4, 4}), std::log2(atFirst / left), 1e-4);
}

TEST(SampleInformation, IsNotRaisedByFeaturesOfNoise) {
  Random random(2);
  const SampleColumns noise = SampleColumns::NullaryExpr(40, 60, [&] { return float(random.normal()); });
  EXPECT_LT(heldOutInformation(noise, {20, 20, 20}), 0);
  EXPECT_LT(heldOutKernelInformation(noise, {20, 20, 20}), 0.05);
}

/// The classes differ steadily, but little, along y; and much, but erratically, along x.
TEST(SampleSelector, PrefersASteadyDifferenceToOneThatVariesWithinTheClasses) {
  Random random(3);
  std::vector<cv::Mat> images;
  for (int index = 0; index < 40; ++index) {
    cv::Mat_<std::uint8_t> image = testing::tiedNoise({60, 60}, 200, 1, index);
    const double alongX = index % 2 == 1 && index % 4 == 1 ? 0.9 : 0;
    for (int y = 1; y < image.rows; ++y) {
      for (int x = 1; x < image.cols; ++x) {
        if (random.uniform() < alongX) image(y, x) = image(y, x - 1);
        if (index % 2 == 1 && random.uniform() < 0.12) image(y, x) = image(y - 1, x);
      }
    }
    images.push_back(image);
  }
  const TrainingSet training = testing::trainingOn(images);
  const PatternSpace space{{1, 0}, {}, Coding::Magnitude, 1};
  EXPECT_EQ(learnStructures(training, space, Selector::Mcmi, 1, {}).front().front().dy, 0);
  EXPECT_EQ(learnStructures(training, space, Selector::SampleMi, 1, {}).front().front().dx, 0);
}

TEST(SampleSelector, GainsSumToTheInformationAndALaterStructureDiffers) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({50, 50}, 8, 1));
  PatternSpace space = wideSpaceFor(training);
  space.perPatch = 2;
  const std::vector<Selection> selections = selectBySamples(training, space, 0, 2, {});
  ASSERT_EQ(selections.size(), 2U);
  EXPECT_NE(structureOf(selections[0]), structureOf(selections[1]));
  EXPECT_NEAR(approximateInformation(selections[0]),
              sampleInformation(samplePool(training, space, 0, {}), structureOf(selections[0])), 1e-3);
  EXPECT_GT(approximateInformation(selections[0]), 0.5);
}

TEST(WidePool, ThresholdsArePassedAtHalfOrAFifthOfThePixels) {
  const TrainingSet training =
      testing::trainingOn({testing::tiedNoise({150, 150}, 256, 1, 1), testing::tiedNoise({150, 150}, 256, 1, 2)});
  const PatternSpace space = wideSpaceFor(training);
  for (const Neighbour& one : space.neighbourhood.candidates()) {
    if (one.scale > 1 || (one.kind != BitKind::Magnitude && !one.isRing())) continue;
    const CodeCounts counts = countCodes(training.media(0), space, {{one}}).front();
    EXPECT_NEAR(double(counts.counts[1]) / double(counts.total), one.strong ? 0.2 : 0.5, 0.05) << one.kindName();
  }
}

TEST(WidePool, ItsTableEqualsThePlainCountWhereEveryCentreIsDrawn) {
  std::vector<cv::Mat> images(4);
  for (int index = 0; index < 4; ++index) images[index] = testing::tiedNoise({40, 36}, 3 + index, 9, index);
  const TrainingSet training = testing::trainingOn(images);
  const PatternSpace space = wideSpaceFor(training);
  PairStatistics statistics(space, 2);
  for (int sample = 0; sample < 4; ++sample) statistics.add(sample % 2, countPairs(training.media(sample), space));
  const InformationTable exact = statistics.table(0);
  const InformationTable drawn = informationTables(training, space, {}).front();
  for (int i = 0; i < exact.size(); ++i)
    ASSERT_NEAR(drawn.pairRelevance(i, i * 7 % exact.size()), exact.pairRelevance(i, i * 7 % exact.size()), 1e-7) << i;
}

TEST(PixelPool, DrawsChosenPixelsAsItDrawsAll) {
  const TrainingSet training =
      testing::trainingOn({testing::tiedNoise({9, 8}, 5, 9, 1), testing::tiedNoise({9, 8}, 5, 9, 2)});
  std::vector<cv::Point> centres(20);
  for (int place = 0; place < 20; ++place) centres[place] = {2 + place % 5, 2 + place / 5};
  EXPECT_EQ(PixelPool::drawAt(training.media(1).still(), {}, centres).words,
            PixelPool(training, {}, {}).draw(1, 0).words);
}

TEST(SampleMass, IsRefusedBeforeItOverflows) {
  const auto most = std::uint64_t(0x1p63 / kSampleMass) - 1;
  EXPECT_NO_THROW(requireMassFits(most));
  EXPECT_THROW(requireMassFits(most + 1), Error);
}

}  // namespace
}  // namespace lbpw
