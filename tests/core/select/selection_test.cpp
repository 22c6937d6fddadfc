#include <gmock/gmock.h>

#include <algorithm>

#include "core/select/joint_selection.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/true_information.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/plain_patterns.hpp"

namespace lbpw {
namespace {

/// The paper's quantities, each counted from the pixels.
class PlainCriteria {
 public:
  PlainCriteria(const TrainingSet& training, const PatternSpace& space) : training_(training), space_(space) {}

  /// The value of the paper's objective that decides between candidates for `x`, given those `picked`.
  double objective(Selector selector, const Structure& picked, const Neighbour& x) {
    if (picked.empty()) return relevance({x});
    std::vector<double> conditionals;
    for (const Neighbour& j : picked) conditionals.push_back(relevance({x, j}) - relevance({j}));
    if (selector == Selector::Mcmi) return std::ranges::max(conditionals);
    if (selector == Selector::Mmcmi) return std::ranges::min(conditionals);
    Structure all = picked;
    all.push_back(x);
    double value = 0;
    for (std::size_t j = 0; j < all.size(); ++j) {
      if (selector != Selector::Mjmi) value += relevance({all[j]});
      for (std::size_t i = 0; i < j; ++i) {
        if (selector == Selector::Mrmr) value -= redundancy(all[i], all[j], std::nullopt) / double(all.size());
        if (selector == Selector::Mjmi) value += relevance({all[i], all[j]});
        if (selector != Selector::Cife) continue;
        value -= redundancy(all[i], all[j], std::nullopt);
        for (int label = 0; label < 3; ++label) value += redundancy(all[i], all[j], label) / 3;
      }
    }
    return value;
  }

 private:
  double relevance(const Structure& bits) {
    const auto [known, added] = relevance_.try_emplace({place(bits.front()), place(bits.back())});
    if (added) known->second = testing::plainInformation(training_, space_, bits);
    return known->second;
  }

  /// I(a; b), within one class if given.
  double redundancy(const Neighbour& a, const Neighbour& b, std::optional<int> label) {
    const auto [known, added] = redundancy_.try_emplace({place(a), place(b), label});
    if (!added) return known->second;
    std::array<double, 4> p{};
    for (int sample = 0; sample < training_.size(); ++sample) {
      if (label.value_or(training_.label(sample)) != training_.label(sample)) continue;
      const auto codes = testing::plainCodes(training_.media(sample).still(), space_, {a, b}, 0);
      for (const std::uint32_t code : codes) p[code] += (label ? 3.0 : 1.0) / double(codes.size()) / training_.size();
    }
    for (int code = 0; code < 4; ++code) {
      if (p[code] > 0)
        known->second += p[code] * std::log2(p[code] / ((p[code] + p[code ^ 1]) * (p[code] + p[code ^ 2])));
    }
    return known->second;
  }

  int place(const Neighbour& offset) const { return space_.neighbourhood.indexOf(offset); }

  const TrainingSet& training_;
  PatternSpace space_;
  std::map<std::pair<int, int>, double> relevance_;
  std::map<std::tuple<int, int, std::optional<int>>, double> redundancy_;
};

TEST(Selectors, PickWhatThePapersEquationsPick) {
  for (const Neighbourhood& pool : {Neighbourhood{2, 0}, Neighbourhood{1, 1}}) {
    const TrainingSet training = testing::allOf(testing::streakedCorpus({11, 9, 1 + 3 * pool.timeRadius}, 2, 7));
    PlainCriteria plain(training, {pool});
    const InformationTable table = informationTables(training, {pool}, {}).front();
    for (const Selector selector :
         {Selector::Mcmi, Selector::Mmcmi, Selector::MaxRelevance, Selector::Mrmr, Selector::Cife, Selector::Mjmi}) {
      SCOPED_TRACE(infoOf(selector).name);
      Structure picked;
      for (const SelectionStep& step : select(table, selector, 5, 0)) {
        Neighbour best;
        double most = -INFINITY;
        for (const Neighbour& x : pool.candidates()) {
          if (std::ranges::count(picked, x) > 0 || plain.objective(selector, picked, x) <= most + 1e-9) continue;
          most = plain.objective(selector, picked, x);
          best = x;
        }
        ASSERT_EQ(step.neighbour, best);
        if (selector == Selector::Mcmi || selector == Selector::Mmcmi) {
          EXPECT_NEAR(step.gain, most, 1e-9);
          EXPECT_NEAR(step.gain,
                      plain.objective(selector, step.condition ? Structure{*step.condition} : Structure{}, best), 1e-9);
        }
        picked.push_back(best);
      }
    }
  }
}

TEST(Selectors, TakeTheFirstCandidatesWhereNothingDiffers) {
  const TrainingSet training =
      testing::trainingOn({cv::Mat(9, 9, CV_8UC1, cv::Scalar(0)), cv::Mat(7, 8, CV_8UC1, cv::Scalar(200))});
  for (const SelectorInfo& info : allSelectors()) {
    if (info.selector == Selector::Random) continue;
    EXPECT_THAT(learnStructures(training, {}, info.selector, 3, {}).front(),
                ::testing::ElementsAre(Neighbour{-2, -2}, Neighbour{-1, -2}, Neighbour{0, -2}))
        << info.name;
  }
}

TEST(Selectors, LearnTheSameFromRememberedCountsAsFromPixels) {
  const Corpus corpus = testing::streakedCorpus({24, 24}, 4, 1);
  const PatternSpace space{.layout = {.pyramid = true}};
  const auto memo = std::make_shared<Memo>();
  learnStructures({corpus, {0, 1, 2, 3, 4, 5, 6, 7}, 1, memo}, space, Selector::Mcmi, 8, {});
  const std::vector<int> later{4, 5, 6, 7, 8, 9, 10, 11};
  EXPECT_EQ(learnStructures({corpus, later, 1, memo}, space, Selector::Mcmi, 8, {}),
            learnStructures({corpus, later, 1}, space, Selector::Mcmi, 8, {}));
}

TEST(TrueInformation, EqualsThePlainReferenceForShortAndLongCodes) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({21, 15}, 3, 2));
  const PatternSpace space{.layout = {.columns = 2}};
  std::vector<PlacedStructure> placed;
  for (const int bits : {1, 8, 11, 13, 24}) placed.push_back({randomStructure({}, bits, bits), bits % 2});
  const std::vector<Information> information = trueInformation(training, space, placed, {});
  for (std::size_t k = 0; k < placed.size(); ++k) {
    EXPECT_NEAR(information[k].bits, testing::plainInformation(training, space, placed[k].structure, placed[k].index),
                1e-7);
  }
}

TEST(TrueInformation, OfASharedTernaryStructureIsTheMeanOverItsHistograms) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({15, 15}, 2, 3));
  const PatternSpace space{{}, {.rows = 2}, Coding::Ternary, 5, true};
  const Structure pair{{1, 0}, {0, 2}};
  double mean = 0;
  for (int histogram = 0; histogram < 4; ++histogram)
    mean += testing::plainInformation(training, space, pair, histogram) / 4;
  EXPECT_NEAR(trueInformation(training, space, {{pair}}, {})[0].bits, mean, 1e-8);
  EXPECT_NEAR(informationTables(training, space, {})[0].pairRelevance(Neighbourhood{}.indexOf(pair[0]),
                                                                      Neighbourhood{}.indexOf(pair[1])),
              mean, 1e-8);
}

TEST(TrueInformation, HasAnIntervalThatNarrowsWithMoreSamples) {
  const auto widthWith = [](int perClass) {
    const MeasuredInformation measured =
        measureInformation(testing::allOf(testing::streakedCorpus({16, 16}, perClass, 4)), {}, {{{1, 0}, {0, 2}}}, {});
    EXPECT_LT(measured.interval.low, measured.bits);
    EXPECT_GT(measured.interval.high, measured.bits);
    return measured.interval.high - measured.interval.low;
  };
  EXPECT_NEAR(widthWith(10) / widthWith(160), 4, 1.5);
}

TEST(PixelPool, EstimatesExactlyWhereItHoldsEveryCentreAndCloselyWhereNot) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({70, 60}, 4, 5));
  const PatternSpace space{{4, 0}};
  const Structure structure{{-1, 0}, {0, -2}, {4, 4}, {1, 0}};
  const double exact = testing::plainInformation(training, space, structure);
  testing::onEveryTarget([&] { EXPECT_NEAR(PixelPool(training, space, {}).estimate(structure, 0), exact, 1e-8); });
  EXPECT_NEAR(PixelPool(training, space, {}, 30000).estimate(structure, 0), exact, 0.15 * exact);
}

TEST(JointSelector, GainsSumToTheCorrectedTrueInformationAndNoSwapHelps) {
  const TrainingSet training = testing::allOf(testing::streakedCorpus({30, 24}, 2, 6));
  const PatternSpace space{{3, 0}};
  const auto corrected = [&](const Structure& structure) {
    const Information information = trueInformation(training, space, {{structure}}, {})[0];
    return information.bits - information.bias;
  };
  Structure best;
  testing::onEveryTarget([&] {
    const Selection selection = searchJointly(PixelPool(training, space, {}), 0, 4, {}).selection;
    best = structureOf(selection);
    EXPECT_NEAR(approximateInformation(selection), corrected(best), 1e-6);
  });
  for (std::size_t place = 0; place < best.size(); ++place) {
    for (const Neighbour& other : space.neighbourhood.candidates()) {
      Structure swapped = best;
      swapped[place] = other;
      EXPECT_TRUE(std::ranges::count(best, other) > 0 || corrected(swapped) <= corrected(best) + 1e-6);
    }
  }
}

TEST(JointSelector, ClaimsAlmostNoInformationInNoiseWithManyBitsAndFewPixels) {
  std::vector<cv::Mat> images(4);
  for (int index = 0; index < 4; ++index) images[index] = testing::tiedNoise({30, 30}, 200, 1, index);
  const TrainingSet training = testing::trainingOn(images);
  const Selection selection = searchJointly(PixelPool(training, {}, {}), 0, 20, {}).selection;
  EXPECT_GT(trueInformation(training, {}, {{structureOf(selection)}}, {})[0].bits, 0.5);
  EXPECT_LT(approximateInformation(selection), 0.15);
}

}  // namespace
}  // namespace lbpw
