#include <stb/stb_image.h>

#include <fstream>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/io/frame_reader.hpp"

namespace lbpw {

StoredFrame readRadiance(const std::filesystem::path& file) {
  // stb would carry on with zeros after the end of the file.
  const auto read = [](void* stream, char* buffer, int size) {
    const auto count = static_cast<std::ifstream*>(stream)->read(buffer, size).gcount();
    if (count == 0) refuseTruncated();
    return int(count);
  };
  const stbi_io_callbacks callbacks{read,
                                    [](void* stream, int count) { static_cast<std::ifstream*>(stream)->ignore(count); },
                                    [](void*) { return 0; }};
  int width = 0;
  int height = 0;
  std::ifstream header(file, std::ios::binary);
  if (stbi_info_from_callbacks(&callbacks, &header, &width, &height, nullptr) == 0) refuseDamaged();
  checkFrameSize(width, height);
  std::ifstream stream(file, std::ios::binary);
  const std::unique_ptr<float, decltype(&stbi_image_free)> rgb(
      stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, nullptr, 3), stbi_image_free);
  if (!rgb) refuseDamaged();
  StoredFrame frame;
  cv::cvtColor(cv::Mat(height, width, CV_32FC3, rgb.get()), frame.pixels, cv::COLOR_RGB2BGR);
  return frame;
}

}  // namespace lbpw
