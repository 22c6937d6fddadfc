#include "core/tasks/classify/model.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "core/analysis/audit.hpp"
#include "core/analysis/drift.hpp"
#include "core/analysis/timeline.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/manifest_file.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/feature_extractor.hpp"
#include "core/tasks/classify/model_state.hpp"
#include "tests/core/store/stored.hpp"
#include "tests/support/plain_patterns.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Noise smeared along its rows, about level 120.
cv::Mat smeared(int length, std::uint64_t seed, int side = 36) {
  cv::Mat image(side, side, CV_8UC1);
  cv::RNG(scramble(seed)).fill(image, cv::RNG::UNIFORM, 40, 200);
  cv::blur(image, image, {length, 1});
  return image;
}

using ImageMaker = std::function<cv::Mat(int label, std::uint64_t seed)>;

cv::Mat shortOrLong(int label, std::uint64_t seed) { return smeared(label == 0 ? 2 : 6, seed); }

Model modelOf(const std::string& method, const ImageMaker& make, int count = 24,
              const Preprocessing& preprocessing = {}) {
  std::vector<cv::Mat> images(count);
  std::vector<std::string> labels(count);
  for (int index = 0; index < count; ++index) {
    images[index] = make(index % 2, index);
    labels[index] = index % 2 == 0 ? "a" : "b";
  }
  return Model::train({.preprocessing = preprocessing, .methods = {MethodSpec::parse(method)}}, images, labels);
}

Dataset arraysOf(const ImageMaker& make, int count = 20) {
  Dataset dataset;
  for (int index = 0; index < count; ++index) {
    dataset.samples.push_back({.path = std::to_string(index),
                               .pixels = std::make_shared<PixelArray>(PixelArray{{make(index % 2, 1000 + index)}})});
  }
  return dataset;
}

int rightOf20(const Model& model, const ImageMaker& make) {
  int right = 0;
  for (int index = 0; const Prediction& one : model.predict(arraysOf(make)).predictions)
    right += one.label == index++ % 2 ? 1 : 0;
  return right;
}

ImageMaker through(const std::function<cv::Mat(const cv::Mat&)>& change) {
  return [change](int label, std::uint64_t seed) { return change(shortOrLong(label, seed)); };
}

cv::Mat darkened(const cv::Mat& image) { return image * 0.7; }

cv::Mat defocused(const cv::Mat& image) {
  cv::Mat soft;
  cv::GaussianBlur(image, soft, {}, 1);
  return soft;
}

std::vector<std::string> dependenceOf(const Model& model) {
  return model.learned().bank.value_or(BankSummary{}).dependsOn.value_or(std::vector<std::string>{"unknown"});
}

TEST(Model, FromArraysAnswersAsFromFilesAtAnyDepthAndPreprocessing) {
  const ImageMaker twelveBits = [](int label, std::uint64_t seed) {
    cv::Mat deep;
    shortOrLong(label, seed).convertTo(deep, CV_16U, 15.9);
    return deep;
  };
  const ScratchFolder folder;
  // By class and then by number, as a folder lists them.
  std::vector<cv::Mat> images;
  std::vector<std::string> labels;
  for (int index = 0; index < 12; ++index) {
    writeImage(
        folder.file("data/" + labels.emplace_back(index < 6 ? "a" : "b") + "/" + std::to_string(10 + index) + ".png"),
        images.emplace_back(twelveBits(index / 6, index)));
  }
  writeImage(folder.file("new.png"), twelveBits(1, 99));
  for (const char* method : {"mcmi:bits=5:coding=ternary", "auto"}) {
    for (const Preprocessing& preprocessing : {Preprocessing{}, Preprocessing{.shortestSide = 24, .tanTriggs = true}}) {
      const Experiment experiment{
          .data = {folder.file("data")}, .preprocessing = preprocessing, .methods = {MethodSpec::parse(method)}};
      EXPECT_EQ(Model::train(experiment, images, labels).predict(twelveBits(1, 99)).scores,
                Model::train(experiment, corpusFor(experiment)).predict(folder.file("new.png")).scores)
          << method;
    }
  }
}

TEST(Model, RefusesAnUnusableArrayAndNamesSkippedFilesBehindAFailure) {
  EXPECT_THAT([] { modelOf("mcmi", shortOrLong).predict(smeared(2, 1, 4)); }, refusesWith("too small"));
  EXPECT_THAT([] { modelOf("mcmi", [](int label, auto seed) { return smeared(2, seed, label == 0 ? 36 : 4); }); },
              refusesWith("had to be skipped"));
}

TEST(Model, FailsWhenMemoryRunsOutAndDoesNotSkipTheSample) {
  const auto exhausted = [](std::size_t, const Media&) -> FeatureVector { throw OutOfMemory(); };
  EXPECT_THROW(describeInBatches({}, arraysOf(shortOrLong, 2), exhausted, {}, {}), std::bad_alloc);
}

TEST(Model, OfFormat1CannotTellWhatIsFamiliar) {
  const Model model = loadModel(fixture("auto.lbpm"));
  EXPECT_EQ(model.predict(fixture("probe.png")).familiar, std::nullopt);
  EXPECT_FALSE(driftOf(model, {}));
}

TEST(FeatureExtractor, NeedsLabelsOnlyIfItsMethodLearns) {
  const Corpus labelled = streakedCorpus({32, 32}, 4, 1);
  const Corpus one = Corpus::fromArrays({.samples = {{}}}, {{{noiseImage(1)}}});
  const Experiment fixed{.methods = {{"lbp"}}};
  EXPECT_EQ(FeatureExtractor::train(fixed, one).dimension(), FeatureExtractor::train(fixed, labelled).dimension());
  EXPECT_THAT([&] { FeatureExtractor::train({.methods = {{"mcmi"}}}, one); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("learns from labels")));
}

TEST(FeatureExtractor, GivesAModelsFeaturesWithoutItsClassifierAlsoWhenRestored) {
  const Corpus corpus = streakedCorpus({32, 32}, 4, 1);
  for (const char* method : {"auto", "mcmi:bits=5"}) {
    const Experiment experiment{.methods = {MethodSpec::parse(method)}, .classifier = {.pca = 4}};
    const auto featuresBy = [](const auto& learner) {
      std::vector<FeatureVector> all;
      learner.features(arraysOf(shortOrLong, 2), [&](const Sample&, const FeatureVector& one) { all.push_back(one); });
      return all;
    };
    const auto features = featuresBy(FeatureExtractor::restore(FeatureExtractor::train(experiment, corpus).save()));
    ASSERT_EQ(features.size(), 2);
    EXPECT_EQ(features, featuresBy(Model::train(experiment, corpus))) << method;
  }
}

TEST(AutoModel, SurvivesAChangedCameraAndFindsABlankFrameUnfamiliar) {
  const Model model = modelOf("auto", shortOrLong, 40);
  EXPECT_THAT(dependenceOf(model), IsEmpty());
  EXPECT_EQ(rightOf20(model, through(darkened)), 20);
  EXPECT_GE(rightOf20(model, through(defocused)), 19);
  EXPECT_EQ(model.predict(cv::Mat(36, 36, CV_8UC1, cv::Scalar(9))).familiar, false);
  EXPECT_EQ(model.predict(cv::Mat(shortOrLong(0, 5) / 20)).familiar, false);
}

TEST(AutoModel, FindsFewNewSamplesOfItsClassesUnfamiliar) {
  const Model model = modelOf("auto", shortOrLong, 150);
  int flagged = 0;
  for (int index = 0; index < 100; ++index)
    flagged += model.predict(shortOrLong(index % 2, 5000 + index)).familiar.value() ? 0 : 1;
  EXPECT_LE(flagged, 10);
}

TEST(AutoModel, DescribesAVeryLargeImageFromStripsAsItDoesAPartOfIt) {
  const Model model = modelOf("auto:cells=no:camera=fixed", shortOrLong, 12);
  const auto featuresOf = [&](const cv::Mat& image) {
    return model.state().pipeline.project(Media(Picture{{image}}), {}).values;
  };
  const cv::Mat large = smeared(2, 77, 1900);
  const std::vector<float> part = featuresOf(large(cv::Rect(0, 0, 700, 700)).clone());
  EXPECT_LT(cv::norm(featuresOf(large), part), 0.15 * cv::norm(featuresOf(smeared(6, 78, 700)), part));
}

TEST(AutoModel, DependsOnExposureWhereOnlyThatTellsTheClassesApart) {
  const ImageMaker make = [](int label, std::uint64_t seed) {
    return cv::Mat(smeared(3, seed) * (label == 0 ? 0.9 : 1));
  };
  const Model model = modelOf("auto", make);
  EXPECT_THAT(dependenceOf(model), ::testing::Contains("exposure"));
  EXPECT_EQ(rightOf20(model, make), 20);
}

TEST(AutoModel, StillTellsSharpFromBlurredWhereThoseAreTheClasses) {
  const ImageMaker make = [](int label, std::uint64_t seed) {
    return label == 0 ? smeared(1, seed) : defocused(smeared(1, seed));
  };
  EXPECT_EQ(rightOf20(modelOf("auto", make), make), 20);
}

TEST(AutoModel, FindsTheOneBandOfManyThatTellsTheClassesApart) {
  const ImageMaker make = [](int label, std::uint64_t seed) {
    std::vector<cv::Mat> bands(9);
    for (int band = 0; band < 9; ++band) bands[band] = smeared(4, 9 * seed + band, 24);
    if (label == 1) bands[6] = smeared(4, 9 * seed + 6, 24).t();
    cv::Mat merged;
    cv::merge(bands, merged);
    return merged;
  };
  const Model model = modelOf("auto", make);
  EXPECT_EQ(rightOf20(model, make), 20);
  cv::Mat fewer;
  cv::merge(std::vector{smeared(2, 1), smeared(2, 2)}, fewer);
  EXPECT_THAT([&] { model.predict(fewer); }, refusesWith("trained on 9"));
}

TEST(AutoModel, KeepsItsSmallerSizesThoughSomeSamplesAreThumbnails) {
  const Model model = modelOf(
      "auto", [](int label, std::uint64_t seed) { return smeared(2 + 4 * label, seed, seed < 4 ? 14 : 64); }, 12);
  EXPECT_THAT(model.learned().bank.value_or(BankSummary{}).parts,
              ::testing::Contains(::testing::Field(&BankPart::name, "Learned patterns, 1/4 size")));
}

TEST(Drift, NamesHowABatchHasChangedAndNothingIfItHasNot) {
  const ImageMaker smooth = through([](const cv::Mat& image) {
    cv::Mat soft;
    cv::GaussianBlur(image, soft, {}, 0.7);
    return soft;
  });
  const Model model = modelOf("lbp", smooth);
  const auto changesOf = [&](const std::function<cv::Mat(const cv::Mat&)>& change) {
    const Dataset batch = arraysOf([&](int label, std::uint64_t seed) { return change(smooth(label, seed)); });
    return driftOf(model, model.predict(batch).predictions).value_or(Drift{{"unknown"}}).changes;
  };
  EXPECT_THAT(changesOf([](const cv::Mat& image) { return image; }), IsEmpty());
  EXPECT_THAT(changesOf(darkened), ::testing::Contains("darker"));
  EXPECT_THAT(changesOf(defocused), ::testing::Contains("blurred"));
  EXPECT_THAT(changesOf([](const cv::Mat& image) { return cv::Mat(image - 15 + smeared(1, 7) / 8); }),
              ::testing::Contains("noisier"));
}

TEST(Timeline, FindsWhereALongClipChangesItsClass) {
  const Model model = Model::train({.methods = {MethodSpec::parse("mcmi:bits=5")}}, streakedCorpus({32, 32, 6}, 8, 1));
  Random random(3);
  PixelArray video{streakedNoise({32, 32, 12}, 0, random).frames};
  std::ranges::copy(streakedNoise({32, 32, 14}, 2, random).frames, std::back_inserter(video.frames));
  const Timeline timeline = timelineOf(model, video, {.stride = 6});
  ASSERT_EQ(timeline.found.predictions.size(), 5);
  const std::vector<Timeline::Segment> segments = timeline.segments();
  ASSERT_EQ(segments.size(), 2);
  EXPECT_EQ(segments[1].label, 2);
  EXPECT_EQ(segments[1].frames.first, 12);
  EXPECT_EQ(segments[1].frames.count, 14);
}

TEST(Suggestions, AreTheUnseenKindsAndNotTheirLookAlikes) {
  const ImageMaker pool = [](int label, std::uint64_t seed) {
    if (seed < 1004) return cv::Mat(smeared(6, 1).t());
    return seed == 1010 ? defocused(defocused(smeared(1, seed))) : shortOrLong(label, seed);
  };
  const Predictions found = suggestForLabelling(modelOf("lbp", shortOrLong), arraysOf(pool), 2);
  ASSERT_EQ(found.predictions.size(), 2);
  EXPECT_THAT((std::vector{found.predictions[0].path.string(), found.predictions[1].path.string()}),
              ::testing::UnorderedElementsAre("0", "10"));
}

TEST(Manifest, KeepsValidationSamplesOutOfTraining) {
  const ScratchFolder folder;
  for (const std::string name : {"train/a/1.png", "train/b/2.png", "val/a/3.png", "test/a/4.png"})
    writeImage(folder.file("data/" + name), smeared(2, 1));
  saveManifest({folder.path() / "data"}, folder.file("labels.csv"));
  EXPECT_THAT(mapped(listDataset({folder.file("labels.csv")}).samples, &Sample::role),
              ::testing::UnorderedElementsAre(Role::Train, Role::Train, Role::Unassigned, Role::Test));
}

TEST(Manifest, HoldsTheCorrectedDatasetAndNeverReplacesAnExcludedFile) {
  const ScratchFolder folder;
  for (const char* name : {"a/=1.png", "a/2, b.png", "a/3.png", "b/4.png", "b/5.png"})
    writeImage(folder.file(std::string("data/") + name), smeared(2, name[2]));
  const DataSource source{.path = folder.path() / "data", .corrections = {{"a/3.png", "b"}, {"b/5.png", ""}}};
  saveManifest(source, folder.file("labels.csv"));
  const Dataset listed = listDataset({folder.file("labels.csv")});
  EXPECT_THAT(listed.classSizes(), ElementsAre(2, 2));
  EXPECT_THAT(listed.skipped, IsEmpty());
  EXPECT_THAT([&] { saveManifest(source, folder.file("data/b/5.png")); }, refusesWith("overwrite"));
}

}  // namespace
}  // namespace lbpw::testing
