// Video goes to FFmpeg itself: OpenCV cuts deep video to 8 bits, and cannot tell the end of a clip from damage.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <fmt/format.h>

#include <memory>
#include <mutex>

#include "core/base/error.hpp"
#include "core/image/limits.hpp"
#include "core/io/file_bytes.hpp"
#include "core/io/frame_reader.hpp"

namespace lbpw {
namespace {

/// Containers that hold their own frames. Playlists and the like would have FFmpeg open other files and addresses.
constexpr const char* kSelfContainedFormats =
    "avi,mov,matroska,mpeg,mpegvideo,mpegts,asf,flv,ogg,gif,yuv4mpegpipe,mxf,dv";

struct FfmpegRelease {
  void operator()(AVFormatContext* container) const { avformat_close_input(&container); }
  void operator()(AVCodecContext* decoder) const { avcodec_free_context(&decoder); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(SwsContext* converter) const { sws_freeContext(converter); }
};
template <class T>
using FfmpegPointer = std::unique_ptr<T, FfmpegRelease>;

/// Some demuxers report an early end only to the log.
thread_local bool demuxerComplained = false;

void noteFfmpegMessage(void* sender, int level, const char* /*format*/, va_list /*arguments*/) {
  if (level <= AV_LOG_ERROR && sender != nullptr && *static_cast<const AVClass**>(sender) == avformat_get_class()) {
    demuxerComplained = true;
  }
}

void checkRiffLength(const std::filesystem::path& file, std::uintmax_t size) {
  for (std::uintmax_t at = 0; at < size;) {
    const std::string header = readFileBytes(file, at, 8);
    const std::uint32_t length = wordAt(header, 4, ByteOrder::Little);
    if (!header.starts_with("RIFF") || length == UINT32_MAX) return;  // The latter when written to a pipe.
    at += std::uintmax_t{8} + length;
    if (at > size) refuseTruncated();
  }
}

/// For the containers that FFmpeg reads to a premature end in silence. The number of frames claimed is never trusted.
void checkVideoIsWhole(const std::filesystem::path& file, std::string_view start) {
  const std::uintmax_t size = readableFileSize(file);
  const auto tail = [&](std::uintmax_t count) { return readFileBytes(file, size - std::min(size, count)); };
  if (start.starts_with("RIFF")) checkRiffLength(file, size);
  if (start.starts_with("GIF8") && tail(16).find(std::string_view("\0;", 2)) == std::string::npos) refuseTruncated();
  if (start.starts_with("OggS")) {
    constexpr std::string_view kLastPage("OggS\0\4", 6);
    constexpr std::string_view kContinuedLastPage("OggS\0\5", 6);
    const std::string end = tail(1 << 16);
    if (end.find(kLastPage) == std::string::npos && end.find(kContinuedLastPage) == std::string::npos)
      refuseTruncated();
  }
}

FfmpegPointer<AVFormatContext> openContainer(const std::filesystem::path& file) {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", kSelfContainedFormats, 0);
  AVFormatContext* container = nullptr;
  const int status = avformat_open_input(&container, ("file:" + file.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  if (status < 0) throw Error("It is not an image or a video in a supported format, or it is damaged or truncated.");
  return FfmpegPointer<AVFormatContext>(container);
}

AVStream& videoStreamOf(AVFormatContext& container) {
  // Probing decodes frames, so it is kept for the containers that do not list their streams.
  if ((container.ctx_flags & AVFMTCTX_NOHEADER) != 0) avformat_find_stream_info(&container, nullptr);
  for (unsigned index = 0; index < container.nb_streams; ++index) {
    AVStream& stream = *container.streams[index];
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO || (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
      continue;
    if (stream.codecpar->width > 0) checkFrameSize(stream.codecpar->width, stream.codecpar->height);
    const int indexed = avformat_index_get_entries_count(&stream);
    checkFrameCount(indexed);
    const AVIndexEntry* last = avformat_index_get_entry(&stream, indexed - 1);
    if (last != nullptr && last->pos + last->size > avio_size(container.pb)) refuseTruncated();
    return stream;
  }
  throw Error("It holds no video.");
}

FfmpegPointer<AVCodecContext> openDecoder(const AVCodecParameters& parameters) {
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  FfmpegPointer<AVCodecContext> decoder(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(decoder.get(), &parameters);
  decoder->thread_count = 1;
  decoder->max_pixels = kMostPixels;
  decoder->flags |= AV_CODEC_FLAG_BITEXACT;
  if (codec == nullptr || avcodec_open2(decoder.get(), codec, nullptr) < 0) {
    throw Error(fmt::format("Its video codec ({}) cannot be decoded.", avcodec_get_name(parameters.codec_id)));
  }
  return decoder;
}

/// The turn that a phone records, as an EXIF orientation.
int videoOrientation(const AVStream& stream) {
  const std::uint8_t* matrix = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
  if (matrix == nullptr) return 1;
  constexpr int kByQuarterTurnsAnticlockwise[] = {1, 8, 3, 6};
  return kByQuarterTurnsAnticlockwise[std::lround(
                                          av_display_rotation_get(reinterpret_cast<const std::int32_t*>(matrix)) / 90) &
                                      3];
}

bool hasLumaPlane(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  return (layout.flags & (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB)) == AV_PIX_FMT_FLAG_PLANAR &&
         layout.nb_components >= 3 && layout.comp[0].depth == 8 && layout.comp[2].plane == 2 && frame.linesize[0] > 0;
}

/// The luma plane, spread from 16–235 to 0–255 unless it is full range already.
StoredFrame lumaOf(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  const auto plane = [&](int index, int widthShift, int heightShift) {
    return cv::Mat(AV_CEIL_RSHIFT(frame.height, heightShift), AV_CEIL_RSHIFT(frame.width, widthShift), CV_8U,
                   frame.data[index], frame.linesize[index]);
  };
  const bool fullRange = frame.color_range == AVCOL_RANGE_JPEG || std::string_view(layout.name).starts_with("yuvj");
  const double gain = fullRange ? 1 : 255.0 / 219;
  StoredFrame stored;
  plane(0, 0, 0).convertTo(stored.pixels, CV_8U, gain, fullRange ? 0 : -16 * gain);
  for (const int chroma : {1, 2}) {
    constexpr int kNeutral = 128;
    stored.colourLeftOut = stored.colourLeftOut ||
                           cv::countNonZero(plane(chroma, layout.log2_chroma_w, layout.log2_chroma_h) != kNeutral) > 0;
  }
  return stored;
}

cv::Mat greyOrBgr(const AVFrame& frame, FfmpegPointer<SwsContext>& converter) {
  const auto stored = AVPixelFormat(frame.format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(stored);
  const bool grey = layout.nb_components <= 2 && (layout.flags & AV_PIX_FMT_FLAG_PAL) == 0;
  const bool deep = layout.comp[0].depth > 8;
  const AVPixelFormat wanted =
      grey ? (deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8) : (deep ? AV_PIX_FMT_BGR48 : AV_PIX_FMT_BGR24);
  const int type = CV_MAKETYPE(deep ? CV_16U : CV_8U, grey ? 1 : 3);
  if (stored == wanted && frame.linesize[0] > 0) {
    return cv::Mat(frame.height, frame.width, type, frame.data[0], frame.linesize[0]).clone();
  }

  converter.reset(sws_getCachedContext(converter.release(), frame.width, frame.height, stored, frame.width,
                                       frame.height, wanted, SWS_POINT | SWS_ACCURATE_RND | SWS_BITEXACT, nullptr,
                                       nullptr, nullptr));
  if (!converter) throw Error(fmt::format("Its pixel format ({}) is not supported.", layout.name));
  constexpr int kOverrun = 64;  // The converter writes whole vectors.
  cv::Mat padded(frame.height, int(cv::alignSize(frame.width + kOverrun, kOverrun)), type);
  std::uint8_t* const planes[4] = {padded.data};
  const int strides[4] = {int(padded.step)};
  sws_scale(converter.get(), frame.data, frame.linesize, 0, frame.height, planes, strides);
  return padded.colRange(0, frame.width).clone();
}

/// Gives the decoder the next packet of the stream, or tells it that there is none.
void feedDecoder(AVFormatContext& container, const AVStream& stream, AVCodecContext& decoder) {
  const FfmpegPointer<AVPacket> packet(av_packet_alloc());
  int status = 0;
  demuxerComplained = false;
  const bool framePromised =
      std::string_view(container.iformat->name) == "yuv4mpegpipe" && avio_tell(container.pb) < avio_size(container.pb);
  do {
    av_packet_unref(packet.get());
    status = av_read_frame(&container, packet.get());
  } while (status >= 0 && (packet->stream_index != stream.index || packet->size == 0));
  const bool ended = status == AVERROR_EOF;
  if (ended && (demuxerComplained || framePromised)) refuseTruncated();
  if ((status < 0 && !ended) || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) refuseDamaged();
  if (avcodec_send_packet(&decoder, ended ? nullptr : packet.get()) < 0) refuseDamaged("a frame cannot be decoded");
}

}  // namespace

void readVideo(const std::filesystem::path& file, std::string_view start, const FrameRequest& request,
               const FrameSink& sink) {
  static std::once_flag once;
  std::call_once(once, [] { av_log_set_callback(noteFfmpegMessage); });
  checkVideoIsWhole(file, start);
  const auto container = openContainer(file);
  const AVStream& stream = videoStreamOf(*container);
  const auto decoder = openDecoder(*stream.codecpar);
  const int orientation = videoOrientation(stream);
  const FfmpegPointer<AVFrame> frame(av_frame_alloc());
  FfmpegPointer<SwsContext> converter;
  for (int index = 0;; ++index) {
    int status = 0;
    while ((status = avcodec_receive_frame(decoder.get(), frame.get())) == AVERROR(EAGAIN)) {
      feedDecoder(*container, stream, *decoder);
    }
    if (status == AVERROR_EOF && index > 0) return;
    if (status < 0 || frame->decode_error_flags != 0)
      refuseDamaged(fmt::format("frame {} cannot be decoded", index + 1));
    if (index < request.first) continue;
    StoredFrame stored =
        request.lumaWillDo && hasLumaPlane(*frame) ? lumaOf(*frame) : StoredFrame{greyOrBgr(*frame, converter)};
    stored.pixels = turnUpright(stored.pixels, orientation);
    if (!sink(stored)) return;
  }
}

}  // namespace lbpw
