#pragma once

#include <map>
#include <string>

#include "core/image/media.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// One channel of a sample at one size.
struct Layer {
  Channel channel = Channel::Grey;
  int shrink = 1;  ///< At least 2 for a colour channel.

  /// For instance "grey, ½ size".
  std::string name() const;
};

/// The shortest side on which every part of the bank has something to count.
constexpr int kLeastLayerSide = 12;

/// The layers of an image or of one run of a clip, each made when first asked for.
class Layers {
 public:
  Layers(Picture run, int firstFrame) : run_(std::move(run)), firstFrame_(firstFrame) {}

  /// A sample too small for the layer gives a less shrunk one. A grey sample has flat colour channels.
  const Picture& picture(Layer layer);
  Media media(Layer layer) { return Media(picture(layer)); }
  int firstFrame() const { return firstFrame_; }

 private:
  Layer fitting(Layer layer) const;
  Picture colourChannel(Channel channel, int shrink);

  Picture run_;
  int firstFrame_;
  cv::Mat colourLevels_;
  std::map<std::pair<Channel, int>, Picture> made_;
};

/// How a layer's values are spread in the training samples, on the 0–255 scale. Thresholds and bins follow it, so the
/// bank suits faint and strong textures alike.
struct LayerScale {
  double mean = 0;
  double deviation = 1;
  double contrast = 1;  ///< The mean difference between adjacent pixels.

  double ternaryThreshold() const { return 0.5 * contrast; }
  double magnitudeThreshold() const { return 1.2 * contrast; }
};

constexpr int kValueBins = 8;

/// Each pixel's value as one of `kValueBins` bins, which span two deviations either side of the mean. CV_8UC1.
cv::Mat levelBins(const Picture& picture, int frame, const LayerScale& scale);
/// The same for the size of its gradient, in octaves; 0 on the edge. `alongTime` takes the change from the frame before
/// and to the frame after instead.
cv::Mat gradientBins(const Picture& picture, int frame, const LayerScale& scale, bool alongTime);

/// One layer of some training samples, cut down to a size that is quick to learn from. Pixels are float levels.
struct LayerCrops {
  Layer layer;
  LayerScale scale;
  std::vector<Picture> pictures;
  std::vector<int> labels;
  int classCount = 0;
};

}  // namespace lbpw
