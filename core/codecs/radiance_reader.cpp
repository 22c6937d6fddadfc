#include <stb/stb_image.h>

#include <opencv2/imgproc.hpp>
#include <sstream>

#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {

void readRadiance(const Reading& reading) {
  std::istringstream source(readFileBytes(reading.file));
  // After the end of the file stb would carry on with zeros, and never finish a run-length row of them. Throwing would
  // leak its buffers. Twos finish a row, and make the next one's length wrong.
  const auto read = [](void* from, char* buffer, int size) {
    std::istream& stream = *static_cast<std::istringstream*>(from);
    buffer[0] = 2;
    if (stream.readsome(buffer, size) == 0) stream.setstate(std::ios::failbit);
    return std::max(1, int(stream.gcount()));
  };
  const stbi_io_callbacks callbacks{read, [](void*, int) {},
                                    [](void* from) { return int(static_cast<std::istringstream*>(from)->fail()); }};
  cv::Size size;
  if (stbi_info_from_callbacks(&callbacks, &source, &size.width, &size.height, nullptr) == 0) refuseDamaged();
  checkFrameSize(size.width, size.height);
  constexpr std::size_t kMostPixelsInAByte = 16;
  if (!source.seekg(0) || source.view().size() * kMostPixelsInAByte < std::size_t(size.area())) refuseTruncated();
  const std::unique_ptr<float, decltype(&stbi_image_free)> rgb(
      stbi_loadf_from_callbacks(&callbacks, &source, &size.width, &size.height, nullptr, 3), stbi_image_free);
  if (!rgb || source.fail()) refuseDamaged();
  StoredFrame frame;
  cv::cvtColor(cv::Mat(size, CV_32FC3, rgb.get()), frame.pixels, cv::COLOR_RGB2BGR);
  if (reading.first == 0) reading.sink(frame);
}

}  // namespace lbpw
