#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "tests/support/method_runs.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw {
namespace {

using testing::atDepth;
using testing::denseFeatures;
using testing::descriptorNamed;
using testing::featuresNamed;
using testing::tiedNoise;

const std::vector<std::string> kInvariantBaselines{"lbp-riu2:p=8+16+24:r=1+2+3",
                                                   "lbp:p=16:r=2:mapping=ri",
                                                   "ltp:r=1:mapping=riu2",
                                                   "lbp-hf:r=1+5",
                                                   "dlbp:p=16+24:r=2+3",
                                                   "olbp",
                                                   "clbp:p=8+16+24:r=1+2+3",
                                                   "rbm-lbp:most-probable=yes",
                                                   "rbm-lbp:most-probable=yes:encoding=ri",
                                                   "rbm-lbp:most-probable=yes:encoding=origin:hidden=12",
                                                   "rbm-lbp:most-probable=yes:p=12:n=10:hidden=14"};
const std::vector<std::string> kImageBaselines{
    "lbp:p=16:r=2", "ltp:r=1:mapping=u2", "lbp-riu2",     "lbp-hf", "dlbp", "olbp",
    "clbp",         "rbm-lbp:s=3",        "lqp:words=20", "wld"};

TEST(Baselines, DimensionsAreThePapers) {
  const std::map<std::string, std::size_t> dimensions{{"lbp", 256},     {"ltp", 512},
                                                      {"lbp-riu2", 10}, {"lbp-riu2:p=8+16+24:r=1+2+3", 54},
                                                      {"lbp-hf", 38},   {"olbp", 21},
                                                      {"clbp", 200},    {"clbp:p=16:r=2", 648},
                                                      {"rbm-lbp", 256}, {"rbm-lbp:encoding=origin:hidden=12", 4096},
                                                      {"lqp", 300},     {"wld", 960}};
  for (const auto& [spec, dimension] : dimensions) {
    EXPECT_EQ(featuresNamed(spec, tiedNoise({15, 15}, 9, 9, 1)).size(), dimension) << spec;
  }
}

TEST(Baselines, AQuarterTurnLeavesEveryInvariantHistogramExactlyAsItWas) {
  const cv::Mat image = tiedNoise({47, 39}, 4, 5, 3);
  for (const std::string& spec : kInvariantBaselines) {
    const DescriptorPtr descriptor = descriptorNamed(spec);
    const FeatureVector upright = descriptor->describe(Media(Picture{{image}}), {});
    EXPECT_GT(std::ranges::count_if(upright.values, [](float value) { return value > 0; }), 1) << spec;
    for (const auto turn : {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE}) {
      cv::Mat turned;
      cv::rotate(image, turned, turn);
      EXPECT_EQ(descriptor->describe(Media(Picture{{turned}}), {}), upright) << spec;
    }
  }
}

TEST(Baselines, AFlatImageHasTheSameOneCodeAtEveryGreyLevel) {
  for (const char* spec :
       {"lbp:r=1", "lbp-riu2:p=24:r=3", "lbp-hf", "olbp", "clbp", "rbm-lbp:most-probable=yes", "wld"}) {
    const DescriptorPtr descriptor = descriptorNamed(spec);
    const std::vector<float> black = denseFeatures(*descriptor, Media(Picture{{cv::Mat::zeros(13, 14, CV_8U)}}));
    EXPECT_EQ(std::ranges::count(black, 1.0F), 1) << spec;
    for (int level = 1; level < 256; ++level) {
      ASSERT_EQ(denseFeatures(*descriptor, Media(Picture{{cv::Mat(13, 14, CV_8U, level)}})), black)
          << spec << " " << level;
    }
  }
}

TEST(Baselines, FeaturesSurviveSavingAndDoNotDependOnDepth) {
  const cv::Mat image = tiedNoise({41, 45}, 6, 5, 4);
  for (const std::string& spec : kImageBaselines) {
    const DescriptorPtr descriptor = descriptorNamed(spec);
    const FeatureVector expected = descriptor->describe(Media(Picture{{image}}), {});
    const ResolvedMethod resolved = resolve(MethodSpec::parse(spec), {}, MediaKind::Image);
    const auto saved = nlohmann::json::from_cbor(nlohmann::json::to_cbor(descriptor->save()));
    const DescriptorPtr restored = resolved.method->restore(resolved.arguments, saved);
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
      EXPECT_EQ(restored->describe(Media(atDepth({image}, depth)), {}), expected) << spec << " " << depth;
    }
  }
}

TEST(Baselines, EachPatchsHistogramSumsToOneInTheSmallestImageAllowed) {
  for (const std::string& name : kImageBaselines) {
    // Their features are functions of a histogram.
    if (name == "lbp-hf" || name == "dlbp") continue;
    const std::string spec = name + ":layout=pyramid:statistics=yes";
    const Shape least = resolve(MethodSpec::parse(spec), {}, MediaKind::Image).needs.leastShape;
    const DescriptorPtr descriptor = descriptorNamed(spec);
    const std::vector<float> features =
        denseFeatures(*descriptor, Media(Picture{{tiedNoise({least.width, least.height}, 256, 1, 1)}}));
    auto first = features.begin();
    for (const FeatureBlock& block : descriptor->blocks()) {
      if (block.kind == FeatureBlock::Kind::Histogram) {
        ASSERT_NEAR(std::accumulate(first, first + block.size, 0.0), 1, 1e-5) << spec;
      }
      first += block.size;
    }
    EXPECT_EQ(first, features.end());
  }
}

TEST(Baselines, SeveralRadiiAreTheSingleOnesInTurn) {
  const cv::Mat image = tiedNoise({30, 20}, 256, 1, 5);
  std::vector<float> expected = featuresNamed("lbp-riu2", image);
  std::ranges::copy(featuresNamed("lbp-riu2:p=16:r=2.5", image), std::back_inserter(expected));
  EXPECT_EQ(featuresNamed("lbp-riu2:p=8+16:r=1+2.5", image), expected);
}

TEST(Baselines, AMaskedPictureIsDescribedAsItsCrop) {
  const cv::Mat image = tiedNoise({40, 20}, 256, 1, 6);
  cv::Mat mask = cv::Mat::zeros(image.size(), CV_8UC1);
  mask.colRange(0, 30) = 255;
  std::vector<std::string> specs = kImageBaselines;
  specs.insert(specs.end(), {"glcm", "gabor"});
  for (const std::string& spec : specs) {
    EXPECT_EQ(denseFeatures(*descriptorNamed(spec), Media(Picture{{image}}).masked(mask)),
              featuresNamed(spec, image.colRange(0, 30)))
        << spec;
  }
}

TEST(Baselines, AStreamedClipEqualsOneInMemory) {
  std::vector<cv::Mat> frames(13);
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t] = tiedNoise({19, 17}, 5, 3, t);
  const Media streamed({19, 17, 13}, [&](int overlap, const Media::RunVisitor& visit) {
    for (int first = 0; first + overlap < 13; first += 2) {
      visit({{frames.begin() + first, frames.begin() + std::min(first + overlap + 2, 13)}}, first);
    }
  });
  for (const char* spec :
       {"lbp-top", "lbp-top:rt=2:r=1.5:mapping=u2:layout=2x2x2t", "vlbp:layout=3t", "vlbp:p=3:rt=3"}) {
    const DescriptorPtr descriptor = descriptorNamed(spec);
    EXPECT_EQ(descriptor->describe(streamed, {}), descriptor->describe(Media(Picture{frames}), {})) << spec;
  }
}

TEST(Baselines, HistogramsAreSparseAboveTwelveBits) {
  const Media media(Picture{{tiedNoise({20, 20}, 256, 1, 1)}});
  EXPECT_EQ(descriptorNamed("lbp:p=12:r=2")->describe(media, {}).values.size(), 4096);
  EXPECT_LE(descriptorNamed("lbp:p=24:r=2")->describe(media, {}).values.size(), 16 * 16);
}

TEST(Baselines, ParametersThatCannotWorkAreRefusedWithTheReason) {
  const std::map<std::string, std::string> reasons{{"lbp:p=16", "give r too"},
                                                   {"lbp:p=32:r=4", "too many bins"},
                                                   {"lbp:p=24:r=3:layout=16x16", "bins are too many"},
                                                   {"lbp:r=1:layout=2t", "needs clips"},
                                                   {"lbp-riu2:r=0", "r must be a number from 0.5"},
                                                   {"lbp-riu2:r=1+", "r must be a number"},
                                                   {"lbp-riu2:p=33", "p must be a whole number"},
                                                   {"lbp-riu2:p=8+16:r=1+2+3", "one for each radius"},
                                                   {"dlbp:p=32", "more than 24 points"},
                                                   {"olbp:p=7", "p must be even"},
                                                   {"rbm-lbp:p=7:encoding=ri", "p must be even"},
                                                   {"rbm-lbp:a=1:b=5", "longer than the semi-major"},
                                                   {"rbm-lbp:p=16:n=9", "at most 128"},
                                                   {"rbm-lbp:most-probable=yes:S=4", "no Gibbs samples"},
                                                   {"lbp-top", "describes clips"}};
  for (const auto& [spec, reason] : reasons) {
    EXPECT_THAT([&text = spec] { resolve(MethodSpec::parse(text), {}, MediaKind::Image); },
                testing::refusesWith(reason))
        << spec;
  }
}

TEST(Baselines, SavedPartsThatDoNotFitTheArgumentsAreRefused) {
  for (const auto& [fitted, loaded] : {std::pair("rbm-lbp", "rbm-lbp:hidden=9"),
                                       {"rbm-lbp", "rbm-lbp:n=4"},
                                       {"lqp:words=9", "lqp:words=8"},
                                       {"dlbp", "dlbp:r=1+2"}}) {
    const ResolvedMethod resolved = resolve(MethodSpec::parse(loaded), {}, MediaKind::Image);
    EXPECT_THROW(resolved.method->restore(resolved.arguments, descriptorNamed(fitted)->save()), Error) << loaded;
  }
}

}  // namespace
}  // namespace lbpw
