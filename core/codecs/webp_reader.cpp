#include <webp/demux.h>

#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {

void readWebp(const Reading& reading) {
  const std::string bytes = readFileBytes(reading.file);
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  cv::Size size;
  if (WebPGetInfo(data.bytes, data.size, &size.width, &size.height) == 0) refuseDamaged();
  checkFrameSize(size.width, size.height);

  WebPAnimDecoderOptions options;
  WebPAnimDecoderOptionsInit(&options);
  options.color_mode = MODE_BGRA;
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(WebPAnimDecoderNew(&data, &options),
                                                                                   WebPAnimDecoderDelete);
  if (!decoder) refuseDamaged();
  int orientation = 1;
  if (WebPChunkIterator exif; WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), "EXIF", 1, &exif) != 0)
    orientation = exifOrientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
  for (int index = 0; WebPAnimDecoderHasMoreFrames(decoder.get()) != 0; ++index) {
    std::uint8_t* canvas = nullptr;
    int time = 0;
    if (WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) == 0) refuseDamaged();
    if (index < reading.first) continue;
    if (!reading.sink(turnUpright(frameWithAlpha(cv::Mat(size, CV_8UC4, canvas)), orientation))) return;
  }
}

}  // namespace lbpw
