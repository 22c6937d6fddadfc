#include <gmock/gmock.h>

#include "core/features/grid_descriptor.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

Arguments argumentsOf(const std::string& spec, const ParameterValues& shared = {}, MediaKind kind = MediaKind::Image) {
  return resolve(MethodSpec::parse(spec), shared, kind).arguments;
}

TEST(Method, TakesAValueFromItsSpecThenFromTheSharedOnesThenFromItsDeclaration) {
  const ParameterValues shared{{"bits", "10"}, {"layout", "2x2"}, {"hidden", "9"}};
  const Arguments arguments = argumentsOf("MCMI:Bits=12:shared=TRUE", shared);
  EXPECT_EQ(arguments.integer("bits"), 12);
  EXPECT_EQ(patternSpaceOf(arguments), (PatternSpace{{2, 0}, {false, 2, 2}, Coding::Binary, 5, true}));
  EXPECT_EQ(argumentsOf("mcmi", {}, MediaKind::Clip).text("neighbourhood"), "3x3x3");
}

TEST(Method, RefusesWhatCannotWorkAndSaysWhy) {
  const std::map<std::string, std::string> refusals{
      {"mcml", "Choose from: mcmi"},
      {"mcmi:12", "name=value"},
      {"mcmi:bit=3", "no parameter \"bit\""},
      {"mcmi:bits=2.5", "whole number"},
      {"mcmi:bits=nan", "whole number"},
      {"mcmi:bits=3:bits=4", "twice"},
      {"mcmi:bits=17:coding=ternary", "1 to 16 bits"},
      {"mcmi:bits=9:neighbourhood=3x3", "1 to 8 bits"},
      {"mcmi:neighbourhood=3x3x3", "needs clips"},
      {"mcmi:layout=2t", "needs clips"},
      {"mcmi:bits=24:layout=16x16", "too many bins"},
      {"custom:neighbours=3_0", "not a neighbour in 5x5"},
      {"custom:neighbours=1_0/1_0", "twice"},
      {"custom:neighbours=1_0+0_1", "one structure"},
  };
  for (const auto& refusal : refusals)
    EXPECT_THAT([&] { argumentsOf(refusal.first); }, testing::refusesWith(refusal.second));
}

TEST(Method, CustomKeepsEditedStructuresThroughItsSpelling) {
  const StructureSet set{{{3, 0}, {.columns = 2}, Coding::Ternary, 2.5}, {{{3, -1}, {0, 1}}, {{-2, 2}}}};
  const LearnedSummary learned = testing::descriptorNamed(customMethod(set).text())->learned();
  EXPECT_EQ(learned.grid.value().space, set.space);
  EXPECT_EQ(learned.grid.value().structures, set.structures);
}

TEST(Centrist, CodesAWorkedPixelAndAddsItsStatistics) {
  const cv::Mat image = (cv::Mat_<std::uint8_t>(3, 3) << 9, 1, 5, 4, 5, 6, 0, 7, 2);
  // Clockwise from the top left, 9, 5, 6 and 7 are no darker than the centre: bits 0, 2, 3 and 5.
  std::vector<float> expected = testing::onesAt(258, {0b101101});
  expected[256] = 5;
  EXPECT_EQ(testing::featuresNamed("centrist:layout=whole", image), expected);
  EXPECT_EQ(dimensionOf(testing::descriptorNamed("centrist")->blocks()), 31 * 258);
}

TEST(CustomMethod, DescribesAsTheWideStructuresThatItSpells) {
  const cv::Mat image = testing::tiedNoise({50, 50}, 99, 2, 3);
  for (const char* spec : {"random:neighbourhood=wide:bits=10:structures=2", "random:neighbourhood=wide:layout=1x2"}) {
    const DescriptorPtr learned = testing::descriptorNamed(spec);
    const std::string custom = customMethod(learned->learned().grid.value()).text();
    EXPECT_EQ(testing::featuresNamed(custom, image), testing::denseFeatures(*learned, Media(Picture{{image}})))
        << custom;
  }
}

}  // namespace
}  // namespace lbpw
