#include <stb/stb_image.h>

#include <fstream>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

/// stb would carry on with zeros after the end of the file, and never finish a run-length row of them.
struct RadianceSource {
  std::ifstream stream;
  bool ranOut = false;

  static int read(void* self, char* buffer, int size) {
    auto& source = *static_cast<RadianceSource*>(self);
    if (const auto count = source.stream.read(buffer, size).gcount(); count > 0) return int(count);
    // Throwing from here would leak stb's buffers. Twos finish a row, and make the next one's length wrong.
    source.ranOut = true;
    buffer[0] = 2;
    return 1;
  }
  static void skip(void* self, int count) { static_cast<RadianceSource*>(self)->stream.ignore(count); }
  static int atEnd(void* self) { return static_cast<RadianceSource*>(self)->ranOut ? 1 : 0; }
};

}  // namespace

StoredFrame readRadiance(const std::filesystem::path& file) {
  const stbi_io_callbacks callbacks{RadianceSource::read, RadianceSource::skip, RadianceSource::atEnd};
  int width = 0;
  int height = 0;
  RadianceSource header{std::ifstream(file, std::ios::binary)};
  const bool hasHeader = stbi_info_from_callbacks(&callbacks, &header, &width, &height, nullptr) != 0;
  if (header.ranOut) refuseTruncated();
  if (!hasHeader) refuseDamaged();
  checkFrameSize(width, height);
  constexpr std::uintmax_t kMostPixelsInAByte = 16;
  if (std::filesystem::file_size(file) * kMostPixelsInAByte < std::uintmax_t(width) * height) refuseTruncated();

  RadianceSource source{std::ifstream(file, std::ios::binary)};
  const std::unique_ptr<float, decltype(&stbi_image_free)> rgb(
      stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, nullptr, 3), stbi_image_free);
  if (source.ranOut) refuseTruncated();
  if (!rgb) refuseDamaged();
  StoredFrame frame;
  cv::cvtColor(cv::Mat(height, width, CV_32FC3, rgb.get()), frame.pixels, cv::COLOR_RGB2BGR);
  return frame;
}

}  // namespace lbpw
