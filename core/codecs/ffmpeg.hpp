#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>

#include "core/base/borrowed_setting.hpp"
#include "core/codecs/stored_frame.hpp"

namespace lbpw {

// clang-format off
#define LBPW_FFMPEG_FUNCTIONS(F)                                                                                   \
  F(av_dict_free) F(av_dict_set) F(av_frame_alloc) F(av_frame_free) F(av_log_set_callback) F(av_new_packet)        \
  F(av_packet_alloc) F(av_packet_free) F(av_packet_unref) F(av_pix_fmt_desc_get) F(av_read_frame)                  \
  F(av_read_image_line2) F(avcodec_alloc_context3) F(avcodec_default_get_buffer2) F(avcodec_find_decoder)          \
  F(avcodec_find_decoder_by_name) F(avcodec_free_context) F(avcodec_get_name) F(avcodec_open2)                     \
  F(avcodec_parameters_to_context) F(avcodec_receive_frame) F(avcodec_send_packet) F(avformat_close_input)         \
  F(avformat_find_stream_info) F(avformat_get_class) F(avformat_index_get_entries_count)                           \
  F(avformat_index_get_entry) F(avformat_open_input) F(avio_seek) F(avio_size) F(sws_freeContext)                  \
  F(sws_getCachedContext) F(sws_getCoefficients) F(sws_scale) F(sws_setColorspaceDetails)
// clang-format on

/// FFmpeg brings some 130 libraries with it, which take longer to load than a small model takes to answer. So it is
/// not linked, but loaded when a file first needs it.
struct Ffmpeg {
#define LBPW_DECLARE(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  LBPW_FFMPEG_FUNCTIONS(LBPW_DECLARE)
#undef LBPW_DECLARE
};

const Ffmpeg& ffmpeg();

/// Lock it around the use of FFmpeg, which then prints nothing.
BorrowedSetting& ffmpegLog();

/// Whether a demuxer has logged an error on this thread since the last call. Some report damage in no other way.
bool takeDemuxerComplaint();

struct FfmpegRelease {
  void operator()(AVFormatContext* container) const { ffmpeg().avformat_close_input(&container); }
  void operator()(AVCodecContext* decoder) const { ffmpeg().avcodec_free_context(&decoder); }
  void operator()(AVPacket* packet) const { ffmpeg().av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { ffmpeg().av_frame_free(&frame); }
  void operator()(SwsContext* converter) const { ffmpeg().sws_freeContext(converter); }
};
template <class T>
using FfmpegPointer = std::unique_ptr<T, FfmpegRelease>;

/// A decoder on one thread that gives the same pixels on every machine. `parameters` may be null.
FfmpegPointer<AVCodecContext> openDecoder(const AVCodec* codec, const AVCodecParameters* parameters);

/// Turns decoded frames into stored ones.
class FrameConverter {
 public:
  /// The luma of a YUV frame over the full range of 8 or 16 bits; any other frame as `colourOf` gives it.
  StoredFrame lumaOf(const AVFrame& frame);
  /// Grey or BGR over the full range of 8 or 16 bits, without alpha.
  StoredFrame colourOf(const AVFrame& frame);
  /// With alpha, and with deep values as they were decoded.
  StoredFrame exactly(const AVFrame& frame);

 private:
  FfmpegPointer<SwsContext> scaler_;
};

}  // namespace lbpw
