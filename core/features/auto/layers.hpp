#pragma once

#include <compare>
#include <map>
#include <span>

#include "core/image/media.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw {

/// One channel of a sample at one size.
struct Layer {
  Channel channel = Channel::Grey;
  int shrink = 1;  ///< At least 2 for a colour channel.
  int firstBand = 0;
  int bands = 0;  ///< If any, the grey is the mean of so many of the sample's bands from `firstBand` on.
  auto operator<=>(const Layer&) const = default;  // NOLINT(modernize-use-nullptr): the check misreads <=>.

  /// For instance "half size" or "band 4, full size".
  std::string name() const;
};

/// The shortest side on which every part of the bank has something to count.
constexpr int kLeastLayerSide = 12;

/// How a layer's values are spread, on the 0–255 scale. Thresholds and bins follow that of the training samples.
struct LayerScale {
  double mean = 0;
  double deviation = 1;
  double contrast = 1;  ///< The mean difference between adjacent pixels.

  double ternaryThreshold() const { return 0.5 * contrast; }
  double magnitudeThreshold() const { return 1.2 * contrast; }
};

LayerScale scaleOf(std::span<const Picture> pictures);

/// The image, or a few frames from the middle of the clip.
Picture middleOf(const Media& media);

/// The layers of an image or of one run of a clip, each made when first asked for.
///
/// Levelled layers do not show the exposure: each grey one is put on a scale of its own, and colours are taken
/// relative to their means. Of a very large one only evenly spaced strips are kept, which tell as much of its texture.
class Layers {
 public:
  /// The runs of a clip are all levelled by one `gauge`, which must outlive them.
  Layers(Picture run, bool levelled, int firstFrame = 0, Layers* gauge = nullptr)
      : run_(std::move(run)), levelled_(levelled), firstFrame_(firstFrame), gauge_(gauge) {}

  /// A sample too small for the layer gives a less shrunk one. A grey sample has flat colour channels and equal bands.
  const Picture& picture(Layer layer);
  Media media(Layer layer) { return Media(picture(layer)); }
  /// The spread of this sample's own layer, before it is levelled.
  const LayerScale& ownScale(Layer layer);
  /// Each pixel's value as one of `kValueBins` bins, which span two deviations either side of the mean: the layer's
  /// own if it is grey and levelled, else those of `trained`. CV_8UC1.
  cv::Mat levelBins(Layer layer, int frame, const LayerScale& trained);
  int firstFrame() const { return firstFrame_; }

 private:
  Layer fitting(Layer layer) const;
  const Picture& unlevelled(Layer layer);
  Picture colourChannel(Channel channel, int shrink);
  Picture meanOfBands(const Layer& layer) const;

  Picture run_;
  bool levelled_;
  int firstFrame_;
  Layers* gauge_;
  cv::Mat colourLevels_;
  std::map<Layer, Picture> unlevelled_;
  std::map<Layer, Picture> made_;
  std::map<Layer, LayerScale> ownScales_;
};

constexpr int kValueBins = 8;

/// The size of each pixel's gradient as one of `kValueBins` octaves; 0 on the edge. `alongTime` takes the change from
/// the frame before and to the frame after instead.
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
