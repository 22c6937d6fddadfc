#include "core/dataset/run_files.hpp"

#include <fstream>

#include "core/base/atomic_file.hpp"
#include "core/codecs/image_writer.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

TEST(RunFiles, ReplacesAnEarlierOutputButNotOneThatWasEditedOrIsTheUsers) {
  const ScratchFolder folder;
  const auto ours = folder.file("ours.csv");
  writeAtomically(ours, "path,label\n");
  EXPECT_NO_THROW(RunFiles().writes(ours));
  EXPECT_NO_THROW(RunFiles().writes(folder.write("empty.csv", "")));
  std::ofstream(ours, std::ios::app) << "a.png,corrected\n";
  for (const auto& file : {ours, folder.write("theirs.csv", "path,label\n")}) {
    EXPECT_THAT([&] { RunFiles().writes(file); }, refusesWith("--overwrite"));
    EXPECT_NO_THROW(RunFiles(Overwrite::Yes).writes(file));
  }
}

TEST(RunFiles, AModelOrAProjectGivesWayOnlyToItsOwnKind) {
  const ScratchFolder folder;
  writeAtomically(folder.file("work"), kProjectMagic);
  EXPECT_NO_THROW(RunFiles().writes(folder.file("work"), OutputKind::Project));
  for (const OutputKind kind : {OutputKind::Model, OutputKind::Result, OutputKind::Map})
    EXPECT_THAT([&] { RunFiles().writes(folder.file("work"), kind); }, refusesWith("--overwrite"));
}

TEST(RunFiles, RefusesAnInputWhicheverIsNamedFirstAndTwoOutputsOfOneName) {
  const ScratchFolder folder;
  const auto input = folder.write("list.csv", "data");
  std::filesystem::create_symlink(input, folder.file("link.csv"));
  RunFiles run(Overwrite::Yes);
  run.writes(folder.file("link.csv"));
  EXPECT_THAT([&] { run.reads(input); }, refusesWith("would overwrite the input"));
  run.writes(folder.file("new.csv"));
  EXPECT_THAT([&] { run.writes(folder.path() / "." / "new.csv"); }, refusesWith("a file each"));
}

TEST(RunFiles, ADatasetsImagesAndLabelsAreNeverReplacedButOurMapsAre) {
  const ScratchFolder folder;
  const cv::Mat pixels = cv::Mat::eye(8, 8, CV_8U);
  for (const char* name : {"other/masks/a.png", "other/images/a.png", "loose/a_mask.png", "data/oak/a.png"}) {
    writeImage(folder.file(name), pixels);
    RunFiles run(Overwrite::Yes);
    run.reads(DataSource{folder.path() / "data"});
    EXPECT_THAT([&] { run.writes(folder.file(name), OutputKind::Map); }, refusesWith("a dataset's images or labels"))
        << name;
  }
  writeAtomically(folder.file("other/classes.csv"), "1,pore\n");
  EXPECT_THAT([&] { RunFiles(Overwrite::Yes).writes(folder.file("other/classes.csv")); }, refusesWith("a dataset's"));
  for (const char* name : {"other/masks/b.png", "maps/b.tif"}) {
    writeImage(folder.file(name), pixels, {.isMap = true});
    EXPECT_NO_THROW(RunFiles().writes(folder.file(name), OutputKind::Map));
  }
}

}  // namespace
}  // namespace lbpw::testing
