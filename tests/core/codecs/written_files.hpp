#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace lbpw::testing {

inline std::string rawBytes(const cv::Mat& pixels) { return {pixels.ptr<char>(), pixels.total() * pixels.elemSize()}; }

inline cv::Mat stacked(const std::vector<cv::Mat>& bands) {
  cv::Mat pixels;
  cv::merge(bands, pixels);
  return pixels;
}

struct Jpeg2000Kind {
  enum class Space { Grey, Rgb, Ycc };
  int bits = 8;
  bool isSigned = false;
  Space space = Space::Grey;
  bool alpha = false;  ///< The last component is declared so.
};

/// Lossless, as a bare codestream if the name ends in ".j2k". Components smaller than the first are subsampled.
std::filesystem::path writeJpeg2000(const std::filesystem::path& file, const std::vector<cv::Mat>& components,
                                    const Jpeg2000Kind& kind);

}  // namespace lbpw::testing
