#include <fmt/format.h>

#include "core/codecs/decode.hpp"
#include "core/codecs/ffmpeg.hpp"
#include "core/dataset/corpus.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

class Clips : public ::testing::Test {
 protected:
  SampleFolder folder;
  std::vector<cv::Mat> frames = noiseFrames(12);

  static std::vector<cv::Mat> framesOf(const std::filesystem::path& path) {
    return allFrames(openMedia(path, {}, false, {}));
  }
  std::filesystem::path frameFolder() const {
    for (std::size_t index = 0; index < frames.size(); ++index)
      folder.image(fmt::format("frames/f{}.png", index), frames[index]);
    return folder.file("frames");
  }
};

TEST_F(Clips, AreTheSameInEveryKindOfFile) {
  std::vector<cv::Mat> fractions = frames;
  for (cv::Mat& frame : fractions) frame = converted(frame, CV_64F, 1.0 / 255);
  for (const auto& path :
       {folder.video("a.avi", frames), folder.video("a b%d:.mkv", frames), folder.tiff("a.tif", frames), frameFolder(),
        folder.matlab("a.mat", frames), folder.matlab("b.mat", fractions, MAT_FT_MAT5, MAT_COMPRESSION_ZLIB),
        folder.matlab("c.mat", frames, MAT_FT_MAT73)}) {
    EXPECT_TRUE(samePixels(framesOf(path), frames)) << path;
    cv::Mat shown;
    cv::extractChannel(previewFrame(path, 10, 100), shown, 0);
    EXPECT_TRUE(samePixels(shown, frames[10])) << path;
  }
}

TEST_F(Clips, InColourTurnGreyAsImagesDo) {
  frames = noiseFrames(4, CV_8UC3);
  EXPECT_TRUE(samePixels(framesOf(folder.video("a.avi", frames)), framesOf(frameFolder())));
}

TEST_F(Clips, InYuvGiveTheirLumaOverTheFullRange) {
  for (const char chroma : {'\x80', '\x60'}) {
    const std::string frame =
        "FRAME\n" + std::string(4, '\x10') + std::string(4, '\xeb') + std::string(8, '\x59') + std::string(8, chroma);
    const auto file = folder.write("a/clip.y4m", fmt::format("YUV4MPEG2 W4 H4 F25:1 C420\n{0}{0}", frame));
    EXPECT_TRUE(samePixels(framesOf(file).at(1).col(0), cv::Mat(std::vector<uchar>{0, 255, 85, 85}, true)));
    EXPECT_EQ(Corpus::load({folder.path()}).hasColour(0), chroma != '\x80');
  }
}

TEST_F(Clips, FilmedUprightOnAPhoneAreTurnedUpright) {
  std::string bytes = contentsOf(folder.video("a.mp4", frames, "mp4v"));
  const std::string quarterTurnClockwise("\0\0\0\0\0\1\0\0\0\0\0\0\xff\xff\0\0\0\0\0\0", 20);
  bytes.replace(bytes.rfind("tkhd") + 44, 20, quarterTurnClockwise);
  cv::Mat turned;
  cv::rotate(framesOf(folder.file("a.mp4")).at(0), turned, cv::ROTATE_90_CLOCKWISE);
  EXPECT_TRUE(samePixels(framesOf(folder.write("b.mp4", bytes)).at(0), turned));
}

TEST_F(Clips, FromAFrontCameraAreMirrored) {
  std::string bytes = contentsOf(folder.video("a.mp4", frames, "mp4v"));
  bytes.replace(bytes.rfind("tkhd") + 44, 4, std::string("\xff\xff\0\0", 4));
  cv::Mat mirrored;
  cv::flip(framesOf(folder.file("a.mp4")).at(0), mirrored, 1);
  EXPECT_TRUE(samePixels(framesOf(folder.write("b.mp4", bytes)).at(0), mirrored));
}

TEST_F(Clips, InFullRangeAreTheSameInEightAndTenBits) {
  const auto clip = [&](const char* format, int depth, double gain) {
    std::string bytes = fmt::format("YUV4MPEG2 W32 H24 F25:1 {} XCOLORRANGE=FULL\n", format);
    for (const cv::Mat& frame : frames) {
      bytes += "FRAME\n";
      for (const cv::Mat& plane : {frame, cv::Mat(frame.size(), CV_8U, 128), cv::Mat(frame.size(), CV_8U, 128)}) {
        const cv::Mat stored = converted(plane, depth, gain);
        bytes.append(stored.ptr<char>(), stored.total() * stored.elemSize());
      }
    }
    return framesOf(folder.write("a.y4m", bytes));
  };
  EXPECT_TRUE(samePixels(clip("C444", CV_8U, 1), frames));
  EXPECT_TRUE(samePixels(clip("C444p10", CV_16U, 4), frames));
}

TEST_F(Clips, WithAHoleAreRefused) {
  for (const char* codec : {"MJPG", "FFV1"}) {
    std::string bytes = contentsOf(folder.video("a.avi", frames, codec));
    const std::size_t from = bytes.find("00dc", bytes.find("movi") + 3000);
    const std::size_t length = bytes.find("00dc", from + 4) - from;
    bytes.replace(from, length, length, '\0');
    EXPECT_THAT([&] { framesOf(folder.write("b.avi", bytes)); }, refusesWith("damaged")) << codec;
  }
}

TEST_F(Clips, HaveTheFramesThatDecodeWhateverTheHeaderClaims) {
  std::string bytes = contentsOf(folder.video("a.avi", frames));
  bytes[bytes.find("avih") + 24] = bytes[bytes.find("strh") + 40] = 14;
  EXPECT_TRUE(samePixels(framesOf(folder.write("b.avi", bytes)), frames));
}

TEST_F(Clips, ThatOpenInBlackKeepTheirDepth) {
  frames = noiseFrames(4, CV_16UC1);
  frames[0] = 0;
  EXPECT_TRUE(samePixels(framesOf(folder.tiff("a.tif", frames)), frames));
}

TEST_F(Clips, AsDeepVideoKeepTheirDepth) {
  frames = noiseFrames(3, CV_16UC1);
  std::string bytes = "YUV4MPEG2 W32 H24 F25:1 Cmono16\n";
  for (const cv::Mat& frame : frames) bytes += "FRAME\n" + std::string(frame.ptr<char>(), 2 * frame.total());
  EXPECT_TRUE(samePixels(framesOf(folder.write("a.y4m", bytes)), frames));
  EXPECT_THAT([&] { framesOf(folder.write("b.y4m", bytes.substr(0, bytes.size() - 100))); }, refusesWith("truncated"));
}

TEST_F(Clips, ThatAreCutOffAreRefused) {
  for (const auto& path :
       {folder.video("a.avi", frames), folder.video("a.mkv", frames), folder.video("a.mp4", frames, "mp4v"),
        folder.tiff("a.tif", frames), folder.matlab("a.mat", frames),
        folder.matlab("b.mat", frames, MAT_FT_MAT5, MAT_COMPRESSION_ZLIB),
        folder.matlab("c.mat", frames, MAT_FT_MAT73)}) {
    const std::string whole = contentsOf(path);
    ASSERT_EQ(framesOf(path).size(), frames.size()) << path;
    for (std::size_t tenths = 1; tenths < 9; ++tenths) {
      const auto cut = folder.write("cut" + path.extension().string(), whole.substr(0, whole.size() * tenths / 10));
      EXPECT_THAT([&] { framesOf(cut); }, refusesWith("truncated")) << path << " " << tenths;
    }
  }
}

TEST_F(Clips, LeaveTheHostItsLogHooks) {
  const std::vector paths{folder.video("a.avi", frames), folder.matlab("a.mat", frames)};
  static int heard = 0;
  ffmpeg().av_log_set_callback([](void*, int, const char*, va_list) { ++heard; });
  Mat_LogInitFunc("host", [](int, auto*) { ++heard; });
  for (int round = 0; round < 2; ++round) {
    for (const auto& path : paths) framesOf(path);
    heard = 0;
    Mat_Warning("From matio.");
    EXPECT_EQ(heard, 1);
    AVFormatContext* container = nullptr;
    ffmpeg().avformat_open_input(&container, folder.write("b.mp4", "No video.").c_str(), nullptr, nullptr);
    EXPECT_GT(heard, 1);
  }
}

TEST_F(Clips, AreNeverPlaylists) {
  folder.video("a.avi", frames);
  EXPECT_THAT([&] { framesOf(folder.write("list.avi", "ffconcat version 1.0\nfile a.avi\n")); },
              refusesWith("not an image or a video"));
}

TEST_F(Clips, WithABadFrameAreRefusedByItsName) {
  const auto path = frameFolder();
  folder.image("frames/f3.png", noiseImage(1));
  EXPECT_THAT([&] { framesOf(path); }, refusesWith("frame 4 is 24×17"));
  folder.image("frames/f3.png", noiseImage(1, CV_16U, frames[0].size()));
  EXPECT_THAT([&] { framesOf(path); }, refusesWith("differ in depth"));
  folder.write("frames/f3.png", "");
  EXPECT_THAT([&] { framesOf(path); }, refusesWith("f3.png: The file is empty"));
}

TEST_F(Clips, DoNotAriseFromAThumbnailPage) {
  const cv::Mat thumbnail = noiseImage(1, CV_8U, {8, 6});
  EXPECT_TRUE(samePixels(framesOf(folder.tiff("a.tif", {frames[0], thumbnail})), {frames[0]}));
  EXPECT_TRUE(samePixels(framesOf(folder.tiff("b.tif", {thumbnail, frames[0]})), {frames[0]}));
  EXPECT_THAT(
      [&] {
        framesOf(folder.tiff("c.tif", {frames[0], noiseImage(1, CV_8U, {30, 24})}));
      },
      refusesWith("differ in size"));
}

TEST_F(Clips, InAMatlabFileWithSeveralVolumesAreNotGuessed) {
  const auto file = folder.matlab("a.mat", frames, MAT_FT_MAT5, MAT_COMPRESSION_NONE, {"clip", "mask"});
  EXPECT_THAT([&] { framesOf(file); }, refusesWith("'clip' and 'mask'"));
}

TEST_F(Clips, ThatAreLongStreamInOverlappingRuns) {
  frames = noiseFrames(70, CV_8U, {512, 512});
  folder.tiff("a/long.tif", frames);
  const Corpus corpus = Corpus::load({folder.path()}, {.pixelBudget = 0});
  int next = 0;
  int runs = 0;
  corpus.media(0, {}).forEachRun(2, [&](const Picture& run, int first) {
    EXPECT_EQ(first, runs++ == 0 ? 0 : next - 2);
    EXPECT_GT(run.frames.size(), 2U);
    next = first + int(run.frames.size());
    EXPECT_TRUE(samePixels(run.frames, {frames.begin() + first, frames.begin() + next}));
  });
  EXPECT_EQ(next, 70);
  EXPECT_GT(runs, 2);

  const auto harmed = [](const Corpus& view) {
    return allFrames(view.halves().perturbed({Perturbation::Kind::Noise, 9}, 1).media(1, {}));
  };
  EXPECT_TRUE(samePixels(harmed(corpus), harmed(Corpus::load({folder.path()}))));

  std::stop_source stop;
  const Media media = corpus.media(0, {}, Job(stop.get_token(), nullptr));
  EXPECT_THROW(media.forEachRun(0, [&](const Picture&, int) { stop.request_stop(); }), Cancelled);
  frames.pop_back();
  folder.tiff("a/long.tif", frames);
  EXPECT_THAT([&] { allFrames(corpus.media(0, {})); }, refusesWith("long.tif has changed"));
}

}  // namespace
}  // namespace lbpw::testing
