#include "core/store/folder_watch.hpp"

#include <fstream>

#include "core/base/text.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Watching : public ::testing::Test {
 protected:
  Watching() { create_directory(settings.folder); }

  static const AnyModel& model() {
    static const AnyModel trained = [] {
      const ScratchFolder data;
      writeTaskScenes(TaskKind::Inspect, data.path(), 3);
      const Experiment experiment = defaultExperiment(MediaKind::Image, {data.path()}, TaskKind::Inspect);
      return trainModel(experiment, corpusFor(experiment));
    }();
    return trained;
  }

  std::string frame(int seed, double gain = 1) const {
    writeImage(folder.file("frame.png"), streaks({48, 48}, {3, 1}, seed) * gain);
    return contentsOf(folder.file("frame.png"));
  }

  /// The names of the files that two looks answer, with "!" after an invalid one.
  std::vector<std::string> answersOf(FolderWatch& watch) {
    std::vector<std::string> names;
    const auto note = [&](const Predictions& found, const std::optional<Drift>& drift) {
      const Prediction& one = found.predictions.at(0);
      names.push_back(one.path.filename().string() + (one.verdict() == Verdict::Invalid ? "!" : ""));
      changes = drift.value_or(Drift()).changes;
    };
    watch.look(note);
    watch.look(note);
    return names;
  }

  ScratchFolder folder;
  WatchSettings settings{.folder = folder.path() / "in", .patience = std::chrono::hours(1)};
  std::vector<std::string> changes;
};

TEST_F(Watching, AFileIsAnsweredOnceWhenItIsWholeAndAgainWhenItIsReplaced) {
  FolderWatch watch(model(), settings);
  folder.write("in/a.png", frame(20).substr(0, 200));
  folder.write("in/notes.txt", "no image");
  EXPECT_THAT(answersOf(watch), IsEmpty());
  folder.write("in/a.png", frame(20));
  EXPECT_THAT(answersOf(watch), ElementsAre("a.png"));
  EXPECT_THAT(answersOf(watch), IsEmpty());
  folder.write("in/a.png", frame(21, 0));
  EXPECT_THAT(answersOf(watch), ElementsAre("a.png!"));
}

TEST_F(Watching, AFileThatStaysUnreadableIsInvalidInTheEnd) {
  settings.patience = {};
  FolderWatch watch(model(), settings);
  folder.write("in/day/cut.png", frame(20).substr(0, 200));
  EXPECT_THAT(answersOf(watch), ElementsAre("cut.png!"));
  EXPECT_THAT(contentsOf(watch.log().file()), HasSubstr("cut.png,invalid,"));
}

TEST_F(Watching, ANewWatcherMissesNoFileAndRepeatsNoRow) {
  for (const std::filesystem::path& log : {std::filesystem::path(), folder.file("rows.csv")}) {
    settings.log = log;
    remove_all(settings.folder);
    folder.write("in/a.png", frame(20));
    std::optional<FolderWatch> watch(std::in_place, model(), settings);
    EXPECT_THAT(answersOf(*watch), ElementsAre("a.png"));
    EXPECT_THAT([&] { return FolderWatch(model(), settings); }, refusesWith("another watcher"));
    std::ofstream(watch->log().file(), std::ios::app) << "in/b.png,go";
    watch.reset();
    folder.write("in/b.png", frame(21));
    EXPECT_THAT(answersOf(watch.emplace(model(), settings)), ElementsAre("b.png"));
    EXPECT_THAT(answersOf(watch.emplace(model(), settings)), IsEmpty());
    EXPECT_EQ(watch->log().size(), 2U);
  }
}

TEST_F(Watching, ATimeLapseSeriesHasOneRowInTheColumnsOfAnImage) {
  writeTaskScenes(TaskKind::Segment, folder.path() / "data", 2);
  const Experiment experiment{.data = {folder.path() / "data"}, .methods = {{"filters"}}, .task = SegmentTask()};
  const AnyModel segmenter = trainModel(experiment, corpusFor(experiment));
  writeVolume(settings.folder / "series.tif", {.width = 48, .height = 48, .times = 3}, [](const SectionSink& sink) {
    for (int time = 0; time < 3; ++time) sink(twoTextures(discMask({48, 48}), time));
  });
  folder.write("in/still.png", frame(20));
  settings.log = folder.file("rows.csv");
  std::vector<std::size_t> times;
  const auto note = [&](const Predictions& found, const std::optional<Drift>&) {
    times.push_back(found.predictions.at(0).areasOverTime.size());
  };
  for (int start = 0; start < 2; ++start) {
    FolderWatch watch(segmenter, settings);
    watch.look(note);
    watch.look(note);
  }
  EXPECT_THAT(times, ::testing::UnorderedElementsAre(0U, 3U));
  std::vector<std::size_t> widths;
  std::ifstream log(settings.log);
  for (std::string line; std::getline(log, line);) widths.push_back(splitAt(line, ',').size());
  EXPECT_THAT(widths, ElementsAre(5U, 5U, 5U));  // The path, two classes, `skipped` and `stamp`.
}

TEST_F(Watching, NeitherTheLogNorTheMapsReplaceAUsersFile) {
  settings.log = folder.write("mine.csv", "a,b\n");
  EXPECT_THAT([&] { return FolderWatch(model(), settings); }, refusesWith("overwrite"));
  EXPECT_EQ(contentsOf(settings.log), "a,b\n");
  settings.log.clear();
  EXPECT_THAT([&] { return FolderWatch(model(), settings, {settings.folder / "maps"}); },
              refusesWith("watched folder"));
  FolderWatch watch(model(), settings, {folder.path() / "maps"});
  folder.write("in/1/a.png", frame(20));
  folder.write("in/2/a.png", frame(21));
  EXPECT_THAT(answersOf(watch), ElementsAre("a.png", "a.png"));
}

TEST_F(Watching, GoodPartsDoNotDriftButAFailingLampAndHigherScoresDo) {
  FolderWatch watch(model(), settings);
  for (int part = 0; part < 20; ++part) folder.write("in/" + std::to_string(part) + ".png", frame(20 + part));
  EXPECT_EQ(answersOf(watch).size(), 20U);
  EXPECT_THAT(changes, IsEmpty());
  for (int part = 20; part < 26; ++part) folder.write("in/" + std::to_string(part) + ".png", frame(part, 0));
  answersOf(watch);
  EXPECT_THAT(changes, ElementsAre("invalid frames"));

  PredictionStream stream(model(), {}, RunFiles());
  const Predictions high{{{.score = std::get<Inspector>(model()).threshold() + 1}}};
  for (int part = 1; part < 20; ++part) EXPECT_THAT(stream.driftAfter(high).value_or(Drift()).changes, IsEmpty());
  EXPECT_THAT(stream.driftAfter(high).value_or(Drift()).changes, ElementsAre("higher scores"));
}

}  // namespace
}  // namespace lbpw::testing
