#include "core/codecs/decode.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

const std::vector<Preprocessing> kPreprocessings{{},
                                                 {.shortestSide = 30},
                                                 {.size = cv::Size(50, 44)},
                                                 {.tanTriggs = true},
                                                 {.bands = {3, 1}},
                                                 {.range = PixelRange{0, 2000}}};

/// Deep colour, so that scale and bands both matter.
PixelArray deepSample(int seed, MediaKind kind) {
  PixelArray array;
  for (int frame = 0; frame < (kind == MediaKind::Clip ? 7 : 1); ++frame)
    array.frames.push_back(noiseImage(10 * seed + frame, CV_16UC3, {40, 36}) & cv::Scalar::all(4095));
  return array;
}

/// Calls `check` with every method, fitted on a few samples of each kind that it takes.
void forEveryMethod(const std::function<void(const Descriptor&, const WhiteLevel&, MediaKind)>& check) {
  for (const MediaKind kind : {MediaKind::Image, MediaKind::Clip}) {
    Dataset dataset{{"a", "b"}};
    std::vector<PixelArray> arrays;
    for (int sample = 0; sample < 6; ++sample) {
      dataset.samples.push_back({.label = sample % 2});
      arrays.push_back(deepSample(sample + 1, kind));
    }
    const Corpus corpus = Corpus::fromArrays(dataset, arrays, {.keepColour = true});
    const TrainingSet training(corpus, corpus.learnableSamples(), 1);
    for (const Method& method : allMethods()) {
      if (!method.accepts(kind) || method.name == "custom" || method.name == "network") continue;
      SCOPED_TRACE(method.name + (kind == MediaKind::Clip ? " on clips" : ""));
      const ResolvedMethod resolved = resolve({method.name}, {}, kind);
      check(*(method.fit ? method.fit(resolved.arguments, training, {}).descriptor
                         : method.restore(resolved.arguments, {})),
            training.white(), kind);
    }
  }
}

TEST(EveryMethod, DescribesAFileLikeItsArrayAndIgnoresPixelsOutsideTheMask) {
  const SampleFolder folder;
  cv::Mat mask(36, 40, CV_8U, 255);
  mask(cv::Rect(0, 0, 9, 7)) = 0;
  const SampleRegion region{.mask = folder.image("mask.png", mask)};
  forEveryMethod([&](const Descriptor& descriptor, const WhiteLevel& white, MediaKind kind) {
    const PixelArray array = deepSample(0, kind);
    PixelArray spoilt{{}, mask};
    const std::string name = kind == MediaKind::Clip ? "clip" : "image";
    for (const cv::Mat& frame : array.frames) {
      const std::filesystem::path file = name + "/" + std::to_string(spoilt.frames.size()) + ".png";
      if (!std::filesystem::exists(folder.file(file))) folder.image(file, frame);
      spoilt.frames.push_back(frame.clone().setTo(cv::Scalar(65535, 0, 9), ~mask));
    }
    const std::filesystem::path file = folder.file(kind == MediaKind::Clip ? "clip" : "image/0.png");
    for (const Preprocessing& preprocessing : kPreprocessings) {
      const auto features = [&](const SampleSource& source) {
        return descriptor.describe(openMedia(source, preprocessing, true, white), {});
      };
      const FeatureVector whole = features(file);
      const FeatureVector masked = features(spoilt);
      EXPECT_TRUE(features(array) == whole);
      EXPECT_TRUE(features({file, nullptr, region}) == masked);
      EXPECT_FALSE(masked == whole);
    }
  });
}

}  // namespace
}  // namespace lbpw::testing
