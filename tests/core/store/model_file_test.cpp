#include "core/store/model_file.hpp"

#include "core/base/atomic_file.hpp"
#include "core/dataset/synthetic.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/method.hpp"
#include "core/store/container.hpp"
#include "core/store/feature_file.hpp"
#include "tests/core/store/stored.hpp"

namespace lbpw::testing {

TEST(ModelFile, StoredModelsPredictAsTheyDid) {
  ASSERT_FALSE(storedScores().empty());
  for (const auto& [name, scores] : storedScores()) {
    const Predictions found = loadModel(fixture(name)).predict(listFiles({fixture("probe.png")}, false));
    EXPECT_THAT(found.predictions.at(0).scores, ::testing::Pointwise(::testing::DoubleNear(1e-3), scores)) << name;
  }
}

TEST(ModelFile, EveryMethodPredictsExactlyAsBeforeItWasSaved) {
  const ScratchFolder folder;
  writeSyntheticDataset({.classes = 2, .perClass = 3, .shape = {32, 32}}, folder.file("images"));
  writeSyntheticDataset({.classes = 2, .perClass = 3, .shape = {16, 16, 8}}, folder.file("clips"));
  for (const Method& method : allMethods()) {
    if (method.name == "custom" || method.name == "network") continue;  // They have no default structure or file.
    const Experiment experiment{.data = {folder.file(method.forImages ? "images" : "clips")},
                                .methods = {{method.name}}};
    const Model trained = Model::train(experiment, corpusFor(experiment));
    saveModel(trained, folder.file("model.lbpm"));
    const Model loaded = loadModel(folder.file("model.lbpm"));
    const Dataset files = listFiles({trained.trainingData().samples.back().path}, false);
    EXPECT_EQ(loaded.predict(files).predictions.at(0).scores, trained.predict(files).predictions.at(0).scores)
        << method.name;
    EXPECT_TRUE(loaded.experiment() == trained.experiment()) << method.name;
    EXPECT_THAT([&] { saveModel(trained, files.samples[0].path); }, refusesWith("overwrite"));
  }
}

TEST(ModelFile, OfAnyTaskIsRefusedWithANumberThatIsNotFinite) {
  const ScratchFolder folder;
  for (const auto& [name, place] :
       {std::pair("inspector", "/threshold"), {"landmarks", "/classifier/rule/gamma"}, {"segmenter", "/input/white"}}) {
    for (const double bad : {double(INFINITY), double(NAN)}) {
      readContainer(kModelContainer, fixture("format-3/" + std::string(name) + ".lbpm"),
                    [&, at = place](nlohmann::json& saved, std::uint32_t) {
                      saved.at(nlohmann::json::json_pointer(at)) = bad;
                      writeContainer(kModelContainer, saved, folder.file("bad.lbpm"));
                    });
      EXPECT_THAT([&] { readModelFile(folder.file("bad.lbpm")); }, refusesWith("not finite")) << name;
    }
  }
}

TEST(FeatureFile, ClassesKeepTheModelsNumbersAndSkippedFilesLeaveNoRow) {
  const Model model = loadModel(fixture("grid-svm.lbpm"));
  const ScratchFolder folder;
  const std::string second = model.trainingData().classes.at(1);
  folder.write("data/0-new/1.png", contentsOf(fixture("probe.png")));
  folder.write("data/" + second + "/1.png", contentsOf(fixture("probe.png")));
  folder.write("data/" + second + "/2.png", "broken");

  const FeatureExport written = exportFeatures(model, {folder.file("data")}, folder.file("f.NPY"));
  EXPECT_EQ(written.skipped.size(), 1U);
  const std::string array = contentsOf(written.files.at(0));
  EXPECT_THAT(array, ::testing::HasSubstr("'shape': (2, " + std::to_string(model.dimension()) + ")"));
  EXPECT_EQ(array.size(), 128 + 2 * model.dimension() * sizeof(float));
  EXPECT_THAT(contentsOf(written.files.at(1)),
              ::testing::AllOf(::testing::HasSubstr(",0-new,2\n"), ::testing::EndsWith("," + second + ",1\n")));
}

TEST(FeatureFile, AnExportWithoutRowsLeavesTheEarlierFile) {
  const ScratchFolder folder;
  folder.write("data/a/1.png", "broken");
  folder.write("data/b/1.png", "broken");
  const std::filesystem::path file = folder.file("f.csv");
  writeAtomically(file, "earlier");
  EXPECT_THAT([&] { exportFeatures(loadModel(fixture("lqp.lbpm")), {folder.file("data")}, file); },
              refusesWith("1.png"));
  EXPECT_EQ(contentsOf(file), "earlier");
}

}  // namespace lbpw::testing
