#include <openjpeg.h>

#include "core/codecs/decode.hpp"
#include "tests/core/codecs/written_files.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {

std::filesystem::path writeJpeg2000(const std::filesystem::path& file, const std::vector<cv::Mat>& components,
                                    const Jpeg2000Kind& kind) {
  std::vector<opj_image_cmptparm_t> parts(components.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    parts[index].w = components[index].cols;
    parts[index].h = components[index].rows;
    parts[index].dx = parts[index].dy = components[0].cols / components[index].cols;
    parts[index].prec = kind.bits;
    parts[index].sgnd = kind.isSigned ? 1 : 0;
  }
  constexpr OPJ_COLOR_SPACE kSpaces[] = {OPJ_CLRSPC_GRAY, OPJ_CLRSPC_SRGB, OPJ_CLRSPC_SYCC};
  opj_image_t* image = opj_image_create(parts.size(), parts.data(), kSpaces[int(kind.space)]);
  image->x1 = components[0].cols;
  image->y1 = components[0].rows;
  image->comps[parts.size() - 1].alpha = kind.alpha ? 1 : 0;
  for (std::size_t index = 0; index < parts.size(); ++index)
    components[index].convertTo(cv::Mat(components[index].size(), CV_32S, image->comps[index].data), CV_32S);
  opj_cparameters_t settings;
  opj_set_default_encoder_parameters(&settings);
  settings.numresolution = 2;
  opj_codec_t* codec = opj_create_compress(file.extension() == ".j2k" ? OPJ_CODEC_J2K : OPJ_CODEC_JP2);
  opj_stream_t* stream = opj_stream_create_default_file_stream(file.c_str(), OPJ_FALSE);
  EXPECT_TRUE(opj_setup_encoder(codec, &settings, image) && opj_start_compress(codec, image, stream) &&
              opj_encode(codec, stream) && opj_end_compress(codec, stream));
  opj_stream_destroy(stream);
  opj_destroy_codec(codec);
  opj_image_destroy(image);
  return file;
}

namespace {

class Jpeg2000 : public ::testing::Test {
 protected:
  using enum Jpeg2000Kind::Space;
  SampleFolder folder;
  std::vector<cv::Mat> bands = noiseFrames(6);

  StoredFrame stored(const std::vector<cv::Mat>& components, const Jpeg2000Kind& kind,
                     const char* name = "a.jp2") const {
    return readStoredImage(writeJpeg2000(folder.file(name), components, kind));
  }
};

TEST_F(Jpeg2000, KeepsItsValuesAtEveryDepthAndSign) {
  for (int bits = 4; bits <= 20; ++bits) {
    for (const bool isSigned : {false, true}) {
      cv::Mat values(24, 32, CV_32S);
      const int least = isSigned ? -(1 << (bits - 1)) : 0;
      cv::RNG(bits).fill(values, cv::RNG::UNIFORM, least, least + (1 << bits));
      const StoredFrame frame = stored({values}, {bits, isSigned}, bits % 2 == 0 ? "a.jp2" : "a.j2k");
      EXPECT_TRUE(samePixels(converted(frame.pixels, CV_32S), values)) << bits << isSigned;
      EXPECT_EQ(frame.white, isSigned || bits == 8 || bits >= 16 ? 0 : (1 << bits) - 1) << bits;
    }
  }
}

TEST_F(Jpeg2000, KeepsEveryBandThatIsNotAlpha) {
  for (const int count : {2, 4, 6}) {
    const std::vector some(bands.begin(), bands.begin() + count);
    for (const auto space : {Grey, Rgb, Ycc})
      EXPECT_TRUE(samePixels(stored(some, {.space = space}).pixels, stacked(some))) << count;
  }
  EXPECT_TRUE(samePixels(stored({bands[0], bands[1], bands[2]}, {.space = Rgb}).pixels,
                         stacked({bands[2], bands[1], bands[0]})));
}

TEST_F(Jpeg2000, HasTheAlphaThatItDeclares) {
  const cv::Mat shape = bands[3] > 100;
  EXPECT_TRUE(samePixels(stored({bands[0], shape}, {.alpha = true}).alpha, shape));
  EXPECT_TRUE(samePixels(stored({bands[0], bands[1], bands[2], shape}, {.space = Rgb, .alpha = true}).alpha, shape));
  EXPECT_TRUE(stored({bands[0], shape}, {}).alpha.empty());
}

TEST_F(Jpeg2000, InSubsampledYccGivesItsColour) {
  for (const int gain : {1, 16}) {
    const auto flat = [&](int side, int value) { return cv::Mat(side, side, CV_32S, cv::Scalar(value * gain)); };
    const cv::Mat pixels = stored({flat(16, 124), flat(8, 86), flat(8, 182)}, {gain == 1 ? 8 : 12, false, Ycc}).pixels;
    EXPECT_LT(cv::norm(cv::mean(pixels) / gain - cv::Scalar(50, 100, 200), cv::NORM_INF), 1) << gain;
  }
}

TEST_F(Jpeg2000, HasAFourthBandAsAlphaForEarlierModels) {
  const auto file = writeJpeg2000(folder.file("a.jp2"), {bands.begin(), bands.begin() + 4}, {.space = Rgb});
  const StoredFrame frame = readStoredImage(file, true);
  EXPECT_TRUE(samePixels(frame.alpha, bands[3]));
  EXPECT_TRUE(samePixels(frame.pixels, stacked({bands[2], bands[1], bands[0]})));
}

}  // namespace
}  // namespace lbpw::testing
