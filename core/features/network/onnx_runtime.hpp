#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "core/codecs/onnx_file.hpp"

namespace lbpw {

/// Loads ONNX Runtime unless that is done. Throws, saying how to get it, if it is not installed.
void requireOnnxRuntime();

struct OnnxTensor {
  std::vector<std::int64_t> shape;
  cv::Mat values;  ///< CV_32FC1 and continuous.
};

/// A loaded network. Each run takes one thread, and any number of threads may run it at once.
class OnnxSession {
 public:
  /// Like `run`, it throws the runtime's cause without the path.
  explicit OnnxSession(const std::filesystem::path& file);

  /// Values are converted from and to floats.
  std::vector<OnnxTensor> run(const OnnxPort& input, const OnnxTensor& given,
                              const std::vector<OnnxPort>& outputs) const;

 private:
  std::shared_ptr<void> session_;
};

}  // namespace lbpw
