#include "core/dataset/split.hpp"

#include <set>

#include "core/base/random.hpp"
#include "tests/support/listed.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using Kind = Protocol::Kind;

class Splits : public ::testing::Test {
 protected:
  Dataset dataset{{"a", "b"}};
  std::vector<Picture> pictures;

  void add(int label, int count, const std::string& group = {}, Role role = Role::Unassigned) {
    if (label == int(dataset.classes.size())) dataset.classes.emplace_back(1, char('a' + label));
    for (int i = 0; i < count; ++i) {
      dataset.samples.push_back({std::to_string(pictures.size()), label, group, role});
      pictures.push_back({{noiseImage(int(pictures.size()), CV_8U, {3, 3})}});
    }
  }
  Corpus corpus() const { return testing::corpusOf(dataset, pictures); }
  SplitPlan plan(const Protocol& protocol, std::uint64_t seed = 1) const {
    return planSplits(corpus(), protocol, seed);
  }
  std::vector<int> sizes(const std::vector<int>& samples) const {
    std::vector<int> counts(dataset.classes.size());
    for (const int sample : samples) ++counts[dataset.samples[sample].label];
    return counts;
  }
  void expectRefusal(const Protocol& protocol, const std::string& words) const {
    EXPECT_THAT([&] { plan(protocol); }, refusesWith(words));
  }
  void expectNoLeak(const Split& split) const {
    for (const int trained : split.train) {
      for (const int tested : split.test) {
        const std::string& group = dataset.samples[trained].group;
        ASSERT_TRUE(group.empty() || group != dataset.samples[tested].group);
        ASSERT_NE(pictures[trained].frames[0].data, pictures[tested].frames[0].data);
      }
    }
  }
};

TEST_F(Splits, InFoldsAreStratifiedAndTestEverySampleOnce) {
  add(0, 10);
  add(1, 1000);
  std::multiset<int> tested;
  for (const Split& split : plan({}).splits) {
    EXPECT_THAT(sizes(split.test), ElementsAre(2, 200));
    EXPECT_THAT(sizes(split.train), ElementsAre(8, 800));
    tested.insert(split.test.begin(), split.test.end());
  }
  EXPECT_EQ(std::set(tested.begin(), tested.end()).size(), 1010U);
  EXPECT_EQ(tested.size(), 1010U);
}

TEST_F(Splits, DependOnTheSeedAndNotOnTheOrderOfSamples) {
  add(0, 20);
  add(1, 20);
  std::vector<int> mirrored = plan({}).splits[0].test;
  EXPECT_NE(plan({}, 2).splits[0].test, mirrored);
  std::ranges::reverse(dataset.samples);
  std::ranges::reverse(pictures);
  for (int& sample : mirrored) sample = 39 - sample;
  EXPECT_THAT(plan({}).splits[0].test, ::testing::UnorderedElementsAreArray(mirrored));
}

TEST_F(Splits, NeverDivideAGroupOrDuplicates) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    dataset.samples.clear();
    pictures.clear();
    for (int run = 0; run < 45; ++run) {
      const bool grouped = seed % 2 == 0 || random.below(2) == 0;
      add(run % 3, 1 + int(random.below(3)), grouped ? std::to_string(random.below(12)) : "");
    }
    for (int copy = 0; copy < 4; ++copy) pictures[random.below(pictures.size())] = pictures[copy];
    std::vector<Protocol> protocols{{Kind::Folds}, {Kind::Repeats}, {.kind = Kind::Repeats, .trainPerClass = 6}};
    if (seed % 2 == 0) protocols.push_back({Kind::LeaveGroupOut});
    for (const Protocol& protocol : protocols) {
      const SplitPlan drawn = plan(protocol, seed);
      EXPECT_GE(drawn.splits.size(), 5U);
      for (const Split& split : drawn.splits) expectNoLeak(split);
    }
  }
}

TEST_F(Splits, InRepeatsHaveExactlyTheNumbersAskedFor) {
  add(0, 12);
  for (const char* group : {"x", "y", "z"}) add(1, 4, group);
  for (const int copy : {1, 3, 5, 7}) pictures[copy] = pictures[copy - 1];
  const SplitPlan drawn = plan({.kind = Kind::Repeats, .repeats = 30, .trainPerClass = 5, .testPerClass = 3});
  for (const Split& split : drawn.splits) {
    EXPECT_THAT(sizes(split.train), ElementsAre(5, 5));
    EXPECT_THAT(sizes(split.test), ElementsAre(3, 3));
    expectNoLeak(split);
  }
  EXPECT_NE(drawn.splits[0].train, drawn.splits[1].train);
  expectRefusal({.kind = Kind::Repeats, .trainPerClass = 9}, "Class 'b' cannot give 9");
  expectRefusal({.kind = Kind::Repeats, .trainPerClass = 12}, "Class 'a' has 12 samples");
}

TEST_F(Splits, ByShareLeaveSomethingOnEachSide) {
  add(0, 2);
  add(1, 100);
  EXPECT_THAT(sizes(plan({.kind = Kind::Repeats, .trainShare = 0.8}).splits[0].test), ElementsAre(1, 20));
}

TEST_F(Splits, LeaveOutAGroupOfOneNameInAllClassesAtOnce) {
  for (const int label : {0, 1}) {
    for (const char* group : {"s10", "s2", "s3"}) add(label, 2, group);
  }
  EXPECT_THAT(plan({Kind::LeaveGroupOut}).splits.at(2).test, ElementsAre(0, 1, 6, 7));
  EXPECT_EQ(plan({}).protocol.folds, 3);
  EXPECT_THAT(plan({}).warnings, ElementsAre(HasSubstr("only 3 groups")));
  expectRefusal({Kind::Folds}, "Ask for 3 folds");
  add(0, 1);
  expectRefusal({Kind::LeaveGroupOut}, "12 has none");
}

TEST_F(Splits, NeverTestAClassOfOneSample) {
  add(0, 10);
  add(1, 10);
  add(2, 1);
  for (const Kind kind : {Kind::Folds, Kind::Repeats}) {
    for (const Split& split : plan({kind}).splits) EXPECT_EQ(sizes(split.test)[2], 0);
    EXPECT_THAT(plan({kind}).warnings, ElementsAre(HasSubstr("'c' cannot be both trained and tested")));
  }
}

TEST_F(Splits, SayWhatIsMissing) {
  add(0, 6);
  add(1, 1);
  expectRefusal({}, "'b'");
  expectRefusal({Kind::LeaveGroupOut}, "needs groups");
  expectRefusal({Kind::Given}, "no split of its own");
  expectRefusal({.folds = 1}, "at least 2 folds");
  expectRefusal({.trainShare = NAN}, "share");
  dataset.samples.back().label = 0;
  dataset.classes.pop_back();
  expectRefusal({}, "'a' is the only one");
}

TEST_F(Splits, OfTheUserAreKeptAndTheirFaultsNamed) {
  add(0, 2, "ann", Role::Train);
  add(1, 2, "bob", Role::Train);
  add(0, 1, "ann", Role::Test);
  add(2, 1, "cy", Role::Test);
  pictures[4] = pictures[0];
  const SplitPlan given = plan({});
  EXPECT_EQ(given.protocol.kind, Kind::Given);
  EXPECT_THAT(given.splits.at(0).test, ElementsAre(4, 5));
  EXPECT_THAT(given.warnings,
              ElementsAre(HasSubstr("training set has no sample of 'c'"), HasSubstr("test set has no sample of 'b'"),
                          HasSubstr("4 is the same as 0"), HasSubstr("'ann'")));
}

TEST_F(Splits, InHalvesTrainLeftAndTestRightWithoutWarning) {
  add(0, 1, "x");
  add(1, 1, "x");
  const SplitPlan halves = planSplits(corpus().halves(), {Kind::Halves}, 1);
  EXPECT_THAT(halves.splits.at(0).test, ElementsAre(1, 3));
  EXPECT_THAT(halves.warnings, IsEmpty());
}

TEST_F(Splits, ForValidationKeepGroupsOnlyWhereAClassHasSeveral) {
  add(0, 2, "x");
  add(0, 2, "y");
  add(1, 4, "z");
  pictures[5] = pictures[4];
  const std::vector<int> folds = validationFolds(corpus(), std::vector{0, 1, 2, 3, 4, 5, 6, 7}, 2, 1);
  EXPECT_EQ(std::tuple(folds[0], folds[2], folds[4], folds[6]), std::tuple(folds[1], folds[3], folds[5], folds[7]));
  EXPECT_NE(folds[0], folds[2]);
  EXPECT_NE(folds[4], folds[6]);
}

TEST(Protocols, AreDescribedInWords) {
  EXPECT_EQ(describe({Kind::Folds}), "5 folds");
  EXPECT_EQ(describe({.kind = Kind::Repeats, .trainPerClass = 40}), "5 repeats of 40 training samples a class");
}

}  // namespace
}  // namespace lbpw::testing
