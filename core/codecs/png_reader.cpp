#include <png.h>

#include <cstring>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

[[noreturn]] void throwPngError(png_structp /*png*/, const char* cause) { refuseDamaged(cause); }

void supplyPngBytes(png_structp png, png_bytep buffer, std::size_t count) {
  std::string_view& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > unread.size()) refuseTruncated();
  std::memcpy(buffer, unread.data(), count);
  unread.remove_prefix(count);
}

struct PngDecoder {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throwPngError, [](auto, auto) {});
  png_infop info = png_create_info_struct(png);

  PngDecoder() = default;
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }
};

void addPngPalette(const PngDecoder& decoder, StoredFrame& frame) {
  png_colorp colours = nullptr;
  int count = 0;
  png_get_PLTE(decoder.png, decoder.info, &colours, &count);
  for (int entry = 0; entry < count; ++entry)
    frame.palette.push_back(cv::Vec3b(colours[entry].blue, colours[entry].green, colours[entry].red));
  png_bytep opacities = nullptr;
  if (png_get_tRNS(decoder.png, decoder.info, &opacities, &count, nullptr) == 0) return;
  cv::Mat1b table(1, 256, 255);
  std::memcpy(table.data, opacities, count);
  cv::LUT(frame.pixels, table, frame.alpha);
}

int pngOrientation(const PngDecoder& decoder) {
  try {
    png_read_end(decoder.png, decoder.info);
  } catch (const Error&) {  // Every pixel is there, whatever is wrong behind them.
  }
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  if (png_get_eXIf_1(decoder.png, decoder.info, &size, &exif) == 0) return 1;
  return exifOrientation({reinterpret_cast<const char*>(exif), size});
}

}  // namespace

StoredFrame decodePng(std::string_view bytes) {
  checkFrameSize(wordAt(bytes, 16, ByteOrder::Big), wordAt(bytes, 20, ByteOrder::Big));
  const PngDecoder decoder;
  if (decoder.info == nullptr) throw OutOfMemory();
  png_structp png = decoder.png;
  png_set_read_fn(png, &bytes, supplyPngBytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
#ifdef PNG_IGNORE_ADLER32
  png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // The chunks' own checksums cover the same bytes.
#endif
  // Text and colour profiles are not worth inflating.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, reinterpret_cast<png_const_bytep>("iCCP\0zTXt\0iTXt"), 3);
  png_read_info(png, decoder.info);

  const bool indexed = png_get_color_type(png, decoder.info) == PNG_COLOR_TYPE_PALETTE;
  const int bits = png_get_bit_depth(png, decoder.info);
  indexed || bits < 8 ? png_set_packing(png) : png_set_expand(png);
  png_set_bgr(png);
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, decoder.info);
  cv::Mat pixels(int(png_get_image_height(png, decoder.info)), int(png_get_image_width(png, decoder.info)),
                 CV_MAKETYPE(bits == 16 ? CV_16U : CV_8U, png_get_channels(png, decoder.info)));
  png_read_image(png, mapped(indicesBelow(pixels.rows), [&](int y) { return pixels.ptr(y); }).data());

  StoredFrame frame = frameWithAlpha(pixels);
  if (indexed) addPngPalette(decoder, frame);
  if (!indexed && bits < 8) {
    frame.white = (1 << bits) - 1;
    if (png_color_16p clear = nullptr; png_get_tRNS(png, decoder.info, nullptr, nullptr, &clear) != 0)
      frame.alpha = pixels != clear->gray;
  }
  return turnUpright(frame, pngOrientation(decoder));
}

void readPng(const Reading& reading) {
  constexpr std::string_view kAnimationControl("\0\0\0\10acTL", 8);
  const std::string bytes = readFileBytes(reading.file);
  if (std::string_view(bytes).substr(0, bytes.find("IDAT")).find(kAnimationControl) != std::string::npos)
    return readVideo(reading);
  reading.supply(1, [&](std::size_t) { return decodePng(bytes); });
}

}  // namespace lbpw
