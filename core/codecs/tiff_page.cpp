#include "core/codecs/tiff_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/number_format.hpp"

namespace lbpw {
namespace {

/// How the values of a page lie in its strips or tiles.
struct TiffLayout {
  cv::Size size;
  NumberFormat format;
  int samples = 1;
  int planes = 1;
  int photometric = PHOTOMETRIC_MINISBLACK;

  int planeType() const { return CV_MAKETYPE(format.depth(), samples / planes); }
  std::size_t rowBytes(std::size_t width) const { return format.rowBytes(width * (samples / planes)); }
};

TiffLayout tiffLayoutOf(const TiffFile& tiff) {
  using enum NumberFormat::Kind;
  const int kind = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const int samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const TiffLayout layout{tiffPageSize(tiff),
                          {kind == SAMPLEFORMAT_IEEEFP ? Float
                           : kind == SAMPLEFORMAT_INT  ? Signed
                                                       : Unsigned,
                           tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)},
                          samples,
                          tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1,
                          tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)};
  checkBandCount(samples);
  if (kind > SAMPLEFORMAT_VOID) refuseUnsupported("a TIFF of complex numbers");
  if (layout.format.depth() < 0) refuseUnsupported(fmt::format("a TIFF of {}-bit numbers", layout.format.bits));
  if (const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
      TIFFIsCODECConfigured(compression) == 0) {
    const bool jpeg2000 = compression == COMPRESSION_JP2000 || compression == 33003 || compression == 33005;
    refuseUnsupported(jpeg2000 ? "a TIFF with JPEG 2000 compression"
                               : fmt::format("a TIFF with compression {}", compression));
  }
  if (layout.photometric == PHOTOMETRIC_RGB && samples < 3) refuseDamaged();
  return layout;
}

/// A damaged header must not pass for a lack of memory.
void checkPlausibleSize(const TiffFile& tiff, double bytes) {
  constexpr double kHarmlessBytes = 1 << 30;
  constexpr double kBestCompression = 5000;
  if (bytes > kHarmlessBytes && bytes > kBestCompression * double(TIFFGetSizeProc(tiff)(TIFFClientdata(tiff))))
    refuseDamaged("it is too short for its pixels");
}

std::optional<double> tiffNoData(const TiffFile& tiff) {
  const std::span text = tiff.foreignField(TIFFTAG_GDAL_NODATA, TIFF_ASCII);
  return numberIn<double>(plainName(std::string(text.begin(), std::ranges::find(text, 0))));
}

/// One plane of the page, put together from its strips or tiles.
cv::Mat readTiffPlane(const TiffFile& tiff, const TiffLayout& layout, int plane) {
  checkPlausibleSize(tiff, double(layout.rowBytes(layout.size.width)) * layout.size.height * layout.planes);
  cv::Mat image(layout.size, layout.planeType());
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::uint32_t width = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : image.cols;
  const std::uint32_t height =
      tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
            : std::min<std::uint32_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, image.rows), image.rows);
  checkFrameSize(width, height);
  const std::size_t rowBytes = layout.rowBytes(width);
  checkPlausibleSize(tiff, double(rowBytes) * height);
  const auto buffer = std::make_unique_for_overwrite<char[]>(rowBytes * height);
  for (int y = 0; y < image.rows; y += int(height)) {
    for (int x = 0; x < image.cols; x += int(width)) {
      const cv::Mat part = image(cv::Rect(x, y, int(width), int(height)) & cv::Rect({}, image.size()));
      const auto bytes = tmsize_t(rowBytes * (tiled ? height : part.rows));
      const std::uint32_t piece = tiled ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
      // GDAL leaves out what is empty.
      if (TIFFGetStrileByteCount(tiff, piece) == 0 && TIFFGetStrileOffset(tiff, piece) == 0 &&
          (tiled || tiffNoData(tiff) || tiff.isGeoreferenced())) {
        part.reshape(1) = tiffNoData(tiff).value_or(0);
        continue;
      }
      const tmsize_t read = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, piece, buffer.get(), bytes);
      if (read != bytes || tiff.lostPixels()) refuseDamaged();
      unpackNumbers(buffer.get(), rowBytes, layout.format, part);
    }
  }
  return image;
}

int tiffOrientation(const TiffFile& tiff) {
  return tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

/// CMYK, YCbCr and the other colour spaces that libtiff turns to 8-bit RGB.
StoredFrame renderTiffPage(const TiffFile& tiff, const TiffLayout& layout) {
  TIFFRGBAImage renderer;
  if (std::array<char, 1024> cause{}; TIFFRGBAImageBegin(&renderer, tiff, 1, cause.data()) == 0) {
    refuseUnsupported(fmt::format("a {}-bit TIFF in {}", layout.format.bits,
                                  layout.photometric == PHOTOMETRIC_SEPARATED ? "CMYK" : "a rare colour space"));
  }
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&renderer, TIFFRGBAImageEnd);
  renderer.req_orientation = renderer.orientation;  // This leaves the rows as they are stored.
  cv::Mat image(layout.size, CV_8UC4);
  if (TIFFRGBAImageGet(&renderer, image.ptr<std::uint32_t>(), image.cols, image.rows) == 0 || tiff.lostPixels())
    refuseDamaged();
  cv::cvtColor(image, image, cv::COLOR_RGBA2BGR);
  return turnUpright({image}, tiffOrientation(tiff));
}

cv::Mat tiffPalette(const TiffFile& tiff, int bits) {
  std::array<std::uint16_t*, 3> bgr{};
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &bgr[2], &bgr[1], &bgr[0]) == 0) refuseDamaged("it has no palette");
  cv::Mat3w entries(1 << bits, 1);
  for (int entry = 0; entry < entries.rows; ++entry) entries(entry) = {bgr[0][entry], bgr[1][entry], bgr[2][entry]};
  // Some writers store bytes where the standard asks for 16 bits.
  if (cv::norm(entries, cv::NORM_INF) > 255)
    cv::divide(entries & cv::Scalar::all(0xff00), cv::Scalar::all(256), entries);
  return cv::Mat3b(entries);
}

StoredFrame interpretTiffPlanes(const TiffFile& tiff, const TiffLayout& layout, std::vector<cv::Mat> planes) {
  const NumberFormat& format = layout.format;
  const bool counts = format.kind == NumberFormat::Kind::Unsigned;
  const double greatest = counts ? std::exp2(format.bits) - 1 : 1;
  if (layout.planes < layout.samples) cv::split(cv::Mat(planes.front()), planes);
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  StoredFrame frame = frameOfBands(std::move(planes), layout.photometric == PHOTOMETRIC_RGB,
                                   extras == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED, greatest);
  frame.noData = tiffNoData(tiff);
  // A palette for deeper values can only be a display table.
  if (layout.photometric == PHOTOMETRIC_PALETTE && frame.pixels.type() == CV_8UC1) {
    frame.palette = tiffPalette(tiff, format.bits);
  } else if (counts && format.bits != 8 && format.bits < 16) {
    frame.white = greatest;
  }
  if (layout.photometric == PHOTOMETRIC_MINISWHITE) frame.negative = counts ? greatest : 0;
  return turnUpright(frame, tiffOrientation(tiff));
}

}  // namespace

cv::Size tiffPageSize(const TiffFile& tiff) {
  const auto width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  checkFrameSize(width, height);
  return {int(width), int(height)};
}

StoredFrame readTiffPage(const TiffFile& tiff, bool earlierReading) {
  TiffLayout layout = tiffLayoutOf(tiff);
  // The JPEG codec itself gives RGB, and so no-data values and missing tiles work as in any other page.
  if (!earlierReading && layout.photometric == PHOTOMETRIC_YCBCR && layout.planeType() == CV_8UC3 &&
      tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0)
    layout.photometric = PHOTOMETRIC_RGB;
  if (layout.photometric > PHOTOMETRIC_MASK) return renderTiffPage(tiff, layout);
  auto planes = mapped(indicesBelow(layout.planes), [&](int plane) { return readTiffPlane(tiff, layout, plane); });
  return interpretTiffPlanes(tiff, layout, std::move(planes));
}

StoredFrame readAppendedFrame(const TiffFile& tiff, const std::filesystem::path& file, int index) {
  const TiffLayout layout = tiffLayoutOf(tiff);
  if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff) != 0 ||
      layout.planes > 1 || layout.photometric > PHOTOMETRIC_PALETTE) {
    refuseDamaged("it announces more frames than it has pages");
  }
  const std::size_t rowBytes = layout.rowBytes(layout.size.width);
  const std::size_t frameBytes = rowBytes * layout.size.height;
  std::string bytes = readFileBytes(file, TIFFGetStrileOffset(tiff, 0) + index * frameBytes, frameBytes);
  if (bytes.size() < frameBytes) refuseTruncated();
  if (TIFFIsByteSwapped(tiff) != 0) swapByteOrder(bytes, layout.format);
  const cv::Mat pixels(layout.size, layout.planeType());
  unpackNumbers(bytes.data(), rowBytes, layout.format, pixels);
  return interpretTiffPlanes(tiff, layout, {pixels});
}

}  // namespace lbpw
