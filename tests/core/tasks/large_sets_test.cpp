#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/analysis/audit.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/learners/matrix.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/landmark_training.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "tests/core/store/stored.hpp"

namespace lbpw::testing {
namespace {

/// `each` small, and so noisy, samples of every class. A class's name is the length by which its noise is smeared.
Corpus smears(const std::vector<std::string>& classes, int each, std::uint64_t seed) {
  Dataset dataset{.classes = classes};
  std::vector<PixelArray> arrays(classes.size() * each);
  dataset.samples.resize(arrays.size());
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const int label = dataset.samples[index].label = int(index % classes.size());
    cv::Mat image(14, 14, CV_8UC1);
    cv::RNG(deriveSeed(seed, classes[label], index)).fill(image, cv::RNG::UNIFORM, 40, 200);
    cv::blur(image, image, {std::stoi(classes[label]), 1});
    arrays[index].frames = {image};
  }
  return Corpus::fromArrays(std::move(dataset), std::move(arrays));
}

Experiment ridgeKeeping(int landmarks) {
  return {.methods = {{"lbp"}}, .classifier = {.kind = ClassifierKind::KernelRidge, .cost = 2, .landmarks = landmarks}};
}

double accuracyOnSmears(const Model& model, const std::vector<std::string>& classes) {
  const Dataset test = smears(classes, 200, 99).dataset();
  int right = 0;
  for (std::size_t index = 0; const Prediction& found : model.predict(test).predictions)
    right += model.trainingData().classes[found.label] == classes[test.samples[index++].label] ? 1 : 0;
  return right / double(test.samples.size());
}

Matrix marginsOn(const Model& model, const Dataset& samples) {
  const Classifier& classifier = model.state().pipeline.classifier;
  std::vector<FeatureVector> features;
  model.features(samples, [&](const Sample&, const FeatureVector& one) { features.push_back(one); });
  Matrix outputs(features.size(), model.classSizes().size());
  for (int row = 0; const Decision& decision : classifier.decide(features, {}))
    std::ranges::copy(decision.margins, outputs.row(row++).data());
  return outputs;
}

TEST(LandmarkPlan, RareClassesGetTheirShareAndGroupsAreHeldOutWhole) {
  EXPECT_THAT(landmarkQuotas({1000, 100, 5, 0}, 60), ::testing::ElementsAre(42, 12, 5, 0));
  EXPECT_THAT([] { landmarkQuotas({9, 9, 9}, 11); }, refusesWith("at least 12 landmarks"));

  std::vector<int> labels(600), units(600);
  for (int sample = 0; sample < 600; ++sample) {
    labels[sample] = std::min(sample / 200, 2);
    units[sample] = labels[sample] == 2 ? -1 : sample / 10;
  }
  const LandmarkPlan plan = planLandmarks(labels, units, {50, 50, 50}, 1);
  EXPECT_EQ(plan.landmarks.size(), 150);
  EXPECT_EQ(plan.others.size() + plan.waiting.size(), 450);
  EXPECT_GE(plan.heldOut.size(), 30);
  std::set<int> held;
  for (const int place : plan.heldOut) held.insert(units[plan.landmarks[place]]);
  EXPECT_FALSE(held.contains(-1)) << "That is a whole class.";
  for (const int sample : plan.others) EXPECT_FALSE(held.contains(units[sample]));
  for (const int sample : plan.waiting) EXPECT_TRUE(held.contains(units[sample]));
}

TEST(Landmarks, BoundTheModelAndTheOtherSamplesStillTeach) {
  const std::vector<std::string> classes{"2", "3", "5"};
  // With few features and a weak ridge, 60 samples alone are overfitted.
  Experiment experiment = ridgeKeeping(60);
  experiment.methods = {{"lbp-riu2"}};
  experiment.classifier.cost = 100;
  const Model bounded = Model::restore(Model::train(experiment, smears(classes, 300, 1)).save());
  EXPECT_EQ(bounded.trainingData().samples.size(), 60);
  EXPECT_THAT(bounded.classSizes(), ::testing::Each(300));
  EXPECT_GT(accuracyOnSmears(bounded, classes),
            accuracyOnSmears(Model::train(experiment, smears(classes, 20, 1)), classes) + 0.03);
  const Sample& kept = bounded.trainingData().samples.back();
  const Dataset all = smears(classes, 300, 1).dataset();
  const auto same = std::ranges::find(all.samples, kept.path, &Sample::path);
  EXPECT_EQ(bounded.predict(same->source()).nearest.front().path, kept.path);
}

TEST(Landmarks, WithNoOtherSamplesTheyAreExactKernelRidge) {
  const Model exact = Model::train(ridgeKeeping(900), smears({"2", "4"}, 400, 1));
  const Dataset test = smears({"2", "4"}, 20, 2).dataset();
  const Model summed = modelFromSums(exact, exact.classSizes(), {}, {}, {3, 4, 500});
  EXPECT_LT((marginsOn(summed, test) - marginsOn(exact, test)).cwiseAbs().maxCoeff(), 0.01);
  EXPECT_EQ(summed.validation().answers.size(), 3);
}

TEST(AddedSamples, GiveTheModelOfAllSamplesWhereTheMethodLearnsNothing) {
  const Corpus first = smears({"2", "4"}, 10, 1), second = smears({"4", "7"}, 15, 2);
  Dataset both = first.dataset();
  both.classes.emplace_back("7");
  for (const Sample& sample : second.dataset().samples) ++both.samples.emplace_back(sample).label;
  const Dataset test = smears({"2", "4", "7"}, 5, 3).dataset();
  for (const ClassifierInfo& classifier : allClassifiers()) {
    const Experiment experiment{.methods = {{"lbp"}}, .classifier = {.kind = classifier.kind}};
    const Model grown =
        Model::restore(Model::restore(Model::train(experiment, first).save()).withSamples(second).save());
    EXPECT_EQ(grown.trainingData().classes, both.classes);
    EXPECT_THAT(grown.classSizes(), ::testing::ElementsAre(10, 25, 15));
    EXPECT_EQ(grown.validation().answers.size(), 50);
    const Model whole = Model::train(experiment, Corpus::fromSamples(both));
    EXPECT_LT((marginsOn(grown, test) - marginsOn(whole, test)).cwiseAbs().maxCoeff(), 0.01) << classifier.name;
  }
}

TEST(AddedSamples, AModelOfLandmarksForgetsNothingAndLearnsANewClass) {
  const Model bounded = Model::train(ridgeKeeping(60), smears({"2", "4"}, 300, 1));
  const Dataset test = smears({"2", "4"}, 20, 2).dataset();
  const Model barely = bounded.withSamples(smears({"2", "4"}, 1, 3));
  EXPECT_EQ(barely.trainingData().samples.size(), 60);
  EXPECT_EQ(barely.sampleCount(), 602);
  EXPECT_LT((marginsOn(barely, test) - marginsOn(bounded, test)).cwiseAbs().mean(), 0.05);

  const std::vector<std::string> classes{"2", "4", "1"};
  const Model grown = Model::restore(bounded.withSamples(smears({"1"}, 300, 4)).save());
  EXPECT_EQ(grown.trainingData().samples.size(), 80);
  EXPECT_GT(accuracyOnSmears(grown, classes),
            accuracyOnSmears(Model::train(ridgeKeeping(60), smears(classes, 300, 1)), classes) - 0.04);
}

TEST(AddedSamples, AutoCrossesItsBoundWithItsCopiesAndIsValidatedAnew) {
  const Experiment experiment{.methods = {{"auto"}}, .classifier = {.landmarks = 80}};
  const Model small = Model::train(experiment, smears({"1", "5"}, 8, 1));
  const Model grown = Model::restore(small.withSamples(smears({"1", "5"}, 60, 2)).save());
  EXPECT_EQ(grown.trainingData().samples.size(), 80);
  ASSERT_FALSE(grown.validation().answers.empty());
  EXPECT_GT(accuracyOnSmears(grown, {"1", "5"}), 0.95);
}

/// A model's answers on new samples of its classes.
Validation answersOnSmears(const Model& model, int each) {
  const Dataset test = smears(model.trainingData().classes, each, 99).dataset();
  Validation found;
  for (int sample = 0; const Prediction& one : model.predict(test).predictions) {
    found.answers.push_back({sample, test.samples[sample].label, one.label, float(one.confidence)});
    ++sample;
  }
  return found;
}

TEST(AddedSamples, PastTheLandmarksAreValidatedAndCalibratedAnew) {
  // The first two classes are easy, and the added one is much like the second. One validation has 180 answers, too few
  // to tell a fault from chance.
  constexpr int kSeeds = 5;
  double optimism = 0, calibrationError = 0, acceptedAccuracy = 0;
  for (int seed = 1; seed < 2 * kSeeds; seed += 2) {
    const Model easy = Model::restore(Model::train(ridgeKeeping(600), smears({"1", "5"}, 500, seed)).save());
    ASSERT_GT(easy.validation().accuracy(), 0.98);
    const Model grown = Model::restore(easy.withSamples(smears({"6"}, 500, seed + 1)).save());
    Validation found = answersOnSmears(grown, 500);
    ASSERT_LT(found.accuracy(), 0.98 - 0.06);  // So the earlier figure would not pass.
    optimism += (grown.validation().accuracy().value_or(0) - found.accuracy().value_or(1)) / kSeeds;
    calibrationError += found.calibrationError().value_or(1) / kSeeds;
    const ReviewRule rule = grown.validation().reviewRule(0.05);
    std::erase_if(found.answers, [&](const HeldOutAnswer& one) { return one.confidence < rule.leastConfidence; });
    EXPECT_GT(found.answers.size(), 400);
    acceptedAccuracy += found.accuracy().value_or(0) / kSeeds;
  }
  EXPECT_NEAR(optimism, 0, 0.03);
  EXPECT_LT(calibrationError, 0.05);
  EXPECT_GT(acceptedAccuracy, 0.93);
}

TEST(AddedSamples, CountInTheValidationThoughNoneBecomesALandmark) {
  const Model easy = Model::train(ridgeKeeping(200), smears({"1", "5"}, 200, 1));
  Dataset mislabelled = smears({"1", "5"}, 100, 2).dataset();
  mislabelled.classes = {"5", "1"};
  const Model grown = Model::restore(easy.withSamples(Corpus::fromSamples(mislabelled)).save());
  ASSERT_EQ(grown.trainingData().samples.size(), 200);
  EXPECT_NEAR(grown.validation().accuracy().value_or(0), 2.0 / 3, 0.04);
}

TEST(AddedSamples, ValidationFindsNothingInLabelsThatMeanNothing) {
  Experiment experiment = ridgeKeeping(600);
  experiment.classifier.cost = 1000;
  Model model = Model::train(experiment, smears({"3", "03"}, 350, 1));
  for (const int seed : {2, 3}) model = model.withSamples(smears({"3", "03"}, 20, seed));
  EXPECT_NEAR(model.validation().accuracy().value_or(0), 0.5, 0.1);
}

TEST(AddedSamples, AreNotCountedTwicePastTheLandmarks) {
  const Corpus first = smears({"2", "4"}, 40, 1), second = smears({"2", "4"}, 30, 2);
  const Model grown = Model::restore(Model::train(ridgeKeeping(20), first).withSamples(second).save());
  for (const Corpus& again : {first, second})
    EXPECT_THAT([&] { grown.withSamples(again); }, refusesWith("There is no sample to add"));
  EXPECT_EQ(grown.withSamples(smears({"2", "4"}, 35, 2)).sampleCount(), 150);

  nlohmann::json earlier = grown.save();
  earlier["classifier"].erase("unkept_hashes");
  EXPECT_THAT([&] { Model::restore(earlier).withSamples(first); }, refusesWith("kept too little to tell"));
}

TEST(Landmarks, HeedTheWeightsOfAllSamples) {
  const auto labelledFirst = [](double weight, bool added) {
    const auto weighted = [&](std::uint64_t seed) {
      Dataset dataset = smears({"5", "6"}, 100, seed).dataset();
      for (Sample& sample : dataset.samples) sample.weight = sample.label == 0 ? weight : 3;
      return Corpus::fromSamples(dataset);
    };
    const Model model = Model::train(ridgeKeeping(40), weighted(1));
    return std::ranges::count(answersOnSmears(added ? model.withSamples(weighted(2)) : model, 100).answers, 0,
                              &HeldOutAnswer::predicted);
  };
  const Model plain = Model::train(ridgeKeeping(40), smears({"5", "6"}, 100, 1));
  EXPECT_EQ(labelledFirst(3, false),
            std::ranges::count(answersOnSmears(plain, 100).answers, 0, &HeldOutAnswer::predicted));
  for (const bool added : {false, true}) EXPECT_GT(labelledFirst(9, added), labelledFirst(3, added) + 30);
  EXPECT_THAT([&] { labelledFirst(0, false); }, refusesWith("must be a number above 0"));
}

TEST(Landmarks, BoundAnAuditThatStillChecksEverySample) {
  Dataset dataset = smears({"1", "5"}, 150, 1).dataset();
  for (int sample = 0; sample < 300; sample += 31) dataset.samples[sample].label ^= 1;
  const LabelAudit audit = auditLabels(ridgeKeeping(60), Corpus::fromSamples(dataset));
  ASSERT_EQ(audit.suspects.size(), 300);
  std::set<std::filesystem::path> first, wrong, near;
  for (std::size_t place = 0; place < 10; ++place) {
    first.insert(audit.suspects[place].sample.path);
    wrong.insert(dataset.samples[31 * place].path);
  }
  EXPECT_EQ(first, wrong);
  for (const Suspect& suspect : audit.suspects) {
    for (const NearSample& one : suspect.nearest) near.insert(one.path);
  }
  EXPECT_LE(near.size(), 60) << "Only landmarks are compared with.";
}

TEST(AddedSamples, AreTakenByTheStoredModelsOfFormat3) {
  for (const std::string name : {"auto", "landmarks"}) {
    const Corpus added = smears({"3"}, 4, 1);
    const Model grown = loadModel(fixture("format-3/" + name + ".lbpm")).withSamples(added);
    EXPECT_THAT(grown.classSizes(), ::testing::ElementsAre(5, 5, 4)) << name;
    EXPECT_EQ(grown.predict(added.dataset()).predictions.at(0).label, 2) << name;
    EXPECT_EQ(grown.predict(fixture("probe.png")).label,
              loadModel(fixture("format-3/" + name + ".lbpm")).predict(fixture("probe.png")).label);
  }
}

TEST(AddedSamples, ThoseThatTheModelHasAreLeftOutAndOlderModelsRefuse) {
  const Model model = Model::train({.methods = {{"lbp"}}}, smears({"2", "4"}, 5, 1));
  const Model grown = model.withSamples(smears({"2", "4"}, 7, 1));
  EXPECT_EQ(grown.sampleCount(), 14);
  EXPECT_THAT(grown.trainingData().warnings, ::testing::Contains(::testing::HasSubstr("has them already: 10 samples")));

  Dataset renamed = smears({"2", "4"}, 5, 1).dataset();
  renamed.classes = {"4", "2"};
  EXPECT_THAT([&] { model.withSamples(Corpus::fromSamples(renamed)); }, refusesWith("Train again to change a label"));
  EXPECT_THAT([] { loadModel(fixture("format-2/auto.lbpm")).withSamples(smears({"2"}, 1, 1)); },
              refusesWith("earlier version"));
}

}  // namespace
}  // namespace lbpw::testing
