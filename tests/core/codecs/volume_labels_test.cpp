#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/lists.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

class VolumeLabels : public ::testing::Test {
 protected:
  SampleFolder folder;
  std::vector<cv::Mat> sections = noiseFrames(4, CV_8UC1, {9, 7});

  Corpus load(const StackOptions& stack) const {
    return Corpus::load({.path = folder.path(), .stack = stack}, {.task = TaskKind::Segment});
  }
};

TEST_F(VolumeLabels, HaveTheClassesOfAllSectionsAndComeBackFromTheirMap) {
  const std::vector<cv::Mat> labels = mapped(indicesBelow(4), [&](int z) { return cv::Mat((sections[z] > 99) & z); });
  folder.tiff("images/a.tif", sections);
  folder.tiff("masks/a.tif", mapped(labels, [](const cv::Mat& one) { return cv::Mat(10 * one); }));
  const Corpus corpus = load({.spacing = Spacing{1, 1, 5, "nm"}});
  EXPECT_THAT(corpus.dataset().classes, ::testing::ElementsAre("0", "10", "20", "30"));
  const SectionStore found = corpus.sectionLabels(0);
  for (int z = 0; z < 4; ++z) EXPECT_TRUE(samePixels(found.at(z), labels[z]));

  const fs::path map = mapFilesOf({corpus.dataset().samples[0].source()}, folder.file("masks"), false).front();
  writeLabelVolume(
      map, corpus.geometry(0), corpus.dataset().legend,
      [&](const SectionSink& sink) { std::ranges::for_each(labels, sink); }, MadeBy::User);
  EXPECT_EQ(map.filename(), "a.tif");
  EXPECT_EQ(readGeometry(map).text(), "9×7×4 voxels of 1×1×5 nm");
  EXPECT_TRUE(samePixels(load({}).sectionLabels(0).at(3), labels[3]));
  folder.tiff("masks/a.tif", {labels[1], labels[2]});
  EXPECT_THAT([&] { load({}).sectionLabels(0); }, refusesWith("9×7×2, and what it marks is 9×7×4"));
}

TEST_F(VolumeLabels, MayCoverAFewNumberedSections) {
  for (int z = 0; z < 4; ++z) folder.image(fmt::format("images/z{}.png", z + 1), sections[z]);
  folder.image("scribbles/z3.png", sections[2] > 99);
  const SectionStore found = load({true}).sectionLabels(0);
  EXPECT_THAT(mapped(indicesBelow(4), [&](int z) { return found.has(z); }),
              ::testing::ElementsAre(false, false, true, false));
  EXPECT_TRUE(samePixels(found.at(2), sections[2] <= 99));
}

TEST_F(VolumeLabels, OfAFolderHaveItsWholeName) {
  for (int z = 0; z < 4; ++z) folder.image(fmt::format("images/scan.1/z{}.png", z), sections[z]);
  folder.tiff("masks/scan.1.tif", mapped(sections, [](const cv::Mat& one) { return cv::Mat(one > 99); }));
  EXPECT_TRUE(samePixels(load({true}).sectionLabels(0).at(1), (sections[1] > 99) & 1));
}

TEST(StoredSources, FromBeforeVolumesHaveNone) {
  nlohmann::json stored = DataSource{"data"};
  EXPECT_EQ(stored.get<DataSource>().stack, StackOptions{});
  stored.erase("stack");
  EXPECT_EQ(stored.get<DataSource>().stack, StackOptions{false});
}

}  // namespace
}  // namespace lbpw::testing
