#include "core/codecs/pixel_size_reader.hpp"

#include <tiffio.h>

#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

class FilePixelSize : public ::testing::Test {
 protected:
  /// Of a TIFF of 4×2 pixels that has 2 pixels to the unit across and 4 down.
  std::string sizeWith(const std::function<void(TIFF*)>& describe) {
    TIFF* tiff = TIFFOpen(folder.file("a.tif").c_str(), "w");
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 4),
                                     {TIFFTAG_IMAGELENGTH, 2},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(tiff, tag, value);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
    describe(tiff);
    std::string pixels(8, 'a');
    TIFFWriteEncodedStrip(tiff, 0, pixels.data(), 8);
    TIFFClose(tiff);
    return readPixelSize(folder.file("a.tif")).text();
  }

  std::string described(const std::string& text, int orientation = 1) {
    return sizeWith([&](TIFF* tiff) {
      TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text.c_str());
      TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
    });
  }

  std::string mapped(const std::map<int, int>& keys, const std::map<std::uint32_t, std::vector<double>>& fields) {
    return sizeWith([&](TIFF* tiff) {
      const auto put = [&](std::uint32_t tag, TIFFDataType type, const auto& values) {
        static char name[] = "GeoTIFF";
        const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, 1, name};
        TIFFMergeFieldInfo(tiff, &field, 1);
        TIFFSetField(tiff, tag, int(values.size()), values.data());
      };
      std::vector<std::uint16_t> directory{1, 1, 0, std::uint16_t(keys.size())};
      for (const auto& [key, value] : keys)
        directory.insert(directory.end(), {std::uint16_t(key), 0, 1, std::uint16_t(value)});
      put(34735, TIFF_SHORT, directory);
      for (const auto& [tag, values] : fields) put(tag, TIFF_DOUBLE, values);
    });
  }

  SampleFolder folder;
  const std::string unknown = PixelSize().text();
};

TEST_F(FilePixelSize, ComesFromImageJsUnitAndResolution) {
  EXPECT_EQ(described("ImageJ=1.54f\nunit=micron\n"), "0.5×0.25 µm");
  EXPECT_EQ(described("ImageJ=1.54f\ntunit=ms\nunit=\\u00B5m\nyunit=mm"), "0.5×250 µm");
  EXPECT_EQ(described("ImageJ=1.54f\nunit=inch\n", ORIENTATION_RIGHTTOP), "6.35×12.7 mm");
  for (const char* text : {"ImageJ=1.54f\nunit=pixel\n", "ImageJ=1.54f\n", "A photograph", ""})
    EXPECT_EQ(described(text), unknown) << text;
  EXPECT_FALSE(readPixelSize(folder.file("missing.tif")).known());
  EXPECT_FALSE(readPixelSize(folder.write("cut.tif", std::string("II*\0\7", 5))).known());
}

TEST_F(FilePixelSize, ComesFromTheFirstImageOfOme) {
  const auto ome = [&](const std::string& attributes) {
    return described("<OME><Pixels DimensionOrder=\"XYCZT\" " + attributes +
                     "/><Pixels DimensionOrder='XYCZT' PhysicalSizeX='9' PhysicalSizeY='9'/></OME>");
  };
  EXPECT_EQ(ome("PhysicalSizeX=\"0.2\" PhysicalSizeY='0.3'"), "0.2×0.3 µm");
  EXPECT_EQ(ome("PhysicalSizeXUnit='nm' PhysicalSizeX='200' PhysicalSizeY='0.3' PhysicalSizeYUnit='&#181;m'"),
            "200×300 nm");
  EXPECT_EQ(ome("PhysicalSizeXUnit='Å' PhysicalSizeX='2' PhysicalSizeY='2' PhysicalSizeYUnit='Å'"), "0.2 nm");
  for (const char* attributes :
       {"", "PhysicalSizeX='0' PhysicalSizeY='0'", "PhysicalSizeX='1' PhysicalSizeY='1' PhysicalSizeYUnit='pixel'"})
    EXPECT_EQ(ome(attributes), unknown) << attributes;
}

TEST_F(FilePixelSize, OfAGeoTiffIsOnTheGround) {
  EXPECT_EQ(mapped({{1024, 1}, {3072, 32633}}, {{33550, {10, 20, 0}}}), "10×20 m");
  EXPECT_EQ(mapped({{1024, 1}, {3076, 9002}}, {{34264, {3, 8, 0, 0, 4, -6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}}),
            "1.524×3.048 m");
  // At 60° north a degree is 55.800 km to the east and 111.412 km to the north.
  EXPECT_EQ(mapped({{1024, 2}}, {{33550, {1e-3, 1e-3, 0}}, {33922, {0, 0, 0, 5, 60.001, 0}}}), "55.8×111.412 m");
  EXPECT_EQ(mapped({{1024, 1}, {3072, 3857}}, {{33550, {2, 2, 0}}, {33922, {0, 1, 0, 0, 8399737.89, 0}}}),
            "1.00252×1.00083 m");
  EXPECT_EQ(mapped({{1024, 1}, {3072, 2263}}, {{33550, {1, 1, 0}}}), unknown);
  EXPECT_EQ(mapped({{1024, 2}}, {{33550, {1, 1, 0}}}), unknown);
}

}  // namespace
}  // namespace lbpw::testing
