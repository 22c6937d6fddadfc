#include <fmt/format.h>
#include <gdcmImageWriter.h>
#include <gdcmTrace.h>
#include <tiffio.h>

#include <opencv2/imgcodecs.hpp>

#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using namespace std::string_literals;
using Path = std::filesystem::path;

std::string rawBytes(const cv::Mat& pixels) { return {pixels.ptr<char>(), pixels.total() * pixels.elemSize()}; }

cv::Mat stacked(const std::vector<cv::Mat>& bands) {
  cv::Mat pixels;
  cv::merge(bands, pixels);
  return pixels;
}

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

  Path dicom(const std::vector<cv::Mat>& frames, gdcm::PhotometricInterpretation::PIType photometric) const {
    std::string bytes;
    for (const cv::Mat& frame : frames) bytes += rawBytes(frame);
    gdcm::Trace::WarningOff();
    gdcm::ImageWriter writer;
    gdcm::Image& image = writer.GetImage();
    image.SetNumberOfDimensions(frames.size() > 1 ? 3 : 2);
    image.SetColumns(frames[0].cols);
    image.SetRows(frames[0].rows);
    if (frames.size() > 1) image.SetDimension(2, frames.size());
    image.SetPixelFormat(gdcm::PixelFormat(1, 16, 12, 11, 0));
    image.SetPhotometricInterpretation(photometric);
    image.GetDataElement().SetByteValue(bytes.data(), std::uint32_t(bytes.size()));
    writer.SetFileName(folder.file("a.dcm").c_str());
    EXPECT_TRUE(writer.Write());
    return folder.file("a.dcm");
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

TEST_F(Formats, AsDicomArePositivesAndMayBeClips) {
  using Photometric = gdcm::PhotometricInterpretation;
  EXPECT_TRUE(samePixels(greyOf(dicom({4095 - twelveBit}, Photometric::MONOCHROME1)), twelveBit));
  const std::vector<cv::Mat> frames{twelveBit, 4095 - twelveBit, twelveBit};
  const Path clip = dicom(frames, Photometric::MONOCHROME2);
  EXPECT_TRUE(samePixels(allFrames(openMedia(clip, {}, false, {})), frames));
  const std::string whole = contentsOf(clip);
  EXPECT_THAT([&] { open(folder.write("cut.dcm", whole.substr(0, whole.size() - 99))); }, refusesWith("truncated"));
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
