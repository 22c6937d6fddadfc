#include "core/codecs/ffmpeg.hpp"

#include <cmath>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/system.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

thread_local bool demuxerComplained = false;

void noteFfmpegMessage(void* sender, int level, const char* /*format*/, va_list /*arguments*/) {
  if (level > AV_LOG_ERROR || sender == nullptr) return;
  demuxerComplained |= *static_cast<const AVClass**>(sender) == ffmpeg().avformat_get_class();
}

void* ffmpegFunction(const char* name) {
  const auto library = SharedLibrary::open(std::string_view(name).starts_with("sws_")
                                               ? SharedLibrary::fileName("swscale", LIBSWSCALE_VERSION_MAJOR)
                                               : SharedLibrary::fileName("avformat", LIBAVFORMAT_VERSION_MAJOR));
  void* function = library ? library->symbol(name) : nullptr;
  // No Error: that would blame the file, and skip it.
  if (function == nullptr)
    throw std::runtime_error(
        fmt::format("FFmpeg is not installed, or there is no memory for it: {}.", SharedLibrary::failure()));
  return function;
}

const AVPixFmtDescriptor& layoutOf(const AVFrame& frame) {
  return *ffmpeg().av_pix_fmt_desc_get(AVPixelFormat(frame.format));
}

bool isYuv(const AVPixFmtDescriptor& layout) {
  return layout.nb_components >= 3 && (layout.flags & AV_PIX_FMT_FLAG_RGB) == 0;
}

bool isFullRange(const AVFrame& frame) {
  return frame.color_range == AVCOL_RANGE_JPEG || std::string_view(layoutOf(frame).name).starts_with("yuvj");
}

/// One component at its own size and depth. It may share the frame's memory.
cv::Mat componentOf(const AVFrame& frame, int index) {
  const AVPixFmtDescriptor& layout = layoutOf(frame);
  const AVComponentDescriptor& component = layout.comp[index];
  const bool chroma = isYuv(layout) && (index == 1 || index == 2);
  const cv::Size size(AV_CEIL_RSHIFT(frame.width, chroma ? layout.log2_chroma_w : 0),
                      AV_CEIL_RSHIFT(frame.height, chroma ? layout.log2_chroma_h : 0));
  if (component.depth == 8 && component.step == 1 && frame.linesize[component.plane] > 0)
    return {size, CV_8U, frame.data[component.plane], std::size_t(frame.linesize[component.plane])};
  cv::Mat values(size, component.depth > 16 ? CV_32F : CV_16U);
  for (int y = 0; y < size.height; ++y) {
    ffmpeg().av_read_image_line2(values.ptr(y), const_cast<const std::uint8_t**>(frame.data), frame.linesize, &layout,
                                 0, y, index, size.width, 0, int(values.elemSize()));
  }
  if (component.depth <= 8) values.convertTo(values, CV_8U, 255.0 / ((1 << component.depth) - 1));
  return values;
}

StoredFrame indexedFrame(const AVFrame& frame) {
  const cv::Mat entries(AVPALETTE_COUNT, 1, CV_8UC4, frame.data[1]);
  return {.pixels = componentOf(frame, 0).clone(), .palette = frameWithAlpha(entries).pixels};
}

}  // namespace

const Ffmpeg& ffmpeg() {
#define LBPW_LOAD(name) reinterpret_cast<decltype(&::name)>(ffmpegFunction(#name)),
  static const Ffmpeg functions{LBPW_FFMPEG_FUNCTIONS(LBPW_LOAD)};
#undef LBPW_LOAD
  return functions;
}

BorrowedSetting& ffmpegLog() {
  static BorrowedSetting log = borrowedHook(ffmpeg().av_log_set_callback, noteFfmpegMessage);
  return log;
}

bool takeDemuxerComplaint() { return std::exchange(demuxerComplained, false); }

FfmpegPointer<AVCodecContext> openDecoder(const AVCodec* codec, const AVCodecParameters* parameters) {
  FfmpegPointer<AVCodecContext> decoder(ffmpeg().avcodec_alloc_context3(codec));
  if (!decoder) throw OutOfMemory();
  if (parameters != nullptr) ffmpeg().avcodec_parameters_to_context(decoder.get(), parameters);
  decoder->thread_count = 1;
  decoder->max_pixels = kMostPixels;
  decoder->flags |= AV_CODEC_FLAG_BITEXACT;
  // Else it guesses how far frames are reordered, and drops one whenever the guess was too low.
  if (decoder->codec_id == AV_CODEC_ID_H264) decoder->strict_std_compliance = FF_COMPLIANCE_STRICT;
  // Else it passes on a frame of which it decoded a part.
  if (decoder->codec_id == AV_CODEC_ID_MJPEG) decoder->err_recognition |= AV_EF_EXPLODE;
  if (codec == nullptr || ffmpeg().avcodec_open2(decoder.get(), codec, nullptr) < 0)
    throw Error("Its codec ({}) cannot be decoded.", ffmpeg().avcodec_get_name(decoder->codec_id));
  return decoder;
}

StoredFrame FrameConverter::lumaOf(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = layoutOf(frame);
  if (!isYuv(layout)) return colourOf(frame);
  const int depth = layout.comp[0].depth;
  const double unit = std::exp2(depth - 8);
  // Deep video counts in fractions of an 8-bit level, which is what the high byte holds here.
  const double gain = (isFullRange(frame) ? 1 : 255.0 / 219) * (depth > 8 ? 256 : 1) / unit;
  StoredFrame stored{.white = depth > 8 ? 65535.0 : 0.0};
  componentOf(frame, 0).convertTo(stored.pixels, depth > 8 ? CV_16U : CV_8U, gain,
                                  isFullRange(frame) ? 0 : -16 * unit * gain);
  stored.colourLeftOut = cv::countNonZero(componentOf(frame, 1) != 128 * unit) > 0 ||
                         cv::countNonZero(componentOf(frame, 2) != 128 * unit) > 0;
  return stored;
}

StoredFrame FrameConverter::colourOf(const AVFrame& frame) {
  const auto stored = AVPixelFormat(frame.format);
  if (stored == AV_PIX_FMT_PAL8) return indexedFrame(frame);
  const AVPixFmtDescriptor& layout = layoutOf(frame);
  const bool grey = layout.nb_components <= 2;
  const bool deep = layout.comp[0].depth > 8;
  const AVPixelFormat wanted =
      grey ? (deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8) : (deep ? AV_PIX_FMT_BGR48 : AV_PIX_FMT_BGR24);
  const int type = CV_MAKETYPE(deep ? CV_16U : CV_8U, grey ? 1 : 3);
  if (stored == wanted && frame.linesize[0] > 0)
    return {cv::Mat(frame.height, frame.width, type, frame.data[0], frame.linesize[0]).clone()};

  scaler_.reset(ffmpeg().sws_getCachedContext(scaler_.release(), frame.width, frame.height, stored, frame.width,
                                              frame.height, wanted, SWS_POINT | SWS_ACCURATE_RND | SWS_BITEXACT,
                                              nullptr, nullptr, nullptr));
  if (!scaler_) refuseUnsupported(fmt::format("the pixel format {}", layout.name));
  if (isYuv(layout)) {
    constexpr int kUnchanged = 1 << 16;
    const int* bt601 = ffmpeg().sws_getCoefficients(SWS_CS_DEFAULT);
    ffmpeg().sws_setColorspaceDetails(scaler_.get(), bt601, int(isFullRange(frame)), bt601, 1, 0, kUnchanged,
                                      kUnchanged);
  }
  constexpr int kOverrun = 64;  // The converter writes whole vectors.
  cv::Mat padded(frame.height, int(cv::alignSize(frame.width + kOverrun, kOverrun)), type);
  std::uint8_t* const planes[4] = {padded.data};
  const int strides[4] = {int(padded.step)};
  ffmpeg().sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, planes, strides);
  return {.pixels = padded.colRange(0, frame.width).clone(),
          .white = deep && layout.comp[0].depth < 16 ? 65535.0 : 0.0};
}

StoredFrame FrameConverter::exactly(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = layoutOf(frame);
  const bool plain = layout.comp[0].depth <= 8 && (layout.flags & AV_PIX_FMT_FLAG_ALPHA) == 0;
  const bool whole = layout.comp[0].depth == 8 || layout.nb_components == 1;
  if (frame.format == AV_PIX_FMT_PAL8 || isYuv(layout) || (plain && whole)) return colourOf(frame);
  auto planes = mapped(indicesBelow(layout.nb_components), [&](int index) { return componentOf(frame, index); });
  if (planes.size() >= 3) std::swap(planes[0], planes[2]);
  cv::Mat pixels;
  cv::merge(planes, pixels);
  return frameWithAlpha(pixels);
}

}  // namespace lbpw
