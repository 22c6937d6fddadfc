// The rarer kinds of image, which FFmpeg's decoders read from one packet.

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <sstream>

#include "core/base/error.hpp"
#include "core/codecs/ffmpeg.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

/// By the start of a signature that `readerOf` has checked.
std::string_view stillDecoderName(std::string_view bytes) {
  constexpr const char* kNetpbm[] = {"pbm", "pgm", "ppm", "pbm", "pgm", "ppm", "pam", "pfm", "pfm"};
  // Earlier models were trained through the first, which later FFmpegs lack.
  constexpr const char* kJpeg2000 = LIBAVCODEC_VERSION_MAJOR < 60 ? "libopenjpeg" : "jpeg2000";
  if (bytes[0] == 'P') return kNetpbm[std::string_view("1234567Ff").find(bytes[1])];
  if (bytes.starts_with("\xff\xd8")) return "mjpeg";
  return bytes[0] == 'B' ? "bmp" : bytes[0] == '\x59' ? "sunrast" : bytes[0] == '\x76' ? "exr" : kJpeg2000;
}

/// The greatest value that a Netpbm header allows, after checking its size; 0 if it gives none.
int netpbmWhite(std::string_view bytes) {
  std::istringstream header{std::string(bytes.substr(2, kSignatureBytes))};
  header.imbue(std::locale::classic());
  if (bytes[1] == '7') header.seekg(std::streamoff(header.view().find("MAXVAL") + 6));
  std::vector<int> numbers(bytes[1] == '7' ? 1 : 3);
  for (int& number : numbers) {
    while ((header >> std::ws).peek() == '#') header.ignore(kSignatureBytes, '\n');
    if (!(header >> number)) return 0;
  }
  if (numbers.size() == 3) checkFrameSize(numbers[0], numbers[1]);
  return numbers.back();
}

/// `blank` is the byte that fills the pixels which the decoder does not write.
StoredFrame decodeStill(std::string_view bytes, bool earlierReading, std::uint8_t blank) {
  const std::string_view name = stillDecoderName(bytes);
  const int declaredWhite = name == "pgm" || name == "ppm" || name == "pam" ? netpbmWhite(bytes) : 0;
  const auto decoder = openDecoder(ffmpeg().avcodec_find_decoder_by_name(name.data()), nullptr);
  decoder->opaque = &blank;
  decoder->get_buffer2 = [](AVCodecContext* context, AVFrame* frame, int flags) {
    const int status = ffmpeg().avcodec_default_get_buffer2(context, frame, flags);
    for (std::size_t plane = 0; status >= 0 && frame->buf[plane] != nullptr; ++plane) {
      const bool palette = frame->format == AV_PIX_FMT_PAL8 && plane == 1;
      std::memset(frame->buf[plane]->data, palette ? 0 : *static_cast<std::uint8_t*>(context->opaque),
                  frame->buf[plane]->size);
    }
    return status;
  };
  const FfmpegPointer<AVPacket> packet(ffmpeg().av_packet_alloc());
  const FfmpegPointer<AVFrame> frame(ffmpeg().av_frame_alloc());
  if (!packet || !frame || ffmpeg().av_new_packet(packet.get(), int(bytes.size())) < 0) throw OutOfMemory();
  std::memcpy(packet->data, bytes.data(), bytes.size());
  int status = ffmpeg().avcodec_send_packet(decoder.get(), packet.get());
  if (status >= 0) status = ffmpeg().avcodec_receive_frame(decoder.get(), frame.get());
  if (status < 0) {
    if (status != AVERROR_PATCHWELCOME && status != AVERROR(EINVAL) && status != AVERROR(ENOSYS)) refuseDamaged();
    refuseUnsupported(fmt::format("a rare or oversized kind of {}", decoder->codec->long_name));
  }

  StoredFrame stored = FrameConverter().exactly(*frame);
  // FFmpeg spreads values over the range of its pixel format. This puts them back.
  const bool deep = stored.pixels.depth() == CV_16U;
  const int bits = decoder->bits_per_raw_sample;
  const double white = declaredWhite > 0 ? declaredWhite : stored.white == 0 && deep ? std::exp2(bits) - 1 : 0;
  if (deep ? white > 255 && white < 65535 : white > 0 && white < 255 && name == "pgm" && !earlierReading) {
    const int spreadBits = ffmpeg().av_pix_fmt_desc_get(AVPixelFormat(frame->format))->comp[0].depth;
    stored.pixels *= declaredWhite > 0 ? white / (deep ? 65535 : 255) : std::exp2(bits - spreadBits);
    stored.white = white;
  }
  return stored;
}

}  // namespace

void readStill(const Reading& reading) {
  const std::string bytes = readFileBytes(reading.file);
  const std::string_view name = stillDecoderName(bytes);
  const std::scoped_lock listening(ffmpegLog());
  if (bytes.size() > INT_MAX / 2) throw Error("It is too large: the limit for this format is 1 GiB.");
  const auto word = [&](std::size_t at) { return wordAt(bytes, at, ByteOrder::Little); };
  const bool runLengthBmp = name == "bmp" && word(14) >= 40 && (word(30) == 1 || word(30) == 2);
  if (runLengthBmp && word(2) > bytes.size()) refuseTruncated();
  const StoredFrame stored = decodeStill(bytes, reading.earlierReading, 0);
  // These decoders pass over missing data in silence, which shows when they start from another blank.
  if (name == "sunrast" || name == "exr") {
    const cv::Mat again = decodeStill(bytes, reading.earlierReading, 0x55).pixels;
    if (!std::equal(again.datastart, again.dataend, stored.pixels.datastart)) refuseDamaged();
  }
  // A PFM starts with its bottom row, which FFmpeg knows only from version 6.1.
  const bool upsideDown = name == "pfm" && LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 0);
  if (reading.first == 0) reading.sink(turnUpright(stored, upsideDown ? 4 : 1));
}

}  // namespace lbpw
