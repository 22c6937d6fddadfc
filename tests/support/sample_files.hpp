#pragma once

#include <matio.h>

#include <map>
#include <opencv2/core.hpp>

#include "core/dataset/corpus.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {

/// Uniform noise over the range of an integer type, or over [0, 1).
cv::Mat noiseImage(int seed, int type = CV_8UC1, cv::Size size = {24, 17});
std::vector<cv::Mat> noiseFrames(int count, int type = CV_8UC1, cv::Size size = {32, 24});
cv::Mat converted(const cv::Mat& pixels, int depth, double gain = 1, double offset = 0);
bool samePixels(const cv::Mat& a, const cv::Mat& b);
bool samePixels(const std::vector<cv::Mat>& a, const std::vector<cv::Mat>& b);
/// Every frame once, whether the sample is held or streamed.
std::vector<cv::Mat> allFrames(const Media& media);

/// Samples in memory with the pixels, bands and masks of these pictures.
Corpus corpusOf(Dataset dataset, const std::vector<Picture>& pictures);

/// A scratch folder that writes samples.
class SampleFolder : public ScratchFolder {
 public:
  using Path = std::filesystem::path;

  Path image(const Path& name, const cv::Mat& pixels) const;
  /// A different image for each name.
  void images(const std::vector<std::string>& names) const;
  /// Channels are written in the order given. `tags` are 16-bit fields; a palette is a reversed grey ramp.
  Path tiff(const Path& name, const std::vector<cv::Mat>& pages, const std::map<int, int>& tags = {}) const;
  Path video(const Path& name, const std::vector<cv::Mat>& frames, const std::string& codec = "FFV1") const;
  /// One array of rows × columns × frames for each of `variables`.
  Path matlab(const Path& name, const std::vector<cv::Mat>& frames, mat_ft version = MAT_FT_MAT5,
              matio_compression compression = MAT_COMPRESSION_NONE,
              const std::vector<std::string>& variables = {"subv"}) const;
};

}  // namespace lbpw::testing
