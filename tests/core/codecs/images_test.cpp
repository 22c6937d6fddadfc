#include <tiffio.h>

#include <cstdio>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "core/codecs/decode.hpp"
#include "core/codecs/frame_reader.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using namespace std::string_literals;

class Images : public ::testing::Test {
 protected:
  SampleFolder folder;
  cv::Mat grey = noiseImage(1);
  cv::Mat colour = noiseImage(2, CV_8UC3);

  static Picture open(const std::filesystem::path& file, const WhiteLevel& white = {}) {
    return openMedia(file, {}, true, white).still();
  }
  static cv::Mat greyOf(const std::filesystem::path& file) { return open(file).frames.front(); }
  static cv::Mat recoloured(const cv::Mat& pixels, cv::ColorConversionCodes code) {
    cv::Mat result;
    cv::cvtColor(pixels, result, code);
    return result;
  }
};

TEST_F(Images, OfGreyAreTheSameInEveryLosslessFormat) {
  for (const char* name : {"a.png", "a.BMP", "a.tif", "a.pgm", "a.ras", "a.webp"}) {
    const Picture picture = open(folder.image(name, grey));
    EXPECT_TRUE(samePixels(picture.frames.front(), grey)) << name;
    EXPECT_TRUE(picture.bands.empty()) << name;
  }
}

TEST_F(Images, OfColourBecomeBt601GreyInEveryLosslessFormat) {
  cv::Mat exact;
  cv::transform(converted(colour, CV_32F), exact, cv::Matx13f(0.114F, 0.587F, 0.299F));
  const cv::Mat reference = greyOf(folder.image("a.png", colour));
  EXPECT_LT(cv::norm(converted(reference, CV_32F), exact, cv::NORM_INF), 0.51);
  for (const char* name : {"a.bmp", "a.tif", "a.ppm", "a.ras", "a.webp"}) {
    EXPECT_TRUE(samePixels(greyOf(folder.image(name, colour)), reference)) << name;
    EXPECT_TRUE(samePixels(open(folder.file(name)).bands, colour)) << name;
  }
}

TEST_F(Images, AsJpegEqualTheirLosslessCopy) {
  const auto jpeg = folder.image("a.jpg", colour);
  EXPECT_TRUE(samePixels(greyOf(jpeg), greyOf(folder.image("a.png", cv::imread(jpeg)))));
}

TEST_F(Images, AreReadByContentNotByName) {
  EXPECT_TRUE(samePixels(greyOf(folder.write("a.jpg", contentsOf(folder.image("a.png", grey)))), grey));
  EXPECT_THAT([&] { open(folder.write("b.png", "<html>Not found</html>")); }, refusesWith("not an image"));
  EXPECT_THAT([&] { open(folder.write("c.png", "")); }, refusesWith("empty"));
  EXPECT_THAT([&] { open(folder.image("d.png", noiseImage(1, CV_8U, {2, 9}))); }, refusesWith("too small"));
}

TEST_F(Images, ThatHoldEightBitsAtAnyDepthComeBackAsEightBit) {
  const cv::Mat reference = greyOf(folder.image("a.png", colour));
  for (const auto& [depth, gain] : {std::pair(CV_16U, 257.0),
                                    {CV_16U, 256},
                                    {CV_32F, 1.0 / 255},
                                    {CV_64F, 1.0 / 255},
                                    {CV_32F, 1},
                                    {CV_16S, 1},
                                    {CV_32S, 257}}) {
    const cv::Mat deep = converted(recoloured(colour, cv::COLOR_BGR2RGB), depth, gain);
    for (const int planes : {PLANARCONFIG_CONTIG, PLANARCONFIG_SEPARATE}) {
      EXPECT_TRUE(samePixels(greyOf(folder.tiff("a.tif", {deep}, {{TIFFTAG_PLANARCONFIG, planes}})), reference))
          << depth << " " << gain;
    }
  }
}

TEST_F(Images, KeepTextureInTheLowByte) {
  const cv::Mat deep = converted(grey, CV_16U, 1, 3 * 256);
  for (const char* name : {"a.png", "a.tif", "a.pgm"}) {
    const Picture picture = open(folder.image(name, deep), {.integerWhite = 1023});
    EXPECT_TRUE(samePixels(picture.frames.front(), deep)) << name;
    EXPECT_DOUBLE_EQ(picture.step, 1023.0 / 255);
  }
}

TEST_F(Images, ThatAreSignedOrFloatTakeTheTrainingRange) {
  const Picture picture =
      open(folder.tiff("a.tif", {converted(grey, CV_16S, 2, -100)}), {.floatBlack = -100, .floatWhite = 410});
  EXPECT_TRUE(samePixels(toLevels(picture, picture.frames.front()), converted(grey, CV_32F)));
}

TEST_F(Images, HaveTheirNonFinitePixelsMaskedAndFilled) {
  const cv::Mat stored = (cv::Mat_<float>(3, 3) << NAN, INFINITY, -INFINITY, 2.5, 3, 4, 5, 6, 7.5);
  const cv::Mat filled = (cv::Mat_<float>(3, 3) << 2.5, 3, 4, 2.5, 3, 4, 5, 6, 7.5);
  const Picture picture = open(folder.tiff("a.tif", {stored}));
  EXPECT_TRUE(samePixels(picture.frames.front(), filled));
  EXPECT_TRUE(samePixels(picture.mask, stored == filled));
  EXPECT_THAT([&] { open(folder.tiff("b.tif", {cv::Mat(3, 3, CV_32F, NAN)})); }, refusesWith("finite"));
}

TEST_F(Images, WithAlphaPaletteInksOrOneBitGiveTheirGrey) {
  const cv::Mat alpha(grey.size(), CV_8U, 255);
  const cv::Mat inverse = 255 - grey;
  const cv::Mat none = cv::Mat::zeros(grey.size(), CV_8U);
  const auto merged = [](const std::vector<cv::Mat>& planes) {
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
  };
  for (const auto& file : {folder.image("alpha.png", merged({grey, grey, grey, alpha})),
                           folder.tiff("alpha.tif", {merged({grey, grey, grey, alpha})}),
                           folder.tiff("palette.tif", {inverse}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}),
                           folder.tiff("white.tif", {inverse}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}),
                           folder.tiff("cmyk.tif", {merged({none, none, none, inverse})},
                                       {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}})}) {
    EXPECT_TRUE(samePixels(greyOf(file), grey)) << file;
  }
  cv::imwrite(folder.file("bit.png"), grey > 127, {cv::IMWRITE_PNG_BILEVEL, 1});
  EXPECT_TRUE(samePixels(greyOf(folder.file("bit.png")), grey > 127));
}

TEST_F(Images, AsCmykJpegGiveTheirColour) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&encoder);
  FILE* out = std::fopen(folder.file("a.jpg").c_str(), "wb");
  jpeg_stdio_dest(&encoder, out);
  encoder.image_width = encoder.image_height = 8;
  encoder.input_components = 4;
  encoder.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, 100, TRUE);
  jpeg_start_compress(&encoder, TRUE);
  cv::Mat inks(1, 8, CV_8UC4, cv::Scalar(255, 100, 0, 204));
  for (int y = 0; y < 8; ++y) jpeg_write_scanlines(&encoder, &inks.data, 1);
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  std::fclose(out);
  EXPECT_EQ(open(folder.file("a.jpg")).bands.at<cv::Vec3b>(4, 4), cv::Vec3b(0, 80, 204));
}

TEST_F(Images, WithAnOrientationEqualTheirUprightCopyInPreviewsToo) {
  const std::string plain = contentsOf(folder.image("plain.jpg", colour));
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif =
        "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + std::string(6, '\0');
    const auto photo = folder.write("photo.jpg", plain.substr(0, 2) + exif + plain.substr(2));
    const auto upright = folder.image("upright.png", cv::imread(photo));
    const auto scan = folder.tiff("scan.tif", {recoloured(cv::imread(folder.file("plain.jpg")), cv::COLOR_BGR2RGB)},
                                  {{TIFFTAG_ORIENTATION, orientation}});
    EXPECT_EQ(greyOf(photo).cols, orientation < 5 ? colour.cols : colour.rows);
    EXPECT_TRUE(samePixels(greyOf(photo), greyOf(upright))) << int(orientation);
    EXPECT_TRUE(samePixels(greyOf(scan), greyOf(upright))) << int(orientation);
    EXPECT_TRUE(samePixels(previewFrame(photo, 0, 12), previewFrame(upright, 0, 12)));
  }
}

TEST_F(Images, ThatAreCutOffAnywhereAreRefusedQuietly) {
  for (const std::string name : {"a.jpg", "a.png", "a.bmp", "a.tif", "a.ppm", "a.ras", "a.webp"}) {
    const std::string whole = contentsOf(folder.image(name, colour));
    ::testing::internal::CaptureStderr();
    for (std::size_t length = 1; length + 32 < whole.size(); length += 37) {
      EXPECT_THROW(open(folder.write("cut-" + name, whole.substr(0, length))), Error) << name << " " << length;
    }
    EXPECT_EQ(::testing::internal::GetCapturedStderr(), "") << name;
  }
}

TEST(DecodingErrors, AreNotBlamedOnMemoryWhileThereIsPlenty) {
  const auto decode = [] {
    errno = ENOMEM;
    refuseDamaged();
  };
  EXPECT_THAT([&] { withDecodingErrors(decode); }, refusesWith("damaged"));
}

TEST_F(Images, AsJpegAreWholeOnlyIfEveryBlockIsThere) {
  const std::string whole = contentsOf(folder.image("a.jpg", noiseImage(1, CV_8UC3, {64, 64})));
  EXPECT_THAT([&] { open(folder.write("b.jpg", whole.substr(0, whole.size() / 2) + "\xff\xd9")); },
              refusesWith("truncated"));
  EXPECT_TRUE(samePixels(greyOf(folder.write("c.jpg", whole + "a phone's trailer")), greyOf(folder.file("a.jpg"))));
}

TEST_F(Images, BeyondThePixelLimitAreRefusedFromTheirHeader) {
  std::string png = contentsOf(folder.image("a.png", grey));
  png.replace(16, 8, "\0\0\x75\x30\0\0\x75\x30"s);
  std::string jpeg = contentsOf(folder.image("a.jpg", grey));
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\x75\x30\x75\x30");
  for (const std::string& bytes : {png, jpeg, "P5 30000 30000 255\n1234"s}) {
    EXPECT_THAT([&] { open(folder.write("huge", bytes)); }, refusesWith("30000×30000"));
  }
}

TEST_F(Images, InPreviewsAreStretchedAndShrunk) {
  const auto file = folder.image("a.png", converted(grey, CV_16U, 1, 1000));
  double least = 1;
  double greatest = 0;
  cv::minMaxLoc(previewFrame(file, 0, 100).reshape(1), &least, &greatest);
  EXPECT_EQ(std::pair(least, greatest), std::pair(0.0, 255.0));
  EXPECT_EQ(previewFrame(file, 0, 12).type(), CV_8UC3);
  EXPECT_EQ(previewFrame(file, 0, 12).cols, 12);
}

}  // namespace
}  // namespace lbpw::testing
