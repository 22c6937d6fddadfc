#include "core/codecs/image_writer.hpp"

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <sstream>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/nifti_file.hpp"
#include "core/codecs/tiff_writer.hpp"

namespace lbpw {
namespace {

std::string encodePng(const cv::Mat& pixels, const ImageExtras& extras) {
  const cv::Mat3b palette = extras.palette;
  struct Encoder {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char* cause) { throw Error(cause); }, nullptr);
    png_infop info = png_create_info_struct(png);
    ~Encoder() { png_destroy_write_struct(&png, &info); }
  } encoder;
  if (encoder.info == nullptr) throw OutOfMemory();
  std::string bytes;
  const auto append = [](png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
  };
  png_set_write_fn(encoder.png, &bytes, append, [](png_structp) {});
  png_set_user_limits(encoder.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  const int grey = palette.empty() ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_PALETTE;
  png_set_IHDR(encoder.png, encoder.info, pixels.cols, pixels.rows, 8 * int(pixels.elemSize1()),
               pixels.channels() == 3 ? PNG_COLOR_TYPE_RGB : grey, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  std::vector<png_color> colours;
  colours.reserve(palette.total());
  for (int entry = 0; entry < palette.rows; ++entry)
    colours.push_back({palette(entry)[2], palette(entry)[1], palette(entry)[0]});
  if (!colours.empty()) png_set_PLTE(encoder.png, encoder.info, colours.data(), int(colours.size()));
  if (extras.noData) {
    const auto value = cv::saturate_cast<png_uint_16>(*extras.noData);
    const png_color_16 transparent{0, value, value, value, value};
    std::vector<png_byte> opacity(colours.size(), 255);
    if (!colours.empty()) opacity.at(value) = 0;
    png_set_tRNS(encoder.png, encoder.info, opacity.data(), int(opacity.size()), &transparent);
  }
  const png_text software{PNG_TEXT_COMPRESSION_NONE, const_cast<char*>("Software"), const_cast<char*>(kMapSoftware)};
  if (extras.isMap) png_set_text(encoder.png, encoder.info, &software, 1);
  // Maps are long runs of one value, and samples are noise: neither gains from a slow search.
  png_set_filter(encoder.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_level(encoder.png, 1);
  png_set_compression_strategy(encoder.png, Z_RLE);
  png_write_info(encoder.png, encoder.info);
  png_set_bgr(encoder.png);
  png_set_swap(encoder.png);
  for (int y = 0; y < pixels.rows; ++y) png_write_row(encoder.png, pixels.ptr(y));
  png_write_end(encoder.png, nullptr);
  return bytes;
}

std::string encodeTiff(const std::vector<cv::Mat>& frames, const ImageExtras& extras) try {
  std::stringbuf bytes;
  {
    TiffWriter tiff(bytes, double(frames.size() * frames.front().total() * frames.front().elemSize()), extras);
    for (const cv::Mat& frame : frames) tiff.addRows(frame, frame.rows);
  }
  return std::move(bytes).str();
} catch (const std::system_error&) {
  throw OutOfMemory();
}

}  // namespace

bool isGeoreferenced(const std::filesystem::path& file) try {
  return TiffFile(file).isGeoreferenced();
} catch (const Error&) {
  return false;
}

bool isOurMap(const std::filesystem::path& file) try {
  // In our PNGs the text follows the header, the palette and its transparency.
  Reader* const reader = readerOf(file);
  if (reader == readNifti) return niftiDescription(file) == kMapSoftware;
  if (reader == readPng) return readFileBytes(file, 0, 2048).find(kMapSoftware) != std::string::npos;
  return std::string_view(TiffFile(file).field(TIFFTAG_SOFTWARE, "")) == kMapSoftware;
} catch (const Error&) {
  return false;
}

std::string encodeImage(const std::filesystem::path& name, const std::vector<cv::Mat>& frames,
                        const ImageExtras& extras) {
  const int type = frames.at(0).type();
  const int depth = CV_MAT_DEPTH(type);
  CV_Assert(depth == CV_8U || depth == CV_16U || depth == CV_32F);
  CV_Assert(extras.palette.empty() || (type == CV_8UC1 && extras.palette.cols == 1 && extras.palette.rows <= 256));
  const std::string extension = lowerCased(name.extension().string());
  if (isOneOf(extension, ".tif .tiff")) return encodeTiff(frames, extras);
  const bool fitsPng = frames.size() == 1 && depth != CV_32F && (CV_MAT_CN(type) == 1 || CV_MAT_CN(type) == 3);
  if (extension == ".png" && fitsPng) return encodePng(frames.front(), extras);
  throw Error(fmt::format("Cannot write {}: the name must end in {}.tif.", name.string(), fitsPng ? ".png or " : ""));
}

void writeImage(const std::filesystem::path& file, const cv::Mat& pixels, const ImageExtras& extras) {
  writeAtomically(file, encodeImage(file, {pixels}, extras));
}

}  // namespace lbpw
