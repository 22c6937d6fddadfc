#include <gmock/gmock.h>

#include "core/analysis/accuracy_study.hpp"
#include "core/base/random.hpp"
#include "core/codecs/image_writer.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

/// Rows of random brightness, which rise to the right in one class and fall in the other.
void writeRamps(const testing::ScratchFolder& scratch, const std::string& folder, bool swapped, std::uint64_t seed) {
  Random random(seed);
  for (int sample = 0; sample < 40; ++sample) {
    cv::Mat image(20, 20, CV_8U);
    for (int y = 0; y < image.rows; ++y) {
      const int level = 50 + int(random.below(150));
      for (int x = 0; x < image.cols; ++x)
        image.at<std::uint8_t>(y, x) = std::uint8_t(level + (sample % 2 == 0 ? 2 * x : -2 * x));
    }
    const char* label = (sample % 2 == 0) != swapped ? "/rising/" : "/falling/";
    writeImage(scratch.file(folder + label + std::to_string(sample) + ".png"), image);
  }
}

StructureLab rampLab(const std::filesystem::path& folder) {
  return {Corpus::load({folder}), {Neighbourhood::parse("3x3")}, 1};
}

TEST(BitWorth, TheBitThatTellsTheClassIsWorthAllAndOneThatIsNoiseOrRepeatedNothing) {
  const testing::ScratchFolder scratch;
  writeRamps(scratch, "ramps", false, 1);
  const StructureLab lab = rampLab(scratch.path() / "ramps");
  const StructureWorth worth = worthOfBits(lab, {{0, 1}, {1, 0}}, 0, {});
  EXPECT_NEAR(worth.information, 1, 1e-6);
  EXPECT_EQ(worth.accuracy, 1);
  EXPECT_NEAR(worth.bits.at(0).information, 0, 1e-6);
  EXPECT_EQ(worth.bits.at(0).accuracy, 0);
  EXPECT_NEAR(worth.bits.at(1).information, 1 - lab.measure({{0, 1}}, 0).bits, 1e-6);
  EXPECT_GT(worth.bits.at(1).interval.low, 0.1);
  EXPECT_THAT(0.5, ::testing::AllOf(::testing::Gt(worth.bits.at(1).interval.low - 0.1),
                                    ::testing::Lt(worth.bits.at(1).interval.high + 0.1)));

  for (const BitWorth& twin : worthOfBits(lab, {{1, 0}, {-1, 0}}, 0, {}).bits) {
    EXPECT_NEAR(twin.information, 0, 1e-6);
    EXPECT_EQ(twin.accuracy, 0);
  }
  EXPECT_EQ(worthOfBits(lab, {{1, 0}}, 0, {}).bits.at(0).accuracy, 0.5);
}

TEST(BitWorth, TheTestSideOfASplitPlaysNoPart) {
  const testing::ScratchFolder scratch;
  writeRamps(scratch, "split/train", false, 1);
  writeRamps(scratch, "split/test", true, 2);
  const StructureWorth worth = worthOfBits(rampLab(scratch.path() / "split"), {{0, 1}, {1, 0}}, 0, {});
  EXPECT_EQ(worth.samples, 40);
  EXPECT_EQ(worth.accuracy, 1);
  EXPECT_NEAR(worth.information, 1, 1e-6);
}

TEST(InformationStudy, HoldsTheStructuresThatTheSelectorsLearn) {
  const testing::ScratchFolder scratch;
  writeRamps(scratch, "ramps", false, 1);
  const InformationStudy study = studyInformation(Corpus::load({scratch.path() / "ramps"}),
                                                  {.space = {Neighbourhood::parse("3x3")}, .bits = 1, .trials = 5});
  ASSERT_THAT(study.learned, ::testing::SizeIs(2));
  EXPECT_THAT(study.trials, ::testing::SizeIs(5));
  for (const StudyTrial& learned : study.learned) {
    EXPECT_EQ(learned.neighbours.at(0).dy, 0);
    EXPECT_NEAR(learned.trueInformation, 1, 1e-6);
  }
}

}  // namespace
}  // namespace lbpw
