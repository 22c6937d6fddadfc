#include <nlohmann/json.hpp>

#include "core/base/lists.hpp"
#include "core/evaluation/trial_keys.hpp"
#include "core/features/auto/kernel_weights.hpp"
#include "core/features/network/activation_cache.hpp"
#include "core/features/network/frozen_network.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/task.hpp"
#include "tests/support/method_runs.hpp"
#include "tests/support/task_scenes.hpp"
#include "tests/support/tiny_network.hpp"

namespace lbpw::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;
using TinyOutput = TinyNetwork::Output;

class WithNetwork : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!hasOnnxRuntime()) GTEST_SKIP() << "ONNX Runtime is not installed. Run scripts/test.";
  }
  std::filesystem::path written(const TinyNetwork& network) {
    return network.write(folder_.file(fmt::format("Net {}.onnx", ++count_)));
  }

  ScratchFolder folder_;
  int count_ = 0;
};

Picture colourNoise(cv::Size size) {
  Picture picture{{tiedNoise(size, 256, 1, 0)}};
  cv::merge(mapped(indicesBelow(3), [&](int band) { return tiedNoise(size, 256, 1, band + 1); }), picture.bands);
  return picture;
}

/// A row for each patch. The means and deviations are of red, green and blue.
cv::Mat1f plainActivations(const Picture& picture, const cv::Vec3d& means = {0.485, 0.456, 0.406},
                           const cv::Vec3d& deviations = {0.229, 0.224, 0.225}) {
  const cv::Mat1f filters = TinyNetwork().filters();
  const cv::Size grid = picture.bands.size() / 8;
  cv::Mat1f found(grid.area(), filters.rows);
  for (int cell = 0; cell < found.rows; ++cell) {
    for (int filter = 0; filter < filters.rows; ++filter) {
      double sum = 0;
      for (int at = 0; at < filters.cols; ++at) {
        const auto& pixel =
            picture.bands.at<cv::Vec3b>(cell / grid.width * 8 + at / 8 % 8, cell % grid.width * 8 + at % 8);
        sum += filters(filter, at) * (pixel[2 - at / 64] / 255.0 - means[at / 64]) / deviations[at / 64];
      }
      found(cell, filter) = float(std::max(sum, 0.0));
    }
  }
  return found;
}

std::vector<float> plainPooling(const cv::Mat1f& activations, TinyOutput output) {
  std::vector<float> means, deviations;
  for (int channel = 0; channel < activations.cols; ++channel) {
    cv::Scalar mean, deviation;
    cv::meanStdDev(activations.col(channel), mean, deviation);
    means.push_back(float(mean[0]));
    deviations.push_back(float(deviation[0]));
  }
  std::vector<float> pooled = means;
  if (output == TinyOutput::Tokens) pooled.insert(pooled.end(), means.begin(), means.end());
  if (output != TinyOutput::Vector) pooled.insert(pooled.end(), deviations.begin(), deviations.end());
  return pooled;
}

TEST_F(WithNetwork, WhatExportersWriteGivesThePlainFeatures) {
  const Picture picture = colourNoise({32, 32});
  for (const TinyOutput output : {TinyOutput::Map, TinyOutput::Tokens, TinyOutput::Vector}) {
    const std::vector<float> expected = plainPooling(plainActivations(picture), output);
    for (const TinyNetwork& tiny : {TinyNetwork{output},
                                    {output, 32},
                                    {output, 32, 2},
                                    {output, 32, 1, true},
                                    {.output = output, .side = 32, .weightFile = "weights.data"}}) {
      EXPECT_THAT(FrozenNetwork(written(tiny), "", "32").pooled(picture), Pointwise(FloatNear(1e-4F), expected))
          << count_;
    }
  }
}

TEST_F(WithNetwork, AFreeSizeKeepsTheImagesShape) {
  const Picture picture = colourNoise({64, 256});
  EXPECT_THAT(FrozenNetwork(written({TinyOutput::Tokens}), "", "128").pooled(picture),
              Pointwise(FloatNear(1e-4F), plainPooling(plainActivations(picture), TinyOutput::Tokens)));
  EXPECT_THAT([&] { FrozenNetwork(written({.side = 32}), "", "128"); }, refusesWith("takes only 32×32"));
}

TEST_F(WithNetwork, TheNormalisationIsTheSettingsOrElseTheFiles) {
  const Picture picture = colourNoise({32, 32});
  const auto normalisedBy = [&](const cv::Vec3d& means, double deviation) {
    return Pointwise(FloatNear(float(1e-4 / deviation)),
                     plainPooling(plainActivations(picture, means, cv::Vec3d::all(deviation)), TinyOutput::Map));
  };
  const auto file = written({.side = 32, .metadata = {{"mean", "[0.1, 0.2, 0.3]"}, {"std", "0.4"}}});
  EXPECT_THAT(FrozenNetwork(file).pooled(picture), normalisedBy({0.1, 0.2, 0.3}, 0.4));
  EXPECT_THAT(FrozenNetwork(file, "signed").pooled(picture), normalisedBy(cv::Vec3d::all(0.5), 0.5));
  EXPECT_THAT(FrozenNetwork(file, "51/102").pooled(picture), normalisedBy(cv::Vec3d::all(0.2), 0.4));
  EXPECT_THAT(FrozenNetwork(written({.side = 32, .takesBytes = true})).pooled(picture), normalisedBy({}, 1 / 255.0));
  EXPECT_THAT([&] { FrozenNetwork(file, "0.5/0"); }, refusesWith("deviations"));
}

TEST_F(WithNetwork, PixelsOutsideTheMaskChangeNothing) {
  const FrozenNetwork network(written({}), "", "32");
  Picture picture = colourNoise({40, 40});
  picture.mask = discMask({40, 40}) > 0;
  const std::vector<float> before = network.pooled(picture);
  picture.bands.setTo(255, ~picture.mask);
  EXPECT_EQ(network.pooled(picture), before);
}

TEST_F(WithNetwork, DenseFeaturesKeepTheirPlacesAndCoverAnyPicture) {
  const Picture picture = colourNoise({48, 32});
  for (const TinyNetwork& tiny : {TinyNetwork{}, {TinyOutput::Tokens}, {.channelsLast = true}}) {
    const FrozenNetwork network(written(tiny));
    const cv::Mat found = network.dense(picture, network.windowsOf({48, 32}).at(0), DenseUse::Objects);
    EXPECT_LT(cv::norm(found, plainActivations(picture), cv::NORM_INF), 0.01);
  }
  for (const int side : {0, 32}) {
    const FrozenNetwork network(written({.side = side}));
    for (const cv::Size size : {cv::Size(5, 3), cv::Size(700, 20), cv::Size(337, 401)}) {
      cv::Mat covered = cv::Mat::zeros(size, CV_8U);
      for (const auto& [core, outer, grid] : network.windowsOf(size)) {
        covered(core) += 1;
        EXPECT_TRUE((core & outer) == core && (outer & cv::Rect({}, size)) == outer && !grid.empty());
      }
      EXPECT_EQ(cv::countNonZero(covered != 1), 0);
    }
  }
  EXPECT_THAT(
      [&] {
        FrozenNetwork(written({TinyOutput::Vector})).windowsOf({9, 9});
      },
      refusesWith("only whole images"));
}

TEST_F(WithNetwork, ABadFileIsRefusedWithItsNameAndTheCause) {
  const std::string whole = TinyNetwork().bytes();
  std::string unknownOperation = whole;
  unknownOperation.replace(whole.find("Relu"), 4, "Rulu");
  TinyNetwork{.weightFile = "private.data"}.write(folder_.file("other.onnx"));
  create_symlink(folder_.file("private.data"), folder_.file("nets/link.data"));
  const auto keptIn = [](const std::string& file) { return TinyNetwork{.weightFile = file}.bytes(); };
  for (const auto& [bytes, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "empty"},
                                                        {"a,b\n1,2\n", "no ONNX file"},
                                                        {whole.substr(0, whole.size() / 2), "damaged"},
                                                        {unknownOperation, "Rulu"},
                                                        {networkOfNoImages(), "no image network"},
                                                        {keptIn("../private.data"), "outside its folder"},
                                                        {keptIn(folder_.file("private.data")), "outside its folder"},
                                                        {keptIn("link.data"), "outside its folder"},
                                                        {keptIn("lost.data"), "lost.data. The file does not exist"}}) {
    const std::filesystem::path file = folder_.write("nets/bad.onnx", bytes);
    EXPECT_THAT([&] { FrozenNetwork{file}; }, ::testing::AllOf(refusesWith(cause), refusesWith("bad.onnx")));
  }
}

TEST_F(WithNetwork, TheHashCoversWeightsInAnotherFile) {
  const auto hashWith = [&](int seed) {
    return FrozenNetwork(written({.side = 32, .weightFile = "weights.data", .seed = seed})).save().at("hash");
  };
  const nlohmann::json first = hashWith(1);
  EXPECT_NE(hashWith(2), first);
  EXPECT_EQ(hashWith(1), first);
}

TEST_F(WithNetwork, NoOutputReplacesATunedNetworkOrItsWeights) {
  const auto file = written({.side = 32, .weightFile = "weights.data"});
  const Experiment experiment{.methods = {{"network"}}, .tunings = {{.key = "file", .values = {file.string()}}}};
  for (const std::filesystem::path& output : {file, file.parent_path() / "weights.data"}) {
    RunFiles run(Overwrite::Yes);
    protectInputs(experiment, run);
    EXPECT_THAT([&] { run.writes(output); }, refusesWith("overwrite the input"));
  }
}

TEST_F(WithNetwork, TheKeyOfATunedNetworkCoversWeightsInAnotherFile) {
  const auto file = written({.side = 32, .weightFile = "weights.data"});
  writeTaskScenes(TaskKind::Classify, folder_.path() / "data", 6);
  const Experiment experiment{.data = {folder_.path() / "data"},
                              .methods = {{"auto"}},
                              .protocol = {.kind = Protocol::Kind::Folds, .folds = 2},
                              .tunings = {{"network", {file.string()}}}};
  const ExperimentPlan plan = planExperiment(experiment, corpusFor(experiment));
  const std::uint64_t first = TrialKeys(plan, {}).of(experiment);
  EXPECT_EQ(TrialKeys(plan, {}).of(experiment), first);
  written({.side = 32, .weightFile = "weights.data", .seed = 2});
  // A coarse clock may give both versions one time.
  const auto weights = folder_.file("weights.data");
  last_write_time(weights, last_write_time(weights) + std::chrono::seconds(2));
  EXPECT_NE(TrialKeys(plan, {}).of(experiment), first);
}

TEST_F(WithNetwork, AModelOfEveryTaskFindsItsMovedNetworkAndRefusesAnother) {
  const std::filesystem::path other = written({.side = 48, .seed = 2});
  for (const auto& [task, method] : {std::pair{TaskKind::Classify, "network:file="},
                                     {TaskKind::Classify, "network:pooling=last:file="},
                                     {TaskKind::Classify, "auto:cells=no:camera=fixed:network="},
                                     {TaskKind::Regress, "network:file="},
                                     {TaskKind::Segment, "filters:network="},
                                     {TaskKind::Inspect, "auto:network="}}) {
    SCOPED_TRACE(method + nameOf(task));
    const ScratchFolder own;
    const std::filesystem::path network = TinyNetwork{.side = 48}.write(own.file("Nets/a:b.onnx"));
    writeTaskScenes(task, own.path() / "data", task == TaskKind::Segment ? 1 : 3);
    Experiment experiment = experimentFor(task);
    experiment.data = {own.path() / "data"};
    experiment.methods = {MethodSpec::parse(method + network.native())};
    const Corpus corpus = corpusFor(experiment);
    const AnyModel trained = trainModel(experiment, corpus);
    const std::filesystem::path file = own.file("m.lbpm");
    saveModel(trained, file);
    EXPECT_THAT([&] { saveModel(trained, network, Overwrite::Yes); }, refusesWith("overwrite"));
    const auto answersOf = [&](const AnyModel& model) {
      const Prediction found = predictAll(model, {.samples = {corpus.dataset().samples.back()}}).predictions.at(0);
      return std::tuple(found.scores, found.areas, found.score, found.estimate.value);
    };

    rename(network, own.file("moved.onnx"));
    EXPECT_THAT([&] { readModelFile(file); }, refusesWith("a:b.onnx, which is not there"));
    EXPECT_THAT([&] { readModelFile(file, {}, other); }, refusesWith("another network"));
    EXPECT_EQ(answersOf(readModelFile(file, {}, own.file("moved.onnx")).model), answersOf(trained));
    rename(own.file("moved.onnx"), own.file("a:b.onnx"));
    copy_file(other, network);
    EXPECT_THAT(experimentOf(readModelFile(file).model).methods.front().text(),
                ::testing::HasSubstr(own.file("a:b.onnx").native()));
  }
}

TEST_F(WithNetwork, AutoLeansOnANetworkOnlyWhereItTellsTheClassesApart) {
  const std::string method =
      "auto:cells=no:camera=fixed:copies=no:orientation=any:network=" + written({.side = 32}).native();
  const auto shareFor = [&](const std::function<cv::Mat(int)>& imageOf) {
    const DescriptorPtr learned = descriptorNamed(method, trainingOn(mapped(indicesBelow(20), imageOf)));
    return learned->learned().bank.value_or(BankSummary{{BankPart()}}).parts.back().weight;
  };
  // Shrunk to the network's size, the finest chequers are gone.
  EXPECT_LT(shareFor([](int image) {
              const cv::Mat chequers = cv::repeat(cv::Mat(cv::Mat::eye(2, 2, CV_8U) * 40), 32, 32);
              return cv::Mat(streaks({64, 64}, {2, 2}, image) + (image % 2 == 0 ? chequers : chequers * 0 + 20));
            }),
            0.4);
  // Ignoring orientation, the bank cannot tell streaks along from streaks across.
  const auto lying = [](int image) {
    return streaks({32, 32}, image % 2 == 0 ? cv::Size(8, 1) : cv::Size(1, 8), image);
  };
  EXPECT_GT(shareFor(lying), 0.6);
}

TEST(LikeliestSetting, IsTheClearBestOrElseBetweenThoseThatCouldBe) {
  const auto tried = [](const std::vector<std::vector<double>>& merits) {
    return mapped(merits, [](const std::vector<double>& one) { return KernelWeights{.merits = one}; });
  };
  EXPECT_NEAR(likeliestOf({0, 1}, tried({{0.1, 0.2, 0.1}, {0.9, 0.9, 0.8}}), 0.7), 1, 1e-6);
  EXPECT_NEAR(likeliestOf({0, 1}, tried({{0.9, 0.1}, {0.1, 0.9}}), 0.7), 0.5, 1e-6);
  EXPECT_EQ(likeliestOf({0, 1}, tried({{}, {}}), 0.7), 0.7);
}

TEST(ActivationCache, MakesEachOnceAndAgainIfItWasDamaged) {
  const ScratchFolder folder;
  const cv::Mat input(1, 4, CV_8U, cv::Scalar(1));
  int made = 0;
  const auto make = [&] { return cv::Mat(2, 3, CV_32F, cv::Scalar(++made)); };
  const auto inNewRun = [&](const std::string& purpose, const cv::Mat& pixels) {
    return ActivationCache(folder.path(), 1 << 20, 1 << 20).remembered(purpose, pixels, make).at<float>(1, 2);
  };
  EXPECT_EQ(inNewRun("a", input), 1);
  EXPECT_EQ(inNewRun("a", input), 1);
  const std::filesystem::path entry = std::filesystem::directory_iterator(folder.path())->path();
  EXPECT_EQ(inNewRun("b", input), 2);
  EXPECT_EQ(inNewRun("a", input + 1), 3);
  std::string bytes = contentsOf(entry);
  bytes.back() ^= 1;
  folder.write(entry.filename(), bytes);
  EXPECT_EQ(inNewRun("a", input), 4);
  resize_file(entry, 9);
  EXPECT_EQ(inNewRun("a", input), 5);
  EXPECT_EQ(inNewRun("a", input), 5);

  ActivationCache unwritable(folder.write("file", "x") / "inside", 1 << 20, 1 << 20);
  unwritable.remembered("a", input, make);
  EXPECT_EQ(unwritable.remembered("a", input, make).at<float>(0), 6);
}

TEST(ActivationCache, StaysWithinItsBoundsAndLeavesOtherFiles) {
  const ScratchFolder folder;
  const std::filesystem::path other = folder.write("notes.txt", "mine");
  int made = 0;
  const auto make = [&] { return cv::Mat(1, 250, CV_32F, cv::Scalar(++made)); };
  ActivationCache cache(folder.path(), 16'000, 3'000);
  for (int image = 0; image < 30; ++image) cache.remembered(std::to_string(image), {}, make);
  std::uintmax_t size = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) size += file.file_size();
  EXPECT_THAT(size, ::testing::AllOf(::testing::Gt(8'000U), ::testing::Le(16'000U)));
  EXPECT_TRUE(exists(other));
  EXPECT_EQ(cache.remembered("29", {}, make).at<float>(0), 30);
  EXPECT_EQ(cache.remembered("0", {}, make).at<float>(0), 31);
}

}  // namespace
}  // namespace lbpw::testing
