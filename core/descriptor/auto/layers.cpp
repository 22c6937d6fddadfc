#include "core/descriptor/auto/layers.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <opencv2/imgproc.hpp>

namespace lbpw {

std::string Layer::name() const {
  constexpr std::array kChannels{"grey", "red–green", "yellow–blue"};
  return fmt::format("{}, {} size", kChannels[int(channel)], shrink == 1 ? "full" : fmt::format("1/{}", shrink));
}

Layer Layers::fitting(Layer layer) const {
  const Shape shape = run_.shape();
  while (layer.shrink > 1 && std::min(shape.width, shape.height) / layer.shrink < kLeastLayerSide) layer.shrink /= 2;
  return layer;
}

Picture Layers::colourChannel(Channel channel, int shrink) {
  const cv::Size size = run_.frames.front().size() / shrink;
  if (run_.bands.empty()) return {{cv::Mat::zeros(size, CV_32FC1)}};
  if (colourLevels_.size() != size) {
    cv::Mat small;
    cv::resize(run_.bands(cv::Rect({}, size * shrink)), small, size, 0, 0, cv::INTER_AREA);
    colourLevels_ = toLevels(run_, small);
  }
  cv::Mat opponent;
  cv::transform(colourLevels_, opponent,
                channel == Channel::RedGreen ? cv::Matx13f(0, -1, 1) : cv::Matx13f(-1, 0.5, 0.5));
  return {{opponent}};
}

const Picture& Layers::picture(Layer layer) {
  layer = fitting(layer);
  Picture& made = made_[{layer.channel, layer.shrink}];
  if (!made.frames.empty()) return made;
  if (layer.channel == Channel::Grey) return made = shrink(run_, layer.shrink);
  if (layer.shrink <= 2) {
    made = colourChannel(layer.channel, layer.shrink);
    if (!run_.mask.empty()) made.mask = picture({Channel::Grey, layer.shrink}).mask;
    return made;
  }
  return made = shrink(picture({layer.channel, 2}), layer.shrink / 2);
}

cv::Mat levelBins(const Picture& picture, int frame, const LayerScale& scale) {
  const double binsPerLevel = kValueBins / (4 * scale.deviation);
  cv::Mat bins;
  picture.frames[frame].convertTo(bins, CV_8U, binsPerLevel / picture.step,
                                  (kValueBins - 1) / 2.0 - (scale.mean + picture.black / picture.step) * binsPerLevel);
  return cv::min(bins, kValueBins - 1);
}

cv::Mat gradientBins(const Picture& picture, int frame, const LayerScale& scale, bool alongTime) {
  const cv::Mat& pixels = picture.frames[frame];
  cv::Mat bins = cv::Mat::zeros(pixels.size(), CV_8UC1);
  constexpr int kRowsAtOnce = 64;
  const auto gain = float(8 / (scale.contrast * picture.step));
  cv::Mat across;
  cv::Mat down;
  for (int top = 1; top < pixels.rows - 1; top += kRowsAtOnce) {
    const cv::Rect strip(1, top, pixels.cols - 2, std::min(kRowsAtOnce, pixels.rows - 1 - top));
    if (alongTime) {
      cv::subtract(picture.frames[frame + 1](strip), pixels(strip), across, cv::noArray(), CV_32F);
      cv::subtract(picture.frames[frame - 1](strip), pixels(strip), down, cv::noArray(), CV_32F);
    } else {
      cv::subtract(pixels(strip + cv::Point(1, 0)), pixels(strip - cv::Point(1, 0)), across, cv::noArray(), CV_32F);
      cv::subtract(pixels(strip + cv::Point(0, 1)), pixels(strip - cv::Point(0, 1)), down, cv::noArray(), CV_32F);
    }
    cv::magnitude(across, down, across);
    for (int y = 0; y < strip.height; ++y) {
      const float* __restrict size = across.ptr<float>(y);
      std::uint8_t* __restrict row = bins.ptr(top + y) + 1;
      // A float's exponent is its octave.
      for (int x = 0; x < strip.width; ++x)
        row[x] = std::min((std::bit_cast<std::int32_t>(1 + size[x] * gain) >> 23 & 255) - 127, kValueBins - 1);
    }
  }
  return bins;
}

}  // namespace lbpw
