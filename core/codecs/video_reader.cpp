
#include <array>
#include <cstdlib>
#include <cstring>

#include "core/base/error.hpp"
#include "core/codecs/ffmpeg.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

/// Containers that hold their own frames. Playlists and the like would have FFmpeg open other files and addresses.
constexpr const char* kSelfContainedFormats =
    "avi,mov,matroska,mpeg,mpegvideo,mpegts,asf,flv,ogg,gif,apng,yuv4mpegpipe,mxf,dv";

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
void checkVideoIsWhole(const std::filesystem::path& file) {
  const std::string start = readFileBytes(file, 0, 4);
  const std::uintmax_t size = readableFileSize(file);
  const auto tail = [&](std::uintmax_t count) { return readFileBytes(file, size - std::min(size, count)); };
  if (start.starts_with("RIFF")) checkRiffLength(file, size);
  if (start.starts_with("GIF8") && tail(16).find(std::string_view("\0;", 2)) == std::string::npos) refuseTruncated();
  if (start.starts_with("\x89PNG") && tail(1024).find("IEND") == std::string::npos) refuseTruncated();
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
  ffmpeg().av_dict_set(&options, "protocol_whitelist", "file", 0);
  ffmpeg().av_dict_set(&options, "format_whitelist", kSelfContainedFormats, 0);
  AVFormatContext* container = nullptr;
  const int status = ffmpeg().avformat_open_input(&container, ("file:" + file.string()).c_str(), nullptr, &options);
  ffmpeg().av_dict_free(&options);
  if (status < 0) throw Error("It is not an image or a video in a supported format, or it is damaged or truncated.");
  return FfmpegPointer<AVFormatContext>(container);
}

AVStream& videoStreamOf(AVFormatContext& container) {
  // Probing decodes frames, so it is kept for the containers that do not list their streams.
  if ((container.ctx_flags & AVFMTCTX_NOHEADER) != 0) ffmpeg().avformat_find_stream_info(&container, nullptr);
  for (unsigned index = 0; index < container.nb_streams; ++index) {
    AVStream& stream = *container.streams[index];
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO || (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
      continue;
    if (stream.codecpar->width > 0) checkFrameSize(stream.codecpar->width, stream.codecpar->height);
    const int indexed = ffmpeg().avformat_index_get_entries_count(&stream);
    checkFrameCount(indexed);
    const AVIndexEntry* last = ffmpeg().avformat_index_get_entry(&stream, indexed - 1);
    if (last != nullptr && last->pos + last->size > ffmpeg().avio_size(container.pb)) refuseTruncated();
    return stream;
  }
  throw Error("It holds no video.");
}

/// The turn or mirroring that a camera records, as an EXIF orientation.
int videoOrientation(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const std::span notes(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
  const std::span notes(stream.side_data, stream.nb_side_data);
#endif
  const auto note = std::ranges::find(notes, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
  if (note == notes.end()) return 1;
  // (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
  std::array<std::int32_t, 5> m{};
  std::memcpy(m.data(), note->data, sizeof m);
  if (std::llabs(m[0]) >= std::llabs(m[1])) return m[0] < 0 ? (m[4] < 0 ? 3 : 2) : (m[4] < 0 ? 4 : 1);
  return m[1] < 0 ? (m[3] < 0 ? 7 : 8) : (m[3] < 0 ? 6 : 5);
}

/// The packets of one stream, which must all be there.
class PacketFeed {
 public:
  PacketFeed(AVFormatContext& container, AVStream& stream) : container_(container), stream_(stream) {
    if (!isFormat("avi")) return;
    // This demuxer skips over damage to the next frame that it finds, and says nothing.
    for (int entry = 0; entry < ffmpeg().avformat_index_get_entries_count(&stream); ++entry)
      promised_ += ffmpeg().avformat_index_get_entry(&stream, entry)->size > 0 ? 1 : 0;
  }

  /// Gives the decoder the next packet, or tells it that there is none.
  void feed(AVCodecContext& decoder) {
    const FfmpegPointer<AVPacket> packet(ffmpeg().av_packet_alloc());
    if (!packet) throw OutOfMemory();
    const bool framePromised =
        isFormat("yuv4mpegpipe") && ffmpeg().avio_seek(container_.pb, 0, SEEK_CUR) < ffmpeg().avio_size(container_.pb);
    takeDemuxerComplaint();
    int status = 0;
    do {
      ffmpeg().av_packet_unref(packet.get());
      status = ffmpeg().av_read_frame(&container_, packet.get());
    } while (status >= 0 && (packet->stream_index != stream_.index || packet->size == 0));
    const bool complained = takeDemuxerComplaint();
    const bool ended = status == AVERROR_EOF;
    if (ended && (complained || framePromised)) refuseTruncated();
    if ((ended && promised_ > 0) || (complained && isFormat("matroska"))) refuseDamaged("some frames are missing");
    if ((status < 0 && !ended) || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) refuseDamaged();
    --promised_;
    if (ffmpeg().avcodec_send_packet(&decoder, ended ? nullptr : packet.get()) < 0)
      refuseDamaged("a frame cannot be decoded");
  }

  bool isFormat(std::string_view name) const { return std::string_view(container_.iformat->name).starts_with(name); }

 private:
  AVFormatContext& container_;
  const AVStream& stream_;
  int promised_ = 0;
};

}  // namespace

void readVideo(const Reading& reading) {
  checkVideoIsWhole(reading.file);
  const std::scoped_lock listening(ffmpegLog());
  const auto container = openContainer(reading.file);
  AVStream& stream = videoStreamOf(*container);
  const auto decoder = openDecoder(ffmpeg().avcodec_find_decoder(stream.codecpar->codec_id), stream.codecpar);
  const int orientation = videoOrientation(stream);
  const FfmpegPointer<AVFrame> frame(ffmpeg().av_frame_alloc());
  if (!frame) throw OutOfMemory();
  PacketFeed packets(*container, stream);
  const auto convert = packets.isFormat("gif") || packets.isFormat("apng") ? &FrameConverter::exactly
                       : reading.lumaWillDo                                ? &FrameConverter::lumaOf
                                                                           : &FrameConverter::colourOf;
  FrameConverter converter;
  for (int index = 0;; ++index) {
    int status = 0;
    while ((status = ffmpeg().avcodec_receive_frame(decoder.get(), frame.get())) == AVERROR(EAGAIN))
      packets.feed(*decoder);
    if (status == AVERROR_EOF && index > 0) return;
    if (status < 0 || frame->decode_error_flags != 0)
      refuseDamaged(fmt::format("frame {} cannot be decoded", index + 1));
    if (index >= reading.first && !reading.sink(turnUpright((converter.*convert)(*frame), orientation))) return;
  }
}

}  // namespace lbpw
