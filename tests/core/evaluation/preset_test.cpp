#include "core/evaluation/preset.hpp"

#include <nlohmann/json.hpp>

#include "core/dataset/synthetic.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/method.hpp"
#include "core/tasks/settings_json.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

ExperimentResult resultOfPreset(const std::string& name, int classes, int samples, const std::string& path = "data") {
  const Experiment experiment = experimentFrom(findPreset(name), {path}, false);
  return {experiment, experiment.protocol, {std::vector<std::string>(classes), std::vector<Sample>(samples)}};
}

}  // namespace

TEST(Preset, EachRunsOnAnyDatasetOfItsKind) {
  const ScratchFolder folder;
  writeSyntheticDataset({.classes = 2, .perClass = 3, .shape = {40, 40}}, folder.file("images"));
  writeSyntheticDataset({.classes = 2, .perClass = 3, .shape = {24, 24, 8}}, folder.file("clips"));
  ASSERT_EQ(allPresets().size(), 10U);
  for (const Preset& preset : allPresets()) {
    Experiment experiment =
        experimentFrom(preset, {folder.file(preset.kind == MediaKind::Clip ? "clips" : "images")}, false);
    if (experiment.protocol.kind != Protocol::Kind::Halves) {
      experiment.protocol = {.kind = Protocol::Kind::Repeats, .repeats = 1, .trainPerClass = 2};
    }
    EXPECT_EQ(runExperiment(experiment, corpusFor(experiment)).methods.size(), experiment.methods.size())
        << preset.name;
  }
}

TEST(Preset, EverySharedValueReachesTheFirstMethod) {
  for (const Preset& preset : allPresets()) {
    const Experiment& experiment = preset.experiment;
    EXPECT_THAT(resolve(experiment.methods.at(0), experiment.shared, preset.kind).arguments.values(),
                ::testing::IsSupersetOf(experiment.shared))
        << preset.name;
  }
}

TEST(Preset, ADatasetsOwnSplitReplacesTheProtocol) {
  EXPECT_EQ(experimentFrom(findPreset("land-use"), {}, true).protocol.kind, Protocol::Kind::Given);
  EXPECT_EQ(experimentFrom(findPreset("land-use"), {}, false).protocol.kind, Protocol::Kind::Folds);
}

TEST(Preset, PublishedFiguresAppearOnlyBesideThePapersDataset) {
  EXPECT_EQ(publishedFigures(resultOfPreset("land-use", 21, 2099)).at(0).accuracy, 0.882);
  EXPECT_TRUE(publishedFigures(resultOfPreset("land-use", 21, 1050)).empty());
  EXPECT_TRUE(publishedFigures(resultOfPreset("land-use", 20, 2100)).empty());
}

TEST(Preset, PublishedFiguresFollowTheTrainingSizeAndTheOutexProblem) {
  ExperimentResult curet = resultOfPreset("curet", 61, 5612);
  curet.protocol.trainPerClass = 6;
  EXPECT_EQ(publishedFigures(curet).at(0).accuracy, 0.7897);
  EXPECT_EQ(publishedFigures(resultOfPreset("outex", 24, 4800, "TC12/001/")).at(2).accuracy, 0.9569);
}

TEST(SettingsJson, KeepsEveryField) {
  const Experiment experiment{{"data", "test", "(.)", "map.csv", true},
                              "curet",
                              {20, cv::Size(3, 4), true},
                              {MethodSpec::parse("mcmi:bits=3")},
                              {{"layout", "2t"}},
                              {ClassifierKind::KernelRidge, 2, 3, 0.1, 0.2, true},
                              {Protocol::Kind::Halves, 2, 3, 4, 0.3, 6, 7},
                              {Sweep::parse("blur=0.5")},
                              ~std::uint64_t{0}};
  EXPECT_TRUE(nlohmann::json(experiment).get<Experiment>() == experiment);
}

}  // namespace lbpw::testing
