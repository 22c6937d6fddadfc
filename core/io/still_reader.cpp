// The rarer kinds of image, which FFmpeg's decoders read from one packet.

#include <fmt/format.h>

#include <climits>
#include <cmath>
#include <cstring>
#include <sstream>

#include "core/base/error.hpp"
#include "core/io/ffmpeg.hpp"
#include "core/io/file_bytes.hpp"
#include "core/io/frame_reader.hpp"

namespace lbpw {
namespace {

const char* stillDecoderName(FileKind kind, std::string_view bytes) {
  switch (kind) {
    case FileKind::Bmp:
      return "bmp";
    case FileKind::SunRaster:
      return "sunrast";
    case FileKind::Jpeg2000:
      return "libopenjpeg";
    case FileKind::Exr:
      return "exr";
    case FileKind::Netpbm: {
      constexpr const char* kNames[] = {"pbm", "pgm", "ppm", "pbm", "pgm", "ppm", "pam", "pfm", "pfm"};
      return kNames[std::string_view("1234567Ff").find(bytes[1])];
    }
    default:
      return "mjpeg";
  }
}

/// The decoder stops in silence where such a file ends early.
void checkSunRasterIsWhole(std::string_view bytes) {
  const auto word = [&](std::size_t at) { return std::int64_t{wordAt(bytes, at, ByteOrder::Big)}; };
  checkFrameSize(word(4), word(8));
  const bool runLengths = word(20) == 2;
  const double pixelBytes =
      runLengths ? double(word(16)) : std::ceil(double(word(4) * word(12)) / 16) * 2 * double(word(8));
  // Some writers give a run-length file the length that its pixels would have unpacked.
  const bool unpackedLength = runLengths && word(16) >= word(4) * word(8) * std::min<std::int64_t>(word(12), 32) / 8;
  if (!unpackedLength && 32 + double(word(28)) + pixelBytes > double(bytes.size())) refuseTruncated();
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

/// FFmpeg spreads values of 9 to 15 bits over the range of its pixel format. This puts them back.
void restoreStoredValues(StoredFrame& frame, double white, double gain) {
  if (frame.pixels.depth() != CV_16U || white <= 255 || white >= 65535) return;
  frame.pixels.convertTo(frame.pixels, CV_16U, gain);
  frame.white = white;
}

}  // namespace

StoredFrame readStill(std::string_view bytes, FileKind kind) {
  if (bytes.size() > INT_MAX / 2) throw Error("It is too large: the limit for this format is 1 GiB.");
  if (kind == FileKind::SunRaster) checkSunRasterIsWhole(bytes);
  const int declaredWhite = kind == FileKind::Netpbm ? netpbmWhite(bytes) : 0;
  const char* name = stillDecoderName(kind, bytes);
  const auto decoder = openDecoder(ffmpeg().avcodec_find_decoder_by_name(name), nullptr);
  const FfmpegPointer<AVPacket> packet(ffmpeg().av_packet_alloc());
  const FfmpegPointer<AVFrame> frame(ffmpeg().av_frame_alloc());
  if (!packet || !frame || ffmpeg().av_new_packet(packet.get(), int(bytes.size())) < 0) throw OutOfMemory();
  std::memcpy(packet->data, bytes.data(), bytes.size());
  int status = ffmpeg().avcodec_send_packet(decoder.get(), packet.get());
  if (status >= 0) status = ffmpeg().avcodec_receive_frame(decoder.get(), frame.get());
  if (unlessOutOfMemory(status) < 0) {
    if (status != AVERROR_PATCHWELCOME && status != AVERROR(EINVAL) && status != AVERROR(ENOSYS)) refuseDamaged();
    refuseUnsupported(fmt::format("a rare variant of {}, or over the limits of size", decoder->codec->long_name));
  }

  StoredFrame stored = FrameConverter().exactly(*frame);
  const AVPixFmtDescriptor& layout = *ffmpeg().av_pix_fmt_desc_get(AVPixelFormat(frame->format));
  const int bits = decoder->bits_per_raw_sample;
  if (declaredWhite > 0) {
    restoreStoredValues(stored, declaredWhite, declaredWhite / 65535.0);
  } else if (stored.white == 0) {
    restoreStoredValues(stored, std::exp2(bits) - 1, std::exp2(bits - layout.comp[0].depth));
  }
  return stored;
}

}  // namespace lbpw
