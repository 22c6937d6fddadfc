#include <fmt/format.h>
#include <png.h>
#include <sys/resource.h>
#include <tiffio.h>

#include <csignal>
#include <opencv2/imgcodecs.hpp>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/image/mask.hpp"
#include "tests/core/codecs/written_files.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using namespace std::string_literals;
using Path = std::filesystem::path;

class Formats : public ::testing::Test {
 protected:
  SampleFolder folder;
  cv::Mat grey = noiseImage(1);
  cv::Mat twelveBit = noiseImage(2, CV_16U) & 4095;

  static Picture open(const Path& file, const Preprocessing& preprocessing = {}) {
    return openMedia(file, preprocessing, true, {}).still();
  }
  static cv::Mat greyOf(const Path& file) { return open(file).frames.front(); }

  /// A grey TIFF of one strip, which holds `bytes` as they are.
  Path rawTiff(const std::string& bytes, int bits, const std::function<void(TIFF*)>& addFields = {}) const {
    TIFF* out = TIFFOpen(folder.file("raw.tif").c_str(), "w");
    TIFFSetField(out, TIFFTAG_IMAGEWIDTH, grey.cols);
    TIFFSetField(out, TIFFTAG_IMAGELENGTH, grey.rows);
    TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (addFields) addFields(out);
    TIFFWriteRawStrip(out, 0, const_cast<char*>(bytes.data()), tmsize_t(bytes.size()));
    TIFFClose(out);
    return folder.file("raw.tif");
  }

  Path describedTiff(const std::vector<cv::Mat>& pages, const std::string& description) const {
    TIFF* tiff = TIFFOpen(folder.file("stack.tif").c_str(), "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    for (const cv::Mat& page : pages) {
      TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.cols);
      TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.rows);
      TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, int(8 * page.elemSize()));
      TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
      TIFFWriteRawStrip(tiff, 0, page.data, tmsize_t(page.total() * page.elemSize()));
      TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return folder.file("stack.tif");
  }

  Path greyPng(const std::string& packed, int bits) const {
    FILE* out = std::fopen(folder.file("packed.png").c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, out);
    png_set_IHDR(png, info, grey.cols, grey.rows, bits, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (int y = 0; y < grey.rows; ++y)
      png_write_row(png, reinterpret_cast<png_const_bytep>(&packed[y * grey.cols * bits / 8]));
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    std::fclose(out);
    return folder.file("packed.png");
  }

  static void addText(TIFF* tiff, std::uint32_t tag, const char* text) {
    static char name[] = "Text";
    const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name};
    TIFFMergeFieldInfo(tiff, &field, 1);
    TIFFSetField(tiff, tag, text);
  }

  Path numpy(const std::string& type, const std::string& shape, const std::string& bytes,
             bool columnMajor = false) const {
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type,
                                           columnMajor ? "True" : "False", shape);
    return folder.write("a.npy", "\x93NUMPY\1\0\x76\0"s + fmt::format("{:<117}\n", header) + bytes);
  }
};

TEST_F(Formats, WithManyBandsKeepThemAllAndTakeTheirMean) {
  for (const int count : {2, 3, 4, 20}) {
    const std::vector<cv::Mat> bands = noiseFrames(count, CV_32F);
    cv::Mat mean = cv::Mat::zeros(bands[0].size(), CV_32F);
    for (const cv::Mat& band : bands) mean += band / count;
    for (const int planes : {PLANARCONFIG_CONTIG, PLANARCONFIG_SEPARATE}) {
      const Path file = folder.tiff("a.tif", {stacked(bands)},
                                    {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}, {TIFFTAG_PLANARCONFIG, planes}});
      EXPECT_EQ(open(file).bands.channels(), count);
      EXPECT_LT(cv::norm(greyOf(file), mean, cv::NORM_INF), 1e-5);
      EXPECT_TRUE(samePixels(open(file, {.bands = {2}}).frames[0], bands[1]));
      EXPECT_EQ(open(file, {.shortestSide = 7}).bands.size(), cv::Size(9, 7));
      EXPECT_THAT([&] { open(file, {.bands = {21}}); }, refusesWith("Band 21"));
    }
  }
}

TEST_F(Formats, InColourHaveRedAsBandOne) {
  const std::vector<cv::Mat> bgr = noiseFrames(3);
  EXPECT_TRUE(samePixels(open(folder.image("a.png", stacked(bgr)), {.bands = {1}}).frames[0], bgr[2]));
  EXPECT_TRUE(samePixels(open(folder.file("a.png"), {.bands = {1, 2, 3}}).frames[0], greyOf(folder.file("a.png"))));
}

TEST_F(Formats, MaskTheirDeclaredNoData) {
  cv::Mat heights = noiseImage(1, CV_32F);
  heights.rowRange(0, 5) = -9999;
  const Picture picture = open(rawTiff(rawBytes(heights), 32, [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    addText(tiff, TIFFTAG_GDAL_NODATA, "-9999");
  }));
  EXPECT_TRUE(samePixels(picture.mask, heights >= 0));
  EXPECT_TRUE(cv::checkRange(picture.frames[0], true, nullptr, 0, 1));
}

TEST_F(Formats, GiveTheStoredValuesUnderADisplayTableAndTheColoursUnderAPalette) {
  cv::Mat1b ramp(256, 1);
  for (int level = 0; level < 256; ++level) ramp(level) = level;
  const cv::Mat none = cv::Mat::zeros(256, 1, CV_8U);
  const cv::Mat3b scattered = noiseImage(3, CV_8UC3, {1, 256});
  for (const char* name : {"a.png", "a.tif"}) {
    writeImage(folder.file(name), grey, {stacked({ramp, none, none})});
    EXPECT_TRUE(samePixels(greyOf(folder.file(name)), grey)) << name;
    writeImage(folder.file(name), grey, {scattered});
    EXPECT_EQ(open(folder.file(name)).bands.at<cv::Vec3b>(3, 4), scattered(grey.at<uchar>(3, 4))) << name;
    EXPECT_TRUE(samePixels(readStoredImage(folder.file(name)).pixels, grey)) << name;
  }
}

TEST_F(Formats, ShowInkOnTransparentAndMaskACutOut) {
  const cv::Mat black = cv::Mat::zeros(grey.size(), CV_8U);
  cv::Mat shape = black.clone();
  shape(cv::Rect(2, 1, 20, 15)) = 255;
  for (const char* name : {"a.png", "a.tif"}) {
    EXPECT_TRUE(samePixels(open(folder.image(name, stacked({grey, grey, grey, shape}))).mask, shape)) << name;
  }
  EXPECT_TRUE(samePixels(greyOf(folder.image("a.png", stacked({black, black, black, 255 - grey}))), grey));
  EXPECT_TRUE(samePixels(greyOf(folder.image("a.png", stacked({~black, ~black, ~black, grey}))), grey));
}

TEST_F(Formats, OfTwelveBitsKeepTheirValues) {
  std::string packed, inverse, bigEndian;
  for (std::size_t at = 0; at < twelveBit.total(); at += 2) {
    const int first = twelveBit.ptr<std::uint16_t>()[at];
    const int second = twelveBit.ptr<std::uint16_t>()[at + 1];
    packed += {char(first >> 4), char(first << 4 | second >> 8), char(second)};
    bigEndian += {char(first >> 8), char(first), char(second >> 8), char(second)};
  }
  for (const char byte : packed) inverse += char(~byte);
  EXPECT_TRUE(samePixels(greyOf(rawTiff(packed, 12)), twelveBit));
  EXPECT_TRUE(samePixels(
      greyOf(rawTiff(inverse, 12, [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE); })),
      twelveBit));
  EXPECT_TRUE(samePixels(greyOf(folder.write("a.pgm", "P5\n24 17\n4095\n" + bigEndian)), twelveBit));
  EXPECT_TRUE(samePixels(greyOf(numpy(">u2", "17, 24", bigEndian)), twelveBit));
  EXPECT_FALSE(openMedia(folder.file("a.pgm"), {}, false, {.integerWhite = 255}).scaleIsUncertain);
}

TEST_F(Formats, ThatAreRareEqualWhatOpenCvReadsAndAreRefusedWhenCutOff) {
  const cv::Mat colour = noiseImage(1, CV_8UC3, {40, 36});
  for (const auto& [name, pixels] : {std::pair("a.jp2", colour),
                                     {"a.pfm", noiseImage(1, CV_32FC3)},
                                     {"a.exr", noiseImage(1, CV_32FC3)},
                                     {"a.hdr", noiseImage(1, CV_32FC3)}}) {
    const Path file = folder.image(name, pixels);
    EXPECT_TRUE(samePixels(open(file).bands, cv::imread(file, cv::IMREAD_UNCHANGED))) << name;
    const std::string whole = contentsOf(file);
    EXPECT_THAT([&] { open(folder.write("cut", whole.substr(0, whole.size() * 9 / 10))); }, refusesWith("truncated"))
        << name;
  }
}

TEST_F(Formats, AsPamAreRedFirst) {
  const std::vector<cv::Mat> bgr = noiseFrames(3);
  const std::string header = "P7\nWIDTH 32\nHEIGHT 24\nDEPTH 3\nMAXVAL 255\nTUPLTYPE RGB\nENDHDR\n";
  EXPECT_TRUE(samePixels(open(folder.write("a.pam", header + rawBytes(stacked({bgr[2], bgr[1], bgr[0]})))).bands,
                         stacked(bgr)));
}

TEST_F(Formats, AsBmpFollowTheirChannelMasks) {
  const std::vector<cv::Mat> bgr = noiseFrames(3);
  const cv::Mat opaque(bgr[0].size(), CV_8U, 255);
  // From the file's size on: 32 columns, 24 rows from the top, 32 bits, and red in the highest byte.
  const std::vector<std::uint32_t> header{
      70 + 32 * 24 * 4, 0, 70, 56, 32, -24U, 32 << 16 | 1, 3, 0, 0, 0, 0, 0, 0xff000000, 0xff0000, 0xff00, 0xff};
  const std::string bytes = "BM" + std::string(reinterpret_cast<const char*>(header.data()), 4 * header.size()) +
                            rawBytes(stacked({opaque, bgr[0], bgr[1], bgr[2]}));
  EXPECT_TRUE(samePixels(open(folder.write("a.bmp", bytes)).bands, stacked(bgr)));
}

TEST_F(Formats, AsAnimatedPngAreClips) {
  const std::vector<cv::Mat> frames = noiseFrames(3);
  const auto word = [](std::size_t value) {
    return std::string{char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
  };
  const auto chunk = [&](const std::string& type, const std::string& data) {
    return word(data.size()) + type + data + word(0);
  };
  std::string bytes;
  for (std::size_t sequence = 0; const cv::Mat& frame : frames) {
    const std::string still = encodeImage("a.png", {frame});
    const std::size_t start = still.find("IDAT") + 4;
    const std::string data = still.substr(start, still.size() - start - 16);
    const bool first = sequence == 0;
    if (first) bytes = still.substr(0, start - 8) + chunk("acTL", word(3) + word(1));
    bytes += chunk("fcTL", word(sequence++) + word(32) + word(24) + word(0) + word(0) + word(1 << 16 | 25) + "\0\0"s);
    bytes += first ? chunk("IDAT", data) : chunk("fdAT", word(sequence++) + data);
  }
  EXPECT_TRUE(
      samePixels(allFrames(openMedia(folder.write("a.png", bytes + chunk("IEND", "")), {}, false, {})), frames));
}

TEST_F(Formats, AsNumpyArraysAreImagesBandsOrClipsByTheirShape) {
  EXPECT_TRUE(samePixels(greyOf(numpy("<f8", "17, 24", rawBytes(converted(grey.t(), CV_64F)), true)), grey));
  const std::vector<cv::Mat> planes = noiseFrames(6, CV_8U, {9, 9});
  EXPECT_TRUE(samePixels(open(numpy("|u1", "9, 9, 6", rawBytes(stacked(planes)))).bands, stacked(planes)));
  std::string bytes;
  for (const cv::Mat& plane : planes) bytes += rawBytes(plane);
  EXPECT_TRUE(samePixels(allFrames(openMedia(numpy("|u1", "6, 9, 9", bytes), {}, false, {})), planes));
  EXPECT_TRUE(samePixels(open(numpy("|u1", "3, 9, 9", bytes)).bands, stacked({planes[2], planes[1], planes[0]})));
  EXPECT_THAT([&] { open(numpy("|u1", "7, 9, 9", bytes)); }, refusesWith("truncated"));
  EXPECT_THAT([&] { open(numpy("|O", "6, 9, 9", bytes)); }, refusesWith("not supported"));
}

TEST_F(Formats, AsNumpyArraysOfFourAxesHaveTheirFramesFirst) {
  const std::vector<cv::Mat> planes = noiseFrames(12, CV_8U, {9, 13});
  std::string bytes;
  for (const cv::Mat& plane : planes) bytes += rawBytes(plane);
  for (const int count : {3, 12}) {
    for (const char* shape : {"{}, 13, 9, 1", "{}, 1, 13, 9", "1, {}, 13, 9, 1"}) {
      const Path file = numpy("|u1", fmt::format(fmt::runtime(shape), count), bytes);
      EXPECT_TRUE(samePixels(allFrames(openMedia(file, {}, false, {})), {planes.begin(), planes.begin() + count}));
      EXPECT_EQ(open(file, {.earlierReading = true}).bands.channels(), count == 3 ? 3 : 9) << shape;
    }
  }
  EXPECT_TRUE(samePixels(allFrames(openMedia(numpy("|u1", "2, 4, 13, 9", bytes), {.bands = {2}}, false, {})),
                         {planes[1], planes[5]}));
}

TEST_F(Formats, WhosePagesAreChannelsAreImagesOfBands) {
  const std::vector<cv::Mat> pages = noiseFrames(3, CV_16U);
  for (
      const char* description :
      {"ImageJ=1.54f\nimages=3\nchannels=3\n", R"({"shape": [3, 24, 32], "axes": "CYX"})",
       R"(<OME><Image><Pixels DimensionOrder="XYZCT" SizeC="3" SizeT="1" SizeZ="1"><TiffData/></Pixels></Image></OME>)"}) {
    const Path file = describedTiff(pages, description);
    EXPECT_TRUE(samePixels(readStoredImage(file).pixels, stacked(pages))) << description;
    EXPECT_TRUE(samePixels(open(file, {.bands = {1}}).frames[0], pages[0])) << description;
    EXPECT_TRUE(samePixels(allFrames(openMedia(file, {.earlierReading = true}, false, {})), pages)) << description;
  }
  // The other pages are in other files.
  const std::string wordy = R"(<OME><Pixels DimensionOrder="XYCZT" SizeC="2"/>)" + std::string(9999, ' ');
  EXPECT_TRUE(samePixels(open(describedTiff({pages[0]}, wordy)).frames, {pages[0]}));
  EXPECT_EQ(openMedia(describedTiff(pages, "ImageJ=1.54f\nimages=8\nchannels=2\n"), {}, false, {}).shape().frames, 3);
}

TEST_F(Formats, AsHyperstacksFollowTheirOrderOfAxes) {
  const std::vector<cv::Mat> pages = noiseFrames(6);
  const auto ome = [](const char* order, const char* runs = "") {
    return fmt::format(
        R"(<OME><Pixels DimensionOrder="{}" PhysicalSizeZ="7.5" SizeC="2" SizeT="1" SizeZ="3">{}</Pixels>)", order,
        runs);
  };
  using Case = std::pair<std::string, std::array<int, 3>>;
  for (const auto& [description, second] :
       {Case{"ImageJ=1.54f\nimages=6\nchannels=2\nslices=3\n", {1, 3, 5}}, Case{ome("XYCZT"), {1, 3, 5}},
        Case{ome("XYZTC"), {3, 4, 5}}, Case{ome("XYTCZ"), {1, 3, 5}},
        Case{ome("XYZCT", R"(<TiffData IFD="3" PlaneCount="3"/><TiffData FirstC="1" IFD="0" PlaneCount="3"/>)"),
             {0, 1, 2}},
        Case{R"({"shape": [2, 3, 24, 32, 1], "axes": "CTYXS"})", {3, 4, 5}}}) {
    EXPECT_TRUE(samePixels(allFrames(openMedia(describedTiff(pages, description), {.bands = {2}}, false, {})),
                           {pages[second[0]], pages[second[1]], pages[second[2]]}))
        << description;
  }
}

TEST_F(Formats, AsSparseTiffHaveNoDataWhereATileIsLeftOut) {
  const cv::Mat tile = noiseImage(1, CV_8U, {16, 16}) / 2;
  for (const bool declared : {true, false}) {
    TIFF* out = TIFFOpen(folder.file("a.tif").c_str(), "w");
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 32),
                                     {TIFFTAG_IMAGELENGTH, 16},
                                     {TIFFTAG_TILEWIDTH, 16},
                                     {TIFFTAG_TILELENGTH, 16},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(out, tag, value);
    if (declared) addText(out, TIFFTAG_GDAL_NODATA, "255");
    TIFFWriteEncodedTile(out, 1, tile.data, 256);
    TIFFClose(out);
    const Picture picture = open(folder.file("a.tif"));
    EXPECT_TRUE(samePixels(picture.frames[0].colRange(16, 32), tile));
    EXPECT_EQ(cv::countNonZero((declared ? picture.mask : picture.frames[0]).colRange(0, 16)), 0);
    EXPECT_EQ(picture.mask.empty(), !declared);
  }
}

TEST_F(Formats, MaskAFillThatTheyDoNotDeclare) {
  const cv::Mat heights = converted(grey, CV_64F, 1.5, -20);
  cv::Mat lower(grey.size(), CV_8U, 255);
  lower.rowRange(0, 12) = 0;
  for (const auto& [depth, fill] : {std::pair(CV_32F, -3.4e38),
                                    {CV_32F, 9.97e36},
                                    {CV_32F, 1e20},
                                    {CV_64F, -1e300},
                                    {CV_32F, -9999},
                                    {CV_16S, -32768},
                                    {CV_32S, INT_MIN}}) {
    cv::Mat pixels = converted(heights, depth);
    pixels.rowRange(0, 12) = fill;
    const Path file = folder.tiff("a.tif", {pixels});
    EXPECT_TRUE(samePixels(open(file).mask, lower)) << fill;
    EXPECT_EQ(open(file, {.earlierReading = true}).mask.empty(), fill != -1e300) << fill;
  }
  // Neither large values nor one that is no usual marker are a fill.
  cv::Mat pitted = converted(heights, CV_32F);
  pitted.at<float>(3, 3) = -20000;
  EXPECT_TRUE(open(folder.tiff("a.tif", {pitted})).mask.empty());
  EXPECT_TRUE(open(folder.tiff("a.tif", {converted(heights, CV_32F, 1e18)})).mask.empty());
}

TEST_F(Formats, GiveLabelsTheirStoredValuesAndPicturesTheirBrightness) {
  grey.row(0) = 0;
  grey.row(1) = 255;
  for (const int bits : {1, 2, 4, 8}) {
    const int greatest = (1 << bits) - 1;
    const cv::Mat values = grey & greatest;
    const cv::Mat shown = values * (255.0 / greatest);
    std::string packed(grey.total() * bits / 8, '\0');
    for (std::size_t at = 0; at < grey.total(); ++at)
      packed[at * bits / 8] |= char(values.data[at] << (8 - bits - at * bits % 8));
    for (const Path& file : {rawTiff(packed, bits), greyPng(packed, bits),
                             folder.write("a.pgm", fmt::format("P5\n24 17\n{}\n", greatest) + rawBytes(values))}) {
      EXPECT_TRUE(samePixels(readStoredImage(file).pixels, values)) << file << bits;
      EXPECT_TRUE(samePixels(greyOf(file), shown)) << file << bits;
    }
    const Path negative =
        rawTiff(packed, bits, [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE); });
    EXPECT_TRUE(samePixels(readStoredImage(negative).pixels, values)) << bits;
    EXPECT_TRUE(samePixels(greyOf(negative), 255 - shown)) << bits;
    const SampleSource masked(folder.image("picture.png", grey), nullptr, {.mask = negative});
    EXPECT_TRUE(samePixels(openMedia(masked, {}, false, {}).still().mask, values != 0)) << bits;
    EXPECT_TRUE(samePixels(openMedia(masked, {.earlierReading = true}, false, {}).still().mask, values != greatest))
        << bits;
  }
}

TEST_F(Formats, OfDoublesHaveNoMeasurementWhereTheyAreNan) {
  cv::Mat labels = converted(grey & 1, CV_64F);
  labels.setTo(NAN, grey > 200);
  EXPECT_TRUE(samePixels(measuredPixels(readStoredImage(folder.tiff("a.tif", {labels})).pixels, {}), grey <= 200));
}

TEST_F(Formats, ThatAreWrittenDeclareTheirNoData) {
  cv::Mat labels = grey & 1;
  labels.rowRange(0, 3) = 2;
  for (const char* name : {"a.png", "a.tif"}) {
    for (const cv::Mat& palette : {cv::Mat(), noiseImage(1, CV_8UC3, {1, 256})}) {
      writeImage(folder.file(name), labels, {.palette = palette, .isMap = true, .noData = 2});
      EXPECT_TRUE(samePixels(open(folder.file(name)).mask, labels != 2)) << name;
      EXPECT_TRUE(isOurMap(folder.file(name))) << name;
    }
  }
}

TEST_F(Formats, ThatExceedTheFileSizeLimitSaySo) {
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{500, usual.rlim_max};
  std::string said;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    writeImage(folder.file("a.tif"), noiseImage(1, CV_32F));
  } catch (const std::exception& failure) {
    said = failure.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(said, ::testing::HasSubstr("a.tif: File too large for the file-size limit"));
}

TEST_F(Formats, AsImageJStacksWithOnePageAreClips) {
  const std::vector<cv::Mat> frames = noiseFrames(3, CV_8U, grey.size());
  const Path file = rawTiff(rawBytes(frames[0]) + rawBytes(frames[1]) + rawBytes(frames[2]), 8, [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54f\nimages=3\n");
  });
  EXPECT_TRUE(samePixels(allFrames(openMedia(file, {}, false, {})), frames));
}

TEST_F(Formats, ThatAreNotSupportedAreRefusedByTheirKind) {
  const auto asDng = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0"); };
  EXPECT_THAT([&] { open(rawTiff(rawBytes(grey), 8, asDng)); }, refusesWith("camera raw"));
  const auto asJpeg2000 = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JP2000); };
  EXPECT_THAT([&] { open(rawTiff("bytes", 8, asJpeg2000)); }, refusesWith("JPEG 2000 compression"));
  EXPECT_THAT([&] { open(folder.write("a.HEIC", "bytes")); }, refusesWith("HEIC, which is not supported"));
}

TEST_F(Formats, AsJpegNeedEveryScanButNoEndMarker) {
  for (const int progressive : {0, 1}) {
    cv::imwrite(folder.file("a.jpg"), grey, {cv::IMWRITE_JPEG_PROGRESSIVE, progressive});
    const std::string whole = contentsOf(folder.file("a.jpg"));
    EXPECT_TRUE(
        samePixels(greyOf(folder.write("b.jpg", whole.substr(0, whole.size() - 2))), greyOf(folder.file("a.jpg"))));
    EXPECT_THAT([&] { open(folder.write("c.jpg", whole.substr(0, whole.rfind("\xff\xda")))); },
                refusesWith("truncated"));
    const auto asJpeg = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JPEG); };
    if (progressive == 0) {
      EXPECT_NO_THROW(open(rawTiff(whole, 8, asJpeg)));
      EXPECT_THAT([&] { open(rawTiff(whole.substr(0, whole.size() - 99), 8, asJpeg)); }, refusesWith("damaged"));
    }
  }
}

TEST_F(Formats, AsMatlabGiveThePictureAndNotItsMask) {
  const cv::Mat columnMajor = grey.t();
  std::vector<std::int64_t> picture(columnMajor.datastart, columnMajor.dataend);
  cv::Mat mask = cv::Mat::ones(columnMajor.size(), CV_8U);
  std::size_t dims[] = {17, 24};
  mat_t* out = Mat_Create(folder.file("a.mat").c_str(), nullptr);
  for (matvar_t* array : {Mat_VarCreate("mask", MAT_C_UINT8, MAT_T_UINT8, 2, dims, mask.data, MAT_F_LOGICAL),
                          Mat_VarCreate("img", MAT_C_INT64, MAT_T_INT64, 2, dims, picture.data(), 0)}) {
    Mat_VarWrite(out, array, MAT_COMPRESSION_NONE);
    Mat_VarFree(array);
  }
  Mat_Close(out);
  EXPECT_TRUE(samePixels(greyOf(folder.file("a.mat")), grey));
}

TEST_F(Formats, ThatAreWrittenAreReadBackAndKeepTheirPlaceOnEarth) {
  for (const auto& [name, type] :
       {std::pair("a.png", CV_16UC1), {"a.png", CV_8UC3}, {"a.tif", CV_8UC3}, {"a.tif", CV_32FC1}}) {
    writeImage(folder.file(name), noiseImage(1, type));
    EXPECT_TRUE(samePixels(cv::imread(folder.file(name), cv::IMREAD_UNCHANGED), noiseImage(1, type))) << name;
  }
  EXPECT_FALSE(isGeoreferenced(folder.file("a.tif")));
  const Path scene = rawTiff(rawBytes(grey), 8, [](TIFF* tiff) { addText(tiff, 34737, "WGS 84|"); });
  writeImage(folder.file("map.tif"), grey, {.georeferenced = scene});
  EXPECT_THAT(contentsOf(folder.file("map.tif")), ::testing::HasSubstr("WGS 84|"));
}

TEST_F(Formats, ThatDoNotFitIntoMemoryFailTheRunAndAreNotSkipped) {
  struct Stingy : cv::MatAllocator {
    cv::UMatData* allocate(int, const int*, int, void*, std::size_t*, cv::AccessFlag,
                           cv::UMatUsageFlags) const override {
      CV_Error(cv::Error::StsNoMem, "Failed to allocate");
    }
    bool allocate(cv::UMatData*, cv::AccessFlag, cv::UMatUsageFlags) const override { return false; }
    void deallocate(cv::UMatData*) const override {}
  } stingy;
  folder.images({"a/1.png", "b/1.png"});
  cv::MatAllocator* usual = cv::Mat::getDefaultAllocator();
  cv::Mat::setDefaultAllocator(&stingy);
  EXPECT_THROW(Corpus::load({folder.path()}), OutOfMemory);
  cv::Mat::setDefaultAllocator(usual);
}

}  // namespace
}  // namespace lbpw::testing
