#include <algorithm>
#include <cstdio>
#include <opencv2/imgproc.hpp>

// It needs <cstdio> first.
#include <jpeglib.h>

// Its codes depend on the version that <jpeglib.h> defines.
#include <jerror.h>

#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

/// A kind of JPEG that libjpeg does not decode: 12-bit or lossless.
struct UncommonJpeg : std::exception {};

[[noreturn]] void throwJpegError(j_common_ptr decoder) {
  const int code = decoder->err->msg_code;
  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED) throw UncommonJpeg();
  if (code == JWRN_HIT_MARKER) refuseTruncated();
  char message[JMSG_LENGTH_MAX];
  decoder->err->format_message(decoder, message);
  refuseDamaged(message);
}

/// A file that ends without its end marker is whole if no scan is missing. A scan that is cut short shows by itself.
bool hasEveryScan(const jpeg_decompress_struct& decoder) {
  if (decoder.comp_info == nullptr || decoder.input_scan_number == 0 || decoder.arith_code != 0) return false;
  for (int component = 0; component < decoder.num_components; ++component) {
    if (decoder.comp_info[component].quant_table == nullptr) return false;
    const auto isCoarse = [](int missingBits) { return missingBits != 0; };
    if (decoder.coef_bits != nullptr && std::ranges::any_of(decoder.coef_bits[component], isCoarse)) return false;
  }
  return true;
}

void throwIfJpegLosesPixels(j_common_ptr decoder, int /*level*/) {
  const int code = decoder->err->msg_code;
  if (code == JWRN_JPEG_EOF && !hasEveryScan(*reinterpret_cast<j_decompress_ptr>(decoder))) refuseTruncated();
  if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) throwJpegError(decoder);
}

/// JPEG files store inks inverted: 255 is none.
cv::Mat inksToBgr(const cv::Mat& cmyk) {
  cv::Mat bgr, black(cmyk.size(), CV_8UC3);
  cv::cvtColor(cmyk, bgr, cv::COLOR_RGBA2BGR);
  cv::mixChannels(cmyk, black, {3, 0, 3, 1, 3, 2});
  return bgr.mul(black, 1.0 / 255);
}

StoredFrame decodeJpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = throwJpegError;
  errors.emit_message = throwIfJpegLosesPixels;
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&decoder,
                                                                                          jpeg_destroy_decompress);
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&decoder, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header(&decoder, TRUE);
  checkFrameSize(decoder.image_width, decoder.image_height);

  int orientation = 1;
  for (auto* marker = decoder.marker_list; marker != nullptr && orientation == 1; marker = marker->next) {
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (block.starts_with("Exif")) orientation = exifOrientation(block);
  }
  if (decoder.out_color_space == JCS_RGB) decoder.out_color_space = JCS_EXT_BGR;
  jpeg_start_decompress(&decoder);
  cv::Mat image(int(decoder.output_height), int(decoder.output_width), CV_8UC(decoder.output_components));
  if (image.channels() == 2 || image.channels() > 4) refuseDamaged("its colour space is unknown");
  while (decoder.output_scanline < decoder.output_height) {
    JSAMPROW row = image.ptr(int(decoder.output_scanline));
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  return turnUpright({image.channels() == 4 ? inksToBgr(image) : image}, orientation);
}

}  // namespace

void readJpeg(const Reading& reading) try {
  reading.supply(1, [&](std::size_t) { return decodeJpeg(readFileBytes(reading.file)); });
} catch (const UncommonJpeg&) {
  readStill(reading);
}

}  // namespace lbpw
