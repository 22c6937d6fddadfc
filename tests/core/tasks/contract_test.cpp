// What every task promises. A task is tested here by being in `allTasks`.
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/parallel.hpp"
#include "core/codecs/decode.hpp"
#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/result.hpp"
#include "core/store/model_file.hpp"
#include "core/store/prediction_file.hpp"
#include "core/store/project_file.hpp"
#include "core/tasks/task.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw::testing {
namespace {

using ::testing::HasSubstr;

std::vector<TaskKind> registeredTasks() {
  std::vector<TaskKind> kinds(allTasks().size());
  std::ranges::transform(allTasks(), kinds.begin(), &Task::kind);
  return kinds;
}

class EveryTask : public ::testing::TestWithParam<TaskKind> {
 protected:
  static Experiment experimentIn(const ScratchFolder& folder, int parts, bool duplicates = false) {
    writeTaskScenes(GetParam(), folder.path() / "data", parts, duplicates);
    return {.data = {folder.path() / "data"},
            .methods = {MethodSpec::parse("mcmi:bits=4")},
            .task = defaultSettingsOf(GetParam())};
  }

  /// A model on its files, and new files of its kind. It is trained once for all tests.
  struct Trained {
    ScratchFolder folder;
    Experiment experiment = experimentIn(folder, 3);
    AnyModel model = trainModel(experiment, corpusFor(experiment));
    DataSource fresh{folder.path() / "fresh"};
    Dataset files = (writeTaskScenes(GetParam(), fresh.path, 3, false, 40), listDataset(fresh, GetParam()));

    std::string answersOf(const AnyModel& other, const Dataset& inputs) const {
      return predictionsCsv(other, predictAll(other, inputs));
    }
  };

  static const Trained& trained() {
    static std::map<TaskKind, Trained> all;
    return all[GetParam()];
  }
};

INSTANTIATE_TEST_SUITE_P(Contract, EveryTask, ::testing::ValuesIn(registeredTasks()),
                         [](const auto& info) { return nameOf(info.param); });

TEST_P(EveryTask, NeitherGroupsNorDuplicatesCrossASplit) {
  for (const bool duplicates : {false, true}) {
    const ScratchFolder folder;
    Experiment experiment = experimentIn(folder, 9, duplicates);
    if (!duplicates) experiment.data.groupPattern = "(part\\d+)";
    const Corpus corpus = corpusFor(experiment);
    for (const Protocol::Kind kind : {Protocol::Kind::Automatic, Protocol::Kind::Folds, Protocol::Kind::Repeats}) {
      experiment.protocol = {.kind = kind, .folds = 3};
      const ExperimentResult planned = planExperiment(experiment, corpus).result;
      const auto partOf = [&](int sample) {
        return planned.dataset.samples[sample].path.filename().string().substr(0, 5);
      };
      EXPECT_EQ(std::set(planned.units.begin(), planned.units.end()).size(), 9);
      ASSERT_FALSE(planned.splits.empty());
      for (const Split& split : planned.splits) {
        std::set<std::string> tested;
        for (const int sample : split.test) tested.insert(partOf(sample));
        EXPECT_FALSE(tested.empty() || split.train.empty());
        for (const int sample : split.train) EXPECT_FALSE(tested.contains(partOf(sample))) << partOf(sample);
      }
    }
  }
}

TEST_P(EveryTask, TheModelIsTheSameAtAnyNumberOfThreads) {
  const auto save = [](const AnyModel& model) { return std::visit([](const auto& one) { return one.save(); }, model); };
  const nlohmann::json expected = save(trained().model);
  for (const int threads : {1, 3}) {
    limitThreads(threads);
    EXPECT_TRUE(save(trainModel(trained().experiment, corpusFor(trained().experiment))) == expected) << threads;
  }
  limitThreads(0);
}

TEST_P(EveryTask, RunsAreTheSameAtAnyNumberOfThreadsAndAnyPixelBudget) {
  const auto outcomesWith = [](int threads, std::size_t budget) {
    limitThreads(threads);
    const ExperimentResult run = scoreModel(trained().model, "kept", trained().fresh, {}, budget);
    limitThreads(0);
    return run.methods.at(0).trials.at(0).outcomes;
  };
  EXPECT_EQ(outcomesWith(1, kDefaultPixelBudget), outcomesWith(3, 5000));
}

TEST_P(EveryTask, AFileEqualsItsArrayInTrainingAndInPrediction) {
  const auto inMemory = [](Dataset dataset) {
    for (Sample& sample : dataset.samples)
      sample.pixels = std::make_shared<PixelArray>(PixelArray{{readStoredImage(sample.path).pixels}});
    return dataset;
  };
  const Experiment& experiment = trained().experiment;
  const AnyModel fromArrays =
      trainModel(experiment, corpusOf(experiment, inMemory(listDataset(experiment.data, GetParam()))));
  EXPECT_EQ(trained().answersOf(fromArrays, inMemory(trained().files)),
            trained().answersOf(trained().model, trained().files));
}

TEST_P(EveryTask, ALoadedModelAnswersAsItDidAndKeepsItsSettings) {
  const ScratchFolder folder;
  saveModel(trained().model, folder.file("m.lbpm"));
  const auto loaded = loadModel<AnyModel>(folder.file("m.lbpm"));
  EXPECT_EQ(experimentOf(loaded), experimentOf(trained().model));
  EXPECT_EQ(trained().answersOf(loaded, trained().files), trained().answersOf(trained().model, trained().files));
  const TaskKind other = GetParam() == TaskKind::Classify ? TaskKind::Segment : TaskKind::Classify;
  EXPECT_THAT([&] { readModelFile(folder.file("m.lbpm"), other); }, refusesWith("is " + taskOf(GetParam()).modelNoun));
}

TEST_P(EveryTask, EveryInputGetsARow) {
  const ScratchFolder folder;
  const std::filesystem::path good = trained().files.samples.front().path;
  const std::vector inputs{good, folder.write("cut.png", contentsOf(good).substr(0, 90)), folder.file("absent.png")};
  const std::string table = trained().answersOf(trained().model, listFiles(inputs, false));
  EXPECT_EQ(std::ranges::count(table, '\n'), 4);
  for (const std::filesystem::path& input : inputs) EXPECT_THAT(table, HasSubstr('\n' + input.string() + ','));
  EXPECT_THAT(table, HasSubstr(",The file does not exist."));
}

TEST_P(EveryTask, NoInputIsOverwritten) {
  const Dataset training = listDataset(trained().experiment.data, GetParam());
  std::vector<std::filesystem::path> files = training.labelFiles;
  files.push_back(training.samples.front().path);
  for (const std::filesystem::path& file : files) {
    EXPECT_THAT([&] { saveModel(trained().model, file, Overwrite::Yes); }, refusesWith("overwrite")) << file;
    if (taskOf(GetParam()).map != Task::Map::Labels) continue;
    RunFiles run(Overwrite::Yes);
    protectTrainingFiles(trained().model, run);
    EXPECT_THAT([&] { planMaps(trained().model, trained().files, {file.parent_path()}, run); },
                refusesWith("overwrite"))
        << file;
  }
}

TEST_P(EveryTask, AKeptModelIsScoredOnNewSamplesOnlyAndRunsAreStoredAndCompared) {
  EXPECT_THAT([&] { scoreModel(trained().model, "kept", trained().experiment.data); },
              refusesWith("trained on every sample"));
  const ScratchFolder folder;
  saveProject({.settings = trained().experiment, .results = {scoreModel(trained().model, "kept", trained().fresh)}},
              folder.file("p.lbpw"));
  const ExperimentResult stored = loadProject(folder.file("p.lbpw")).results.at(0);
  const ExperimentResult again = scoreModel(trained().model, "again", trained().fresh);
  const ExperimentResult both = combineResults({{&stored, 0, 1}, {&again, 0, 2}});
  const auto& [metric, value, interval] = both.methods[0].measurements[0];
  // The regressor's values are 1, 3 and 5.
  EXPECT_GT(metric->merit(value.value()), metric->lowerIsBetter ? -0.6 : 0.7);
  EXPECT_EQ(both.methods[0].trials[0].outcomes, again.methods[0].trials[0].outcomes);
  EXPECT_EQ(both.comparisons.at(0).difference, 0);
  EXPECT_TRUE(both.comparisons.at(0).withinNoise);
}

}  // namespace
}  // namespace lbpw::testing
