#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "core/features/network/onnx_runtime.hpp"

namespace lbpw {

/// One output of an image network, whether it is a vector, a map or tokens.
struct NetworkLayer {
  int channels = 0;
  int leading = 0;  ///< Vectors that describe the whole image: a class token and any registers, or the one vector.
  int places = 0;   ///< The other vectors, for an input of `ImageNetwork::size`.
  cv::Size grid;    ///< How those lie in the image; empty if that cannot be told.
  int channelsLast = 1;
};

struct LayerActivations {
  cv::Mat whole;   ///< One row; empty if the layer has no leading vector.
  cv::Mat places;  ///< A row for each, in reading order.
  cv::Size grid;
};

/// An ONNX file that takes one image. Exporters declare shapes loosely, so what it takes and gives is found by trying
/// it. It is safe to use from any thread.
class ImageNetwork {
 public:
  /// Throws, naming the file and the cause, unless it is such a network and ONNX Runtime is installed. The last few
  /// stay open for as long as their files are unchanged.
  static std::shared_ptr<const ImageNetwork> open(const std::filesystem::path& file);
  explicit ImageNetwork(const std::filesystem::path& file);

  const std::filesystem::path& path() const { return file_.parts.front(); }
  const OnnxFile& file() const { return file_; }
  int channels() const { return int(input().shape[channelAxis_]); }
  const OnnxPort& input() const { return file_.inputs.front(); }
  /// An input that works.
  cv::Size size() const { return size_; }
  /// Whether the file leaves the size open.
  bool declaresFreeSize() const { return declaredSize().width <= 0 && declaredSize().height <= 0; }
  /// It also takes any sides that are multiples of this; 0 if it does not.
  int step() const { return step_; }
  const std::vector<NetworkLayer>& layers() const { return layers_; }

  /// What `condense` makes of the activations for `image`, which is normalised, in floats and has `channels()`.
  /// The result is kept under `purpose`, so an image passes through the network once.
  cv::Mat remembered(const std::string& purpose, const cv::Mat& image,
                     const std::function<cv::Mat(const std::vector<LayerActivations>&)>& condense) const;

 private:
  void findChannelAxis();
  cv::Size declaredSize() const;
  std::vector<OnnxTensor> run(const cv::Mat& image) const;
  std::vector<NetworkLayer> layersAt(cv::Size size) const;
  cv::Mat probe() const;

  OnnxFile file_;
  std::string stamp_;
  int channelAxis_ = 0;
  cv::Size size_;
  int step_ = 0;
  std::vector<NetworkLayer> layers_;
  mutable std::mutex loading_;
  mutable std::optional<OnnxSession> session_;  ///< Not loaded while the cache has every answer.
};

}  // namespace lbpw
