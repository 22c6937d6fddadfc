#include "core/analysis/size_distribution.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/volume.hpp"
#include "tests/app/shell.hpp"

namespace lbpw::testing {

TEST_F(Lbpw, TheSegmentingSampleIsJudgedTrainedAndMappedWithAnyNumberOfThreads) {
  succeed("lbpw sample mosaics --task segment");
  const Json judged = json("lbpw evaluate mosaics");
  EXPECT_THAT(judged["classes"], ElementsAre("weave", "twill", "sand", "wood"));
  EXPECT_GT(judged["methods"][0]["accuracy"], 0.9);
  EXPECT_THAT(judged["methods"][0]["mean_iou_interval"], SizeIs(2));

  succeed(
      "lbpw train mosaics -o one.lbpm --threads 1 && lbpw train mosaics -o two.lbpm --threads 3 && cmp one.lbpm "
      "two.lbpm");
  folder_.write("empty.png", "");
  const Json found = json("lbpw predict one.lbpm mosaics/test/images/mosaic-3.png empty.png --maps maps -o shares.csv");
  EXPECT_EQ(found["predictions"][0]["map"], "maps/mosaic-3.png");
  EXPECT_EQ(found["skipped"][0]["path"], "empty.png");
  const cv::Mat right = readStoredImage(folder_.path() / "maps/mosaic-3.png").pixels ==
                        readStoredImage(folder_.path() / "mosaics/test/masks/mosaic-3.png").pixels;
  EXPECT_DOUBLE_EQ(cv::countNonZero(right) / double(right.total()), judged["methods"][0]["images"][0]["accuracy"]);
  EXPECT_THAT(contents("shares.csv"), ::testing::StartsWith("path,weave,twill,sand,wood,skipped\n"));

  for (const std::string folder : {"images", "masks"}) {
    EXPECT_THAT(refusal("lbpw predict one.lbpm mosaics/test/images --maps mosaics/test/" + folder),
                HasSubstr("overwrite"));
  }
  EXPECT_THAT(refusal("lbpw train mosaics -o mosaics/train/scribbles/mosaic-1.png"), HasSubstr("overwrite"));
  EXPECT_THAT(refusal("lbpw evaluate mosaics --classifier svm"), HasSubstr("--classifier does not apply"));
}

TEST_F(Lbpw, TheSampleVolumeIsSegmentedFromStrokesIntoAMapProbabilitiesAndSolids) {
  succeed("lbpw sample solids --volumes --task segment");
  EXPECT_EQ(json("lbpw train solids -o m.lbpm")["depth"]["trials"][0]["used"], true);
  const std::string predict = "lbpw predict m.lbpm solids/test/images ";
  const Json found = json(predict + "--maps maps --probabilities p --objects o.csv --min-volume 1e5um3");
  EXPECT_EQ(found["predictions"][0]["spacing"]["z"], 3);
  EXPECT_EQ(json("echo solids/test/images/solids.tif | lbpw predict m.lbpm - --spacing 2,2,4um")["spacing"]["z"], 4);
  EXPECT_EQ(found["sizes"][0]["objects"], 1);
  EXPECT_THAT(contents("o.csv"), ::testing::StartsWith("path,class,object,x,y,z,pixels,volume,equivalent_diameter,"));
  const auto volumeAt = [&](const char* file) {
    return Volume(PreparedSample(folder_.path() / file, {.keepBands = true}, {}), {});
  };
  const Volume map = volumeAt("maps/solids.tif");
  const Volume truth = volumeAt("solids/test/masks/solids.tif");
  const Volume probabilities = volumeAt("p/solids.tif");
  EXPECT_EQ(map.geometry().spacing, truth.geometry().spacing);
  ASSERT_EQ(map.frames(), truth.frames());
  double right = 0;
  for (int frame = 0; frame < map.frames(); ++frame) {
    const cv::Mat labels = map.frame(frame).frames[0];
    right += cv::mean(labels == truth.frame(frame).frames[0])[0] / 255 / map.frames();
    EXPECT_GT(cv::mean(probabilities.frame(frame).bands, labels == 2)[1], 0.5);
  }
  EXPECT_GT(right, 0.9);
  EXPECT_THAT(refusal(predict + "--pixel-size 1um"), HasSubstr("--spacing"));
}

TEST_F(Lbpw, TheParticleSampleEndsInATableInMicrometresAndASizeDistribution) {
  succeed("lbpw sample particles --particles && lbpw train particles -o m.lbpm");
  const std::string predict = "lbpw predict m.lbpm particles/test/images/particles-2.png ";
  const Json found = json(predict +
                          "--pixel-size 0.5um --object-class particle --min-area 5um2 --objects objects.csv "
                          "--figures figures --figure-format svg --probabilities p");
  const cv::Mat truth = readStoredImage(folder_.path() / "particles/test/masks/particles-2.png").pixels;
  const Prediction expected{
      .objects =
          measureObjects(truth, int(cv::norm(truth, cv::NORM_INF)), {{truth}}, {0.5, 0.5, "um"}, {{20}}).objects};
  const SizeDistribution sizes = sizeDistributions({&expected, 1}).at(0);
  ASSERT_THAT(found["sizes"], SizeIs(1));
  EXPECT_EQ(found["sizes"][0]["objects"], expected.objects.size());
  EXPECT_NEAR(found["sizes"][0]["d50"].get<double>() / sizes.byNumber(0.5), 1, 0.05);
  EXPECT_THAT(contents("objects.csv"), AllOf(HasSubstr(",area,equivalent_diameter,"), HasSubstr(",false,um\n")));
  EXPECT_THAT(contents("figures/size-distribution-particle.svg"), HasSubstr("D50"));
  const cv::Mat bands =
      readStoredImage(folder_.path() / found["predictions"][0]["probabilities"].get<std::string>()).pixels;
  EXPECT_EQ(bands.type(), CV_32FC2);
  EXPECT_NEAR(cv::mean(bands)[0] + cv::mean(bands)[1], 1, 1e-4);

  EXPECT_THAT(refusal(predict + "--min-area 5um2"), HasSubstr("needs the pixel size"));
  EXPECT_THAT(refusal(predict + "--pixel-size 0.5"), HasSubstr("--pixel-size takes"));
  EXPECT_THAT(refusal(predict + "--object-class pore"), HasSubstr("'matrix' and 'particle'"));
  EXPECT_THAT(refusal(predict + "--objects particles/classes.csv"), HasSubstr("overwrite"));
  EXPECT_THAT(refusal(predict + "--probabilities particles/test/images"), HasSubstr("overwrite"));
}

TEST_F(Lbpw, AFolderOfGoodImagesGivesVerdictsAndFloatMaps) {
  const Json trained = json("lbpw train data/a --task inspect --false-alarms 20% -o good.lbpm");
  EXPECT_EQ(trained["false_alarm_rate"], 0.2);
  const Json found = json("lbpw predict good.lbpm data/a/0.png --maps maps")["predictions"][0];
  EXPECT_EQ(found["label"], "good");
  const cv::Mat map = readStoredImage(folder_.path() / found["map"].get<std::string>()).pixels;
  EXPECT_EQ(map.type(), CV_32FC1);
  double highest = 0;
  cv::minMaxLoc(map, nullptr, &highest);
  EXPECT_EQ(found["score"], highest);

  const auto labelWith = [&](const std::string& rest) { return json("lbpw predict " + rest)["predictions"][0]; };
  const Json flagged = labelWith("good.lbpm data/a/0.png --threshold -5 --pixel-size 0.5mm");
  EXPECT_EQ(flagged["unit"], "mm");
  EXPECT_EQ(flagged["defects"][0]["physical_area"], flagged["defects"][0]["area"].get<double>() / 4);
  succeed("lbpw train data/a --task inspect --threshold -5 --min-area 1m2 --pixel-size 0.5mm -o sized.lbpm");
  EXPECT_EQ(labelWith("sized.lbpm data/a/0.png")["label"], "good");
  EXPECT_EQ(labelWith("sized.lbpm data/a/0.png --min-area 1")["label"], "defective");
  EXPECT_THAT(refusal("lbpw predict good.lbpm data/a/0.png --threshold 1 --false-alarms 1%"), HasSubstr("--threshold"));
  folder_.write("empty.png", "");
  const Json unreadable = labelWith("good.lbpm empty.png");
  EXPECT_EQ(unreadable["label"], "invalid");
  EXPECT_TRUE(unreadable["score"].is_null() && unreadable["reason"].is_string());
  EXPECT_THAT(refusal("lbpw train data --false-alarms 5% -o m.lbpm"), HasSubstr("does not apply"));
  EXPECT_THAT(refusal("lbpw train data --task segment -o m.lbpm"), HasSubstr("no labels for pixels"));
}

}  // namespace lbpw::testing
