#include "core/codecs/volume.hpp"

#include <fmt/format.h>

#include "core/base/lists.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/stored_stack.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/pattern/histogram.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using Sections = std::vector<cv::Mat>;

std::vector<AxisTurn> everyAxisTurn() {
  std::vector<AxisTurn> turns;
  std::array from{0, 1, 2};
  do {
    for (int bits = 0; bits < 8; ++bits) turns.push_back({from, {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}});
  } while (std::ranges::next_permutation(from).found);
  return turns;
}

Sections plainlyTurned(const Sections& sections, const AxisTurn& turn) {
  const cv::Vec3i size(sections[0].cols, sections[0].rows, int(sections.size()));
  const cv::Vec3i after = turn.sizeAfter(size);
  return mapped(indicesBelow(after[2]), [&](int z) {
    cv::Mat1b section(after[1], after[0]);
    for (int y = 0; y < after[1]; ++y) {
      for (int x = 0; x < after[0]; ++x) {
        const cv::Vec3i now(x, y, z);
        cv::Vec3i was;
        for (int axis = 0; axis < 3; ++axis)
          was[turn.from[axis]] = turn.mirrored[axis] ? after[axis] - 1 - now[axis] : now[axis];
        section(y, x) = sections[was[2]].at<std::uint8_t>(was[1], was[0]);
      }
    }
    return cv::Mat(section);
  });
}

class Volumes : public ::testing::Test {
 protected:
  SampleFolder folder;
  Sections sections = noiseFrames(5, CV_8UC1, {9, 7});

  /// Axial, in the standard orientation.
  static Geometry scanOf(const Sections& voxels, const cv::Vec3d& corner = {}) {
    Geometry scan{voxels[0].cols, voxels[0].rows, int(voxels.size())};
    scan.place({-0.5, 0, 0, 10 - 0.5 * corner[0], 0, -0.5, 0, 20 - 0.5 * corner[1], 0, 0, 2, 2 * corner[2], 0, 0, 0, 1},
               "mm");
    return scan;
  }

  fs::path written(const fs::path& name, const Geometry& geometry, const Sections& frames,
                   const ImageExtras& extras = {}) const {
    writeVolume(
        folder.file(name), geometry, [&](const SectionSink& sink) { std::ranges::for_each(frames, sink); }, extras);
    return folder.file(name);
  }

  /// The same scan with its axes stored in another order and direction.
  fs::path storedAs(const fs::path& name, const Geometry& scan, const Sections& voxels, const AxisTurn& turn) const {
    Geometry stored = scan.turned(turn);
    stored.turn = {};
    return written(name, stored, plainlyTurned(voxels, turn));
  }

  static Sections framesOf(const SampleSource& source) { return allFrames(openMedia(source, {}, false, {})); }

  static Sections ballMask(cv::Size size, int count) {
    return mapped(indicesBelow(count), [&](int z) {
      cv::Mat1b mask(size);
      for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
          mask(y, x) = cv::norm(cv::Vec3d(x - 20, y - 14, 2 * z - count)) < 7 ? 1 : 0;
      }
      return cv::Mat(mask);
    });
  }
};

TEST_F(Volumes, AScanHasTheSameVoxelsHoweverItIsStoredAndItsMapIsStoredLikewise) {
  const Geometry scan = scanOf(sections);
  for (const AxisTurn& turn : everyAxisTurn()) {
    const fs::path file = storedAs("scan.nii.gz", scan, sections, turn);
    const Geometry found = readGeometry(file);
    ASSERT_TRUE(samePixels(framesOf(file), sections));
    EXPECT_EQ(found.text(), "9×7×5 voxels of 0.5×0.5×2 mm");
    EXPECT_THAT(found.axisNames(), ::testing::ElementsAre("left", "posterior", "superior"));
    const fs::path map = written("map.nii.gz", found, sections);
    EXPECT_EQ(contentsOf(map), contentsOf(file));
  }
}

TEST_F(Volumes, AMaskLiesOnTheSameVoxelsHoweverItIsStoredOrCropped) {
  const Geometry scan = scanOf(sections);
  const Sections marks = mapped(sections, [](const cv::Mat& one) { return cv::Mat(one > 100); });
  const fs::path file = storedAs("scan.nii", scan, sections, everyAxisTurn()[21]);
  const auto laid = [&](const fs::path& mask) {
    return mapped(indicesBelow(5), openLaidOn(mask, file, readGeometry(file)).frameAt);
  };
  for (const AxisTurn& turn : everyAxisTurn())
    ASSERT_TRUE(samePixels(mapped(laid(storedAs("mask.nii", scan, marks, turn)), &StoredFrame::pixels), marks));
  // One that does not know its place has the axes of the scan's file.
  EXPECT_TRUE(samePixels(
      mapped(laid(folder.tiff("mask.tif", plainlyTurned(marks, everyAxisTurn()[21]))), &StoredFrame::pixels), marks));

  const cv::Rect box(2, 1, 4, 5);
  const Sections part{marks[1](box), marks[2](box)};
  Sections padded = mapped(marks, [](const cv::Mat& one) { return cv::Mat(one & 0); });
  for (const int z : {1, 2}) marks[z](box).copyTo(padded[z](box));
  EXPECT_TRUE(samePixels(
      mapped(laid(storedAs("part.nii", scanOf(part, {2, 1, 1}), part, everyAxisTurn()[46])), &StoredFrame::pixels),
      padded));
  EXPECT_THAT([&] { laid(written("off.nii", scanOf(marks, {0.5, 0, 0}), marks)); }, refusesWith("do not lie on"));
  EXPECT_THAT([&] { laid(written("far.nii", scanOf(marks, {50, 0, 0}), marks)); }, refusesWith("outside its volume"));
}

TEST_F(Volumes, ATiffStackKeepsItsAxesSpacingAndBands) {
  const Geometry geometry{9, 7, 3, 2, {0.25, 0.5, 4, "um"}, 1.5};
  const Sections frames = noiseFrames(6, CV_32FC2, {9, 7});
  const fs::path file = written("a.tif", geometry, frames, {.isMap = true});
  const PreparedSample sample(file, {.keepBands = true}, {});
  EXPECT_EQ(sample.geometry().text(), "9×7×3 voxels of 0.25×0.5×4 µm at 2 times");
  EXPECT_EQ(sample.geometry().frameSeconds, 1.5);
  const Volume volume(sample, {});
  for (const int index : {4, 0, 5}) EXPECT_TRUE(samePixels(volume.frame(index).bands, frames[index]));
  EXPECT_TRUE(samePixels(volume.frame(2, {3, 5}).bands, frames[2].rowRange(3, 5)));
  EXPECT_TRUE(isOurMap(file));
  EXPECT_TRUE(isOurMap(written("a.nii.gz", geometry, frames, {.isMap = true})));
  EXPECT_FALSE(isOurMap(written("b.nii.gz", geometry, frames)));
}

TEST_F(Volumes, PagesAreSectionsOnlyIfTheFileOrTheUserSaysSo) {
  const fs::path plain = folder.tiff("plain.tif", sections);
  const fs::path named = written("named.tif", {9, 7, 5}, sections);
  const fs::path timed = written("timed.tif", {9, 7, 1, 5}, sections);
  const auto depthOf = [](const fs::path& file, const StackOptions& stack) {
    return readGeometry({file, {}, {.stack = stack}}).sections;
  };
  EXPECT_EQ(depthOf(plain, {}), 1);
  EXPECT_EQ(depthOf(plain, {true}), 5);
  EXPECT_EQ(depthOf(plain, {.spacing = Spacing{1, 1, 2, "mm"}}), 5);
  EXPECT_EQ(depthOf(timed, {.spacing = Spacing{1, 1, 2, "mm"}}), 1);
  EXPECT_EQ(depthOf(named, {}), 5);
  EXPECT_EQ(depthOf(named, {false}), 1);
}

TEST_F(Volumes, NumberedSectionsMustBeComplete) {
  for (int z = 0; z < 5; ++z) folder.image(fmt::format("scan/s{}.png", 8 + z), sections[z]);
  const SampleSource scan(folder.file("scan"), {}, {.stack = {true}});
  EXPECT_TRUE(samePixels(framesOf(scan), sections));
  fs::remove(folder.file("scan/s10.png"));
  EXPECT_THAT([&] { framesOf(scan); }, refusesWith("missing between s9.png and s11.png"));
}

TEST_F(Volumes, OnlyCentresWhoseWholeNeighbourhoodIsInsideTheMaskCount) {
  Sections voxels = noiseFrames(12, CV_8UC1, {40, 30});
  const Sections mask = ballMask({40, 30}, 12);
  std::uint64_t inside = 0;
  for (int z = 1; z < 11; ++z) {
    const cv::Mat common = mask[z - 1] & mask[z] & mask[z + 1];
    for (int place = 0; place < 38 * 28; ++place)
      inside += cv::countNonZero(common({place % 38, place / 38, 3, 3})) == 9 ? 1 : 0;
  }
  const PatternSpace space{{1, 1}};
  const auto histogramOf = [&](std::size_t clipBytes) {
    const SampleSource source(written("v.nii", scanOf(voxels), voxels), {},
                              {.mask = written("m.nii", scanOf(mask), mask)});
    const Media media = PreparedSample(source, {.clipBytes = clipBytes}, {}).media({}, {});
    EXPECT_EQ(media.shape(), (Shape{29, 29, 7}));
    return countCodes(media, space, {{{1, 0, 1}, {0, -1, -1}, {1, 1, 0}}}).front();
  };
  const CodeCounts held = histogramOf(1 << 20);
  EXPECT_EQ(held.total, inside);
  for (int z = 0; z < 12; ++z) voxels[z].setTo(7, mask[z] == 0);
  EXPECT_EQ(histogramOf(1), held);
}

TEST_F(Volumes, ResamplingKeepsPhysicalPlaces) {
  // The level is ten times the depth in millimetres, plus the distance across.
  const auto ramp = [](int count, double step, int columns, double width) {
    return mapped(indicesBelow(count), [&](int z) {
      cv::Mat1f section(6, columns);
      for (int x = 0; x < columns; ++x) section.col(x) = 10 * (z + 0.5) * step + (x + 0.5) * width;
      return cv::Mat(section);
    });
  };
  const Sections wanted = ramp(8, 1, 4, 1);
  for (const auto& [count, step] : {std::pair(4, 2.0), std::pair(16, 0.5)}) {
    SampleSource source(PixelArray{ramp(count, step, 8, 0.5)});
    source.region.stack = {true, Spacing{500, 1000, 1000 * step, "um"}, Spacing{1, 1, 1, "mm"}};
    const Sections found = framesOf(source);
    ASSERT_EQ(found.size(), wanted.size());
    for (int z = 1; z < 7; ++z) EXPECT_LT(cv::norm(found[z], wanted[z], cv::NORM_INF), 1e-4);
    source.region.stack.grid = Spacing{1, 1, 1, "um"};
    EXPECT_THAT([&] { framesOf(source); }, refusesWith("too unlike"));
  }
}

TEST_F(Volumes, OfOneDatasetShareTheMedianGridAlsoInTheirPreviews) {
  for (const int depth : {1, 2, 4})
    written(fmt::format("a/{}.tif", depth), {9, 7, 5, 1, {1, 1, double(depth), "mm"}}, sections);
  const Corpus corpus = Corpus::load({folder.path()});
  EXPECT_EQ(corpus.grid(), (VoxelGrid{{1, 1, 2, "mm"}}));
  EXPECT_EQ(corpus.shape(2).frames, 10);
  EXPECT_EQ(framesOf(corpus.dataset().samples[2].source()).size(), 10);
}

TEST_F(Volumes, AHeaderPastTheLimitOrAFileCutShortIsRefused) {
  std::string bytes = contentsOf(written("a.nii", scanOf(sections), sections));
  EXPECT_THAT([&] { framesOf(folder.write("cut.nii", bytes.substr(0, bytes.size() - 1))); }, refusesWith("truncated"));
  const std::string packed = contentsOf(written("a.nii.gz", scanOf(sections), sections));
  EXPECT_THAT([&] { framesOf(folder.write("cut.nii.gz", packed.substr(0, packed.size() - 5))); },
              refusesWith("truncated"));
  bytes.replace(42, 6, "\0\x08\0\x08\x01\x04", 6);
  EXPECT_THAT([&] { readGeometry(folder.write("huge.nii", bytes)); }, refusesWith("too large: 2048×2048×1025 voxels"));
}

TEST(SectionStores, KeepWhatIsTooLargeToHoldOnTheDisk) {
  const SectionStore store({24, 17}, CV_16UC2, 50'000, 9);
  const cv::Mat section = noiseImage(1, CV_16UC2);
  store.put(700, section);
  EXPECT_TRUE(samePixels(store.at(700, {2, 11}), section.rowRange(2, 11)));
  EXPECT_FALSE(store.has(699));
  EXPECT_TRUE(samePixels(store.at(49'999), cv::Mat(17, 24, CV_16UC2, cv::Scalar::all(9))));
}

TEST(Spacings, AreReadAsPeopleWriteThem) {
  for (const char* text : {"9,9,47.5nm", "9x9x47.5 nm", "9×9×47.5 nm", "9nm, 0.009um, 47.5NM"})
    EXPECT_EQ(parseSpacing(text), (Spacing{9, 9, 47.5, "nm"})) << text;
  EXPECT_EQ(parseSpacing(Spacing{1, 1, 3}.text()), (Spacing{1, 1, 3}));
  for (const char* text : {"", "1,1,3", "1,1mm", "0,5,0,5,2mm", "1,1,0mm", "1,-1,1mm", "1,1,1 furlong", "a,b,cmm"})
    EXPECT_THAT([&] { parseSpacing(text); }, refusesWith("three sides of a voxel")) << text;
}

}  // namespace
}  // namespace lbpw::testing
