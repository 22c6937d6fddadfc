#include "core/dataset/corpus.hpp"

#include "core/codecs/decode.hpp"
#include "core/dataset/synthetic.hpp"
#include "tests/support/listed.hpp"

namespace lbpw::testing {
namespace {

class Loading : public ListingTest {
 protected:
  Loading() { folder.images({"a/1.png", "a/2.png", "c/3.png"}); }
  Corpus load(const LoadOptions& options = {}) const { return Corpus::load(source, options); }
};

TEST_F(Loading, ReportsBadFilesAndDropsAClassLeftEmpty) {
  folder.write("b/bad.png", "words");
  const Corpus corpus = load();
  EXPECT_THAT(corpus.dataset().classes, ElementsAre("a", "c"));
  EXPECT_EQ(corpus.label(2), 1);
  ASSERT_EQ(corpus.dataset().skipped.size(), 1U);
  EXPECT_EQ(corpus.dataset().skipped[0].path, folder.file("b/bad.png"));
  EXPECT_THAT(corpus.dataset().warnings, ElementsAre(HasSubstr("'b'")));
}

TEST_F(Loading, RefusesImagesMixedWithClips) {
  folder.tiff("c/clip.tif", noiseFrames(4));
  EXPECT_THAT([&] { load(); }, refusesWith("1 clip (such as " + folder.file("c/clip.tif").string()));
}

TEST_F(Loading, SkipsAStrayClipAmongImages) {
  folder.images({"c/4.png"});
  folder.tiff("c/clip.tif", noiseFrames(4));
  EXPECT_THAT(load().dataset().skipped.at(0).reason, HasSubstr("a clip of 4 frames"));
}

TEST_F(Loading, SeesDuplicatesAcrossFormatsAndDepths) {
  folder.image("c/4.png", noiseImage(1));
  folder.image("a/0.tif", converted(noiseImage(1), CV_16U, 257));
  const Corpus corpus = load();
  EXPECT_EQ(corpus.hash(0), corpus.hash(4));
  EXPECT_NE(corpus.hash(0), corpus.hash(1));
  EXPECT_THAT(corpus.dataset().warnings, ElementsAre(HasSubstr("in different classes")));
}

TEST_F(Loading, GivesThePixelsOfASingleFileAtAnyBudget) {
  folder.image("c/deep.png", noiseImage(1, CV_16UC3));
  for (const Preprocessing& preprocessing : {Preprocessing{}, {.shortestSide = 9}, {.tanTriggs = true}}) {
    for (const std::size_t budget : {0, 1500, 1 << 20}) {
      const Corpus corpus = load({preprocessing, true, budget});
      for (int sample = 0; sample < corpus.size(); ++sample) {
        const Picture got = corpus.media(sample, {}).still();
        const Picture wanted = openMedia(corpus.dataset().samples[sample].path, preprocessing, true, {}).still();
        EXPECT_TRUE(samePixels(got.frames, wanted.frames));
        EXPECT_EQ(std::tuple(got.step, got.bands.size(), got.shape()),
                  std::tuple(wanted.step, wanted.bands.size(), corpus.shape(sample)));
      }
    }
  }
}

TEST_F(Loading, DecodesAgainOnlyBeyondTheBudgetAndNoticesAChange) {
  const Corpus held = load();
  const Corpus beyond = load({.pixelBudget = 0});
  folder.image("a/1.png", noiseImage(9));
  EXPECT_EQ(held.media(0, {}).still().frames[0].data, held.atLeast({3, 3, 1}).media(0, {}).still().frames[0].data);
  EXPECT_NO_THROW(held.halves().perturbed({Perturbation::Kind::Blur, 1}, 1).media(0, {}));
  EXPECT_THAT([&] { beyond.media(0, {}); }, refusesWith("1.png has changed"));
}

TEST_F(Loading, FingerprintsPixelsAndLabelsButNotOptions) {
  const std::uint64_t before = load().fingerprint();
  EXPECT_EQ(load({{.shortestSide = 9}, true, 0}).fingerprint(), before);
  std::filesystem::rename(folder.file("a/2.png"), folder.file("c/2.png"));
  const std::uint64_t relabelled = load().fingerprint();
  EXPECT_NE(relabelled, before);
  folder.image("c/3.png", noiseImage(9));
  EXPECT_NE(load().fingerprint(), relabelled);
}

TEST_F(Loading, TakesTheWhiteLevelFromTrainingSamplesAlone) {
  folder.image("d/1.png", converted(noiseImage(1), CV_16U, 11));
  folder.image("d/2.png", noiseImage(1, CV_16U));
  folder.tiff("d/3.tif", {(cv::Mat_<float>(3, 3) << -2, 0, 0, 0, 0, 0, 0, 0, 0.5)});
  const Corpus corpus = load();
  EXPECT_EQ(corpus.whiteLevel(std::vector{0, 3, 5}), (WhiteLevel{4095, -2, 0.5}));
  EXPECT_EQ(corpus.whiteLevel(std::vector{4}).integerWhite, 65535);
  EXPECT_DOUBLE_EQ(corpus.media(4, corpus.whiteLevel(std::vector{3})).still().step, 4095.0 / 255);
  EXPECT_DOUBLE_EQ(corpus.media(4, corpus.whiteLevel(std::vector{0})).still().step, 257);
}

TEST_F(Loading, AtLeastASizeReportsTheSmallerSamples) {
  folder.image("b/small.png", noiseImage(1, CV_8U, {4, 30}));
  const Corpus corpus = load().atLeast({5, 5, 1});
  EXPECT_THAT(corpus.dataset().classes, ElementsAre("a", "c"));
  EXPECT_THAT(corpus.dataset().skipped.at(0).reason, HasSubstr("4×30 pixels, and these settings need 5×5"));
  EXPECT_THAT([&] { corpus.atLeast({99, 99, 1}); }, refusesWith("too small"));
}

TEST_F(Loading, HalvesShareNoPixel) {
  const cv::Mat odd = noiseImage(1, CV_8U, {9, 5});
  folder.image("a/1.png", odd);
  const Corpus halves = load().halves();
  EXPECT_TRUE(samePixels(halves.media(0, {}).still().frames[0], odd.colRange(0, 4)));
  EXPECT_TRUE(samePixels(halves.media(1, {}).still().frames[0], odd.colRange(5, 9)));
  EXPECT_THAT(halves.learnableSamples(), ElementsAre(0, 2, 4));
}

TEST_F(Loading, PerturbsBeforeItPreprocesses) {
  const Perturbation blur{Perturbation::Kind::Blur, 2};
  const Preprocessing shrinking{.shortestSide = 9};
  const Picture expected = preprocess(perturb(load().media(0, {}).still(), blur, 1), shrinking);
  EXPECT_TRUE(samePixels(load({shrinking}).perturbed(blur, 1).media(0, {}).still().frames, expected.frames));
}

TEST_F(Loading, StopsWhenAsked) {
  std::stop_source stop;
  EXPECT_THROW(Corpus::load(source, {}, Job(stop.get_token(), [&](const Progress&) { stop.request_stop(); })),
               Cancelled);
}

TEST(SyntheticData, IsWrittenLosslesslyWithDistinctSamplesAndMayBeWrittenAgain) {
  for (const int frames : {1, 5}) {
    const ScratchFolder folder;
    const SyntheticSpec spec{.classes = 11, .perClass = 2, .shape = {20, 15, frames}};
    writeSyntheticDataset(spec, folder.path());
    writeSyntheticDataset(spec, folder.path());
    const Corpus corpus = Corpus::load({folder.path()});
    EXPECT_EQ(corpus.dataset().classSizes(), std::vector(11, 2));
    EXPECT_THAT(corpus.dataset().classes, ::testing::Each(::testing::StartsWith("synthetic-")));
    EXPECT_THAT(corpus.dataset().warnings, IsEmpty());
    const auto first = folder.file("synthetic-fine-weave") /
                       (frames == 1 ? "synthetic-fine-weave-001.png" : "synthetic-fine-weave-001.tif");
    EXPECT_TRUE(samePixels(allFrames(openMedia(first, {}, false, {})), syntheticPicture(spec, 0, 0).frames));
  }
}

TEST(SyntheticData, IsNotWrittenAmongOtherFiles) {
  const ScratchFolder folder;
  folder.write("thesis.txt", "words");
  EXPECT_THAT([&] { writeSyntheticDataset({}, folder.path()); }, refusesWith("thesis.txt"));
}

}  // namespace
}  // namespace lbpw::testing
