#include "core/store/project_file.hpp"

#include "core/store/result_json.hpp"
#include "tests/core/store/stored.hpp"

namespace lbpw::testing {

namespace fs = std::filesystem;

class ProjectFile : public ::testing::Test {
 protected:
  /// Saves a project whose one result has one sample.
  void save(const fs::path& file, const fs::path& data, const fs::path& sample) const {
    Project project{.settings = {.data = {at(data)}}};
    project.results = {{.experiment = project.settings, .dataset = {{"a"}, {{folder_.write(sample, ""), 0}}}}};
    saveProject(project, folder_.file(file));
  }
  /// Where that dataset and that sample are for the project in `file`.
  std::vector<fs::path> placesIn(const fs::path& file) const {
    const Project project = loadProject(at(file));
    EXPECT_EQ(project.results.at(0).experiment.data, project.settings.data);
    return {project.settings.data.path.lexically_relative(folder_.path()),
            project.results.at(0).dataset.samples.at(0).path.lexically_relative(folder_.path())};
  }
  fs::path at(const fs::path& relative) const { return folder_.path() / relative; }

  const ScratchFolder folder_;
};

TEST_F(ProjectFile, SweptAndTunedNetworksAreFoundFromAnyFolder) {
  const Experiment settings{.sweeps = {Sweep::parse("file=a.onnx"), Sweep::parse("bits=2")},
                            .tunings = {Sweep::parse("network=b.onnx")}};
  saveProject({settings}, at("nets.lbpw"));
  const Experiment loaded = loadProject(at("nets.lbpw")).settings;
  EXPECT_EQ(loaded.sweeps.at(0).values.at(0), fs::absolute("a.onnx").string());
  EXPECT_EQ(loaded.sweeps.at(1), settings.sweeps.at(1));
  EXPECT_EQ(loaded.tunings.at(0).values.at(0), fs::absolute("b.onnx").string());
}

TEST_F(ProjectFile, TheStoredProjectOpensWithoutItsDataset) {
  const Project project = loadProject(fixture("project.lbpw"));
  EXPECT_EQ(project.edited.at(0).set.structures.at(0), squareRing());
  EXPECT_EQ(project.study.value().trials.size(), 5U);
  const ExperimentResult& result = project.results.at(0);
  EXPECT_EQ(result.methods.at(1).name, "lbp");
  EXPECT_EQ(result.methods.at(0).confusion.at(0).at(0) + result.methods.at(0).confusion.at(0).at(1), 4);
  EXPECT_EQ(result.methods.at(0).trials.at(1).learned.grid.value().structures.at(0).size(), 8U);
  EXPECT_EQ(result.comparisons.size(), 1U);
  EXPECT_EQ(result.sweeps.at(0).curves.at(0).points.size(), 2U);
}

TEST_F(ProjectFile, KeepsEverything) {
  Project project = loadProject(fixture("project.lbpw"));
  project.view = {{"page", "木材"}};
  project.fingerprint = ~std::uint64_t{0};
  relocate(project, project.settings.data.path, at("not UTF-8 \xff"));
  saveProject(project, at("p.lbpw"));
  const Project loaded = loadProject(at("p.lbpw"));
  EXPECT_TRUE(loaded.settings == project.settings);
  EXPECT_EQ(loaded.fingerprint, project.fingerprint);
  EXPECT_EQ(loaded.view, project.view);
  EXPECT_TRUE(nlohmann::json(loaded.results) == nlohmann::json(project.results));
  EXPECT_TRUE(nlohmann::json(loaded.study.value()) == nlohmann::json(project.study.value()));
  EXPECT_EQ(loaded.results.at(0).dataset.samples.at(0).path.parent_path().parent_path(), at("not UTF-8 \xff"));
}

TEST_F(ProjectFile, FollowsADatasetThatWasCopiedWithIt) {
  save("old/p.lbpw", "old/data/", "old/data/a/1.png");
  fs::copy(at("old"), at("new"), fs::copy_options::recursive);
  EXPECT_THAT(placesIn("new/p.lbpw"), ::testing::ElementsAre("new/data", "new/data/a/1.png"));
}

TEST_F(ProjectFile, FollowsAManifestAndTheImagesBesideIt) {
  folder_.write("old/lists/all.csv", "");
  save("old/p.lbpw", "old/lists/all.csv", "old/images/1.png");
  fs::rename(at("old"), at("new"));
  EXPECT_THAT(placesIn("new/p.lbpw"), ::testing::ElementsAre("new/lists/all.csv", "new/images/1.png"));
}

TEST_F(ProjectFile, FindsADatasetThatStayedBehind) {
  for (const char* file : {"old/p.lbpw", "old/data/p.lbpw"}) {
    save(file, "old/data", "old/data/a/1.png");
    fs::rename(at(file), folder_.file("elsewhere/p.lbpw"));
    EXPECT_THAT(placesIn("elsewhere/p.lbpw"), ::testing::ElementsAre("old/data", "old/data/a/1.png"));
  }
}

TEST_F(ProjectFile, MovesInsideItsDataset) {
  save("old/p.lbpw", "old", "old/a/1.png");
  fs::rename(at("old"), at("new"));
  EXPECT_THAT(placesIn("new/p.lbpw"), ::testing::ElementsAre("new", "new/a/1.png"));
}

TEST_F(ProjectFile, NeverReplacesASample) {
  EXPECT_THAT([&] { save("data/a/1.png", "data", "data/a/1.png"); }, refusesWith("overwrite"));
}

}  // namespace lbpw::testing
