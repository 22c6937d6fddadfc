#include <opencv2/imgcodecs.hpp>

#include "core/base/text.hpp"
#include "core/codecs/decode.hpp"
#include "tests/app/shell.hpp"

namespace lbpw::testing {

TEST_F(Lbpw, TheDefaultModelIsAutoAndLabelsItsTrainingFiles) {
  EXPECT_THAT(json("lbpw train data -o model.lbpm")["method"].get<std::string>(), ::testing::StartsWith("auto"));
  folder_.write("empty.png", "");
  const Json found = json("lbpw predict model.lbpm data/b data/c/0.png empty.png -o labels.csv");
  ASSERT_THAT(found["predictions"], SizeIs(9));
  EXPECT_EQ(found["predictions"][0]["path"], "data/b/0.png");
  EXPECT_EQ(found["predictions"][0]["label"], "b");
  EXPECT_EQ(found["predictions"][8]["label"], "c");
  EXPECT_EQ(found["skipped"][0]["path"], "empty.png");
  EXPECT_THAT(contents("labels.csv"), ::testing::StartsWith("path,label,confidence,familiar,skipped\ndata/b/0.png,b,"));
  EXPECT_THAT(contents("labels.csv"), ::testing::ContainsRegex("\nempty.png,,,,.*empty"));
  EXPECT_EQ(found["predictions"][0]["familiar"], true);
}

TEST_F(Lbpw, PredictFailsWhereItCanClassifyNothing) {
  train();
  EXPECT_THAT(refusal("lbpw predict model.lbpm missing.png"), HasSubstr("missing.png"));
  EXPECT_THAT(refusal("lbpw predict data/a/0.png data"), HasSubstr("data/a/0.png is not an LBP Workbench model"));
}

TEST_F(Lbpw, TrainReportsRecallsBesideTheBaselineAndRefusesAClassifierForAuto) {
  succeed("rm data/a/[0-3].png");
  const Json validation = json("lbpw train data --method mcmi:bits=5 -o model.lbpm")["validation"];
  EXPECT_EQ(validation["majority_baseline"], 0.4);
  EXPECT_THAT(validation["recall"], SizeIs(3));
  EXPECT_THAT(refusal("lbpw train data --classifier knn -o model.lbpm"),
              HasSubstr("--classifier would change nothing"));
}

TEST_F(Lbpw, TrainAddsToAModelWhoseFilesAreGone) {
  succeed("mkdir more && mv data/c more && lbpw train data --method mcmi:bits=5 -o model.lbpm && rm -r data");
  EXPECT_THAT(refusal("lbpw train more --add-to model.lbpm --bits 6 -o model.lbpm"),
              HasSubstr("--bits cannot go with --add-to"));
  const Json grown = json("lbpw train more --add-to model.lbpm -o model.lbpm");
  EXPECT_EQ(grown["classes"], Json({"a", "b", "c"}));
  EXPECT_EQ(grown["samples"], 24);
  EXPECT_EQ(json("lbpw predict model.lbpm more/c/0.png")["predictions"][0]["label"], "c");
}

TEST_F(Lbpw, AModelOfLandmarksSaysSoAndIsNotScoredOnItsOwnSamples) {
  EXPECT_THAT(succeed("lbpw train data --method lbp --classifier ridge --landmarks 12 -o model.lbpm"),
              HasSubstr("24 images in 3 classes, with 12 as landmarks"));
  EXPECT_THAT(refusal("lbpw evaluate data --model model.lbpm"), HasSubstr("keeps too few of them"));
}

TEST_F(Lbpw, TrainGivesNoAccuracyWhereNothingCouldBeValidated) {
  succeed("rm data/*/[1-7].png");
  EXPECT_THAT(succeed("lbpw train data -o model.lbpm"),
              AllOf(HasSubstr("Nothing could be validated"), Not(HasSubstr(" 0.0%"))));
  const Json trained = json("lbpw train data -o model.lbpm");
  EXPECT_TRUE(trained["validation"].is_null());
  EXPECT_TRUE(trained["bank"]["validation_accuracy"].is_null());
}

TEST_F(Lbpw, PredictAnswersEachLineOfStandardInputBeforeTheNextArrives) {
  train();
  // The second path is written only once the first answer can be read.
  const std::vector<std::string> lines = splitAt(succeed(R"(
      { printf '\357\273\277data/b/0.png\r\n\n'
        for try in $(seq 600); do [ -s answers ] && break; sleep 0.05; done
        [ -s answers ] && printf 'missing.png\n"data/c/0.png" '
      } | lbpw predict model.lbpm - --json > answers; cat answers)"),
                                                 '\n');
  ASSERT_THAT(lines, SizeIs(4));
  EXPECT_EQ(Json::parse(lines[0])["label"], "b");
  EXPECT_TRUE(Json::parse(lines[1]).contains("error"));
  EXPECT_EQ(Json::parse(lines[2])["label"], "c");
}

TEST_F(Lbpw, AToleratedErrorThatValidationCannotPromiseSendsAllToReview) {
  train();
  EXPECT_EQ(json("lbpw predict model.lbpm data/a/0.png --tolerated-error 1%")["predictions"][0]["review"], true);
  EXPECT_EQ(json("lbpw predict model.lbpm data/a/0.png --tolerated-error 0.3")["predictions"][0]["review"], false);
  EXPECT_THAT(refusal("lbpw predict model.lbpm data --tolerated-error 2"), HasSubstr("0.05 or 5%"));
}

TEST_F(Lbpw, AnImageModelLabelsAVideoFrameByFrame) {
  train();
  std::vector<cv::Mat> frames;
  for (const char* name : {"a/0", "a/1", "a/2", "c/0", "c/1"})
    frames.push_back(cv::imread(folder_.path() / "data" / (name + std::string(".png")), cv::IMREAD_GRAYSCALE));
  cv::imwritemulti(folder_.file("video.tif"), frames);
  const Json found = json("lbpw predict model.lbpm video.tif --figures out --figure-format svg");
  EXPECT_EQ(found["predictions"][4]["frame"], 4);
  ASSERT_THAT(found["segments"], SizeIs(2));
  EXPECT_EQ(found["segments"][1]["frame"], 3);
  EXPECT_EQ(found["segments"][1]["label"], "c");
  EXPECT_THAT(contents("out/timeline.svg"), HasSubstr("<svg"));
}

TEST_F(Lbpw, AuditPutsAMisfiledSampleFirstAndSuggestListsAsManyAsAsked) {
  train();
  EXPECT_THAT(json("lbpw suggest model.lbpm data --count 5")["predictions"], SizeIs(5));
  succeed("mv data/c/3.png data/a/stray.png");
  const Json first = json("lbpw audit data -o suspects.csv")["suspects"][0];
  EXPECT_EQ(first["path"], "data/a/stray.png");
  EXPECT_EQ(first["suggested"], "c");
  EXPECT_EQ(first["nearest"][0]["label"], "c");
  EXPECT_THAT(contents("suspects.csv"), ::testing::StartsWith("path,label,suggested,score\ndata/a/stray.png,a,c,"));
}

TEST_F(Lbpw, NumPyPandasAndLibsvmReadTheSameFeatures) {
  succeed("mv data/a 'data/=1+1'; mv data/b 'data/木材, \"b\"'; mv data/c/0.png data/c/$'\\xff'.png");
  train();
  succeed("for format in csv npy libsvm; do lbpw features model.lbpm data -o f.$format; done");
  EXPECT_EQ(succeed(R"(/usr/bin/python3 -X utf8 -c '
import numpy, pandas
table, rows, array = pandas.read_csv("f.csv"), pandas.read_csv("f.npy.rows.csv"), numpy.load("f.npy")
assert (table.iloc[:, 2:].to_numpy(numpy.float32) == array).all() and array.any()
assert table.iloc[:, :2].equals(rows.iloc[:, :2])
print(array.shape, *sorted(set(table.label)), sep="|")')"),
            "(24, 32)|'=1+1|c|木材, \"b\"\n");
  EXPECT_THAT(succeed("svm-train -q -t 0 -c 1e6 f.libsvm svm; svm-predict f.libsvm svm labels"), HasSubstr("(24/24)"));
}

TEST_F(Lbpw, MapsTellTheHalvesOfACollageApart) {
  train();
  cv::Mat collage;
  cv::hconcat(cv::imread(folder_.path() / "data/a/0.png"), cv::imread(folder_.path() / "data/c/0.png"), collage);
  cv::imwrite(folder_.file("collage.png"), collage);

  const Json map =
      json("lbpw class-map model.lbpm collage.png --stride 40 -o labels.tif --figures out --figure-format svg");
  EXPECT_EQ(map["labels"], Json::parse("[[0, 2]]"));
  EXPECT_THAT(contents(map["figures"][0]), HasSubstr("<svg"));
  const cv::Mat labels = readStoredImage(folder_.path() / "labels.tif").pixels;
  ASSERT_EQ(labels.size(), collage.size());
  EXPECT_EQ(cv::countNonZero(labels.colRange(0, 40)), 0);
  EXPECT_EQ(cv::countNonZero(labels.colRange(40, 80) != 2), 0);

  double rightMinusLeft = 0;
  const Json evidence = json("lbpw evidence model.lbpm collage.png --class c")["evidence"];
  for (const std::vector<double> row : evidence) {
    for (std::size_t column = 0; column < row.size() / 2; ++column) {
      rightMinusLeft += row[row.size() - 1 - column] - row[column];
    }
  }
  EXPECT_GT(rightMinusLeft, 0);
  EXPECT_THAT(refusal("lbpw evidence model.lbpm collage.png --class d"), HasSubstr("a, b, c"));
}

}  // namespace lbpw::testing
