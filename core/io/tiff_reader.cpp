// TIFF goes to libtiff itself, which can stream pages, tell a thumbnail from a frame and report a damaged strip.

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <memory>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/image/limits.hpp"
#include "core/io/file_bytes.hpp"
#include "core/io/frame_reader.hpp"

namespace lbpw {
namespace {

template <class T>
T tiffField(TIFF* tiff, std::uint32_t tag, T absent = 0) {
  TIFFGetField(tiff, tag, &absent);
  return absent;
}

cv::Size tiffPageSize(TIFF* tiff) {
  const auto width = tiffField<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = tiffField<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  checkFrameSize(width, height);
  return {int(width), int(height)};
}

auto openTiff(const std::filesystem::path& file) {
  const auto staySilent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), staySilent, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), staySilent, nullptr);
  // "m": not mapped, so that a long stack does not count as memory in use.
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpenExt(file.c_str(), "rm", options.get()), TIFFClose);
  if (!tiff) refuseDamaged();
  return tiff;
}

/// The numbers of the pages that are frames: the largest ones. The others are thumbnails, pyramid levels or masks.
std::vector<int> tiffFramePages(TIFF* tiff) {
  std::vector<int> pages;
  cv::Size largest;
  int runnerUpArea = 0;
  for (int page = 0;; ++page) {
    checkFrameCount(page + 1);
    const cv::Size size = tiffPageSize(tiff);
    const bool auxiliary =
        (tiffField<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    if (size.area() > largest.area()) {
      runnerUpArea = largest.area();
      largest = size;
      pages = {page};
    } else if (!auxiliary && size == largest) {
      pages.push_back(page);
    } else if (!auxiliary) {
      runnerUpArea = std::max(runnerUpArea, size.area());
    }
    if (TIFFLastDirectory(tiff) != 0) break;
    if (TIFFReadDirectory(tiff) == 0) refuseDamaged(fmt::format("page {} cannot be read", page + 2));
  }
  if (runnerUpArea > largest.area() / 2)
    throw Error("Its pages differ in size, so it is neither one image nor a clip.");
  return pages;
}

/// OpenCV's depth for samples that can be copied as they are, or -1.
int tiffSampleDepth(int bits, int format) {
  if (format == SAMPLEFORMAT_IEEEFP) return bits == 16 ? CV_16F : bits == 32 ? CV_32F : bits == 64 ? CV_64F : -1;
  if (format == SAMPLEFORMAT_INT) return bits == 8 ? CV_8S : bits == 16 ? CV_16S : bits == 32 ? CV_32S : -1;
  if (format == SAMPLEFORMAT_UINT) return bits == 8 ? CV_8U : bits == 16 ? CV_16U : bits == 32 ? CV_32S : -1;
  return -1;
}

/// One plane of the page, put together from its strips or tiles.
cv::Mat readTiffPlane(TIFF* tiff, int type, int plane) {
  cv::Mat image(tiffPageSize(tiff), type);
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::uint32_t width = tiled ? tiffField<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : image.cols;
  const std::uint32_t height =
      tiled ? tiffField<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
            : std::min<std::uint32_t>(tiffField<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP, image.rows), image.rows);
  checkFrameSize(width, height);
  cv::Mat tile = tiled ? cv::Mat(int(height), int(width), type) : cv::Mat();
  for (int y = 0; y < image.rows; y += int(height)) {
    for (int x = 0; x < image.cols; x += int(width)) {
      cv::Mat part = image(cv::Rect(x, y, int(width), int(height)) & cv::Rect({}, image.size()));
      const cv::Mat& buffer = tiled ? tile : part;
      const auto bytes = tmsize_t(buffer.total() * buffer.elemSize());
      const tmsize_t read = tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), buffer.data, bytes)
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), buffer.data, bytes);
      if (read != bytes) refuseDamaged();
      if (tiled) tile(cv::Rect({}, part.size())).copyTo(part);
    }
  }
  return image;
}

/// Grey or RGB samples of whole bytes, without any further channels.
cv::Mat readPlainTiffPage(TIFF* tiff, int depth, int colours) {
  const int samples = tiffField<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
  if (samples < colours || samples > 16)
    throw Error(fmt::format("It has {} channels, which is not supported.", samples));
  std::vector<cv::Mat> planes;
  if (samples == 1 || tiffField<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    for (int plane = 0; plane < colours; ++plane) planes.push_back(readTiffPlane(tiff, depth, plane));
  } else {
    cv::split(readTiffPlane(tiff, CV_MAKETYPE(depth, samples), 0), planes);
  }
  if (colours == 1) return planes[0];
  cv::Mat bgr;
  cv::merge(std::vector{planes[2], planes[1], planes[0]}, bgr);
  return bgr;
}

/// Palette, CMYK, YCbCr and fewer than eight bits.
cv::Mat renderTiffPage(TIFF* tiff, int orientation) {
  if (char cause[1024]; TIFFRGBAImageOK(tiff, cause) == 0)
    throw Error(fmt::format("This kind of TIFF is not supported: {}.", cause));
  cv::Mat image(tiffPageSize(tiff), CV_8UC4);
  // Asking for the page's own orientation leaves the rows as they are stored.
  if (TIFFReadRGBAImageOriented(tiff, image.cols, image.rows, image.ptr<std::uint32_t>(), orientation, 1) == 0)
    refuseDamaged();
  cv::cvtColor(image, image, cv::COLOR_RGBA2BGR);
  return image;
}

cv::Mat readTiffPage(TIFF* tiff, const std::filesystem::path& file, int page) {
  const int bits = tiffField<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1);
  const int format = tiffField<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const int photometric = tiffField<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const int orientation = tiffField<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  if (bits == 10 || bits == 12 || bits == 14) {
    std::vector<cv::Mat> unpacked;
    if (!cv::imreadmulti(file.string(), unpacked, page, 1, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR)) refuseDamaged();
    return unpacked.front();
  }
  const int depth = tiffSampleDepth(bits, format);
  if (depth < 0 || photometric > PHOTOMETRIC_RGB) return turnUpright(renderTiffPage(tiff, orientation), orientation);

  cv::Mat image = readPlainTiffPage(tiff, depth, photometric == PHOTOMETRIC_RGB ? 3 : 1);
  if (depth == CV_32S && format == SAMPLEFORMAT_UINT) {  // OpenCV has no such depth.
    cv::bitwise_xor(image, cv::Scalar::all(INT_MIN), image);
    image.convertTo(image, CV_64F, 1, 0x1p31);
  }
  if (photometric == PHOTOMETRIC_MINISWHITE) {
    image = cv::Scalar::all(format == SAMPLEFORMAT_UINT ? std::exp2(bits) - 1 : 0) - image;
  }
  return turnUpright(image, orientation);
}

}  // namespace

void readTiff(const std::filesystem::path& file, int first, const FrameSink& sink) {
  const std::vector<int> pages = tiffFramePages(openTiff(file).get());
  const auto tiff = openTiff(file);
  int page = 0;
  for (std::size_t frame = first; frame < pages.size(); ++frame) {
    for (; page < pages[frame]; ++page) {
      if (TIFFReadDirectory(tiff.get()) == 0) refuseDamaged();
    }
    if (!sink({readTiffPage(tiff.get(), file, page)})) return;
  }
}

}  // namespace lbpw
