#include "core/features/auto/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include "core/image/bands.hpp"
#include "core/image/sums_kernel.hpp"
#include "core/pattern/planes.hpp"

namespace lbpw {

namespace {

constexpr int kMiddleFrames = 5;
constexpr double kMostImagePixels = 3e6;
constexpr double kMostFramePixels = 26e4;
constexpr int kStripRows = 48;

/// Evenly spaced strips of a picture with more than `most` pixels a frame. A row outside the mask keeps them apart.
Picture thinnedToStrips(Picture picture, double most) {
  const cv::Size size = picture.frames.front().size();
  const int strips = std::max(2, int(most / size.width / kStripRows));
  if (size.area() <= most || strips * kStripRows >= size.height) return picture;
  const auto thinned = [&](const cv::Mat& whole) {
    cv::Mat kept(strips * kStripRows, size.width, whole.type());
    for (int strip = 0; strip < strips; ++strip) {
      const int top = int((strip + 0.5) * size.height / strips) - kStripRows / 2;
      whole.rowRange(top, top + kStripRows).copyTo(kept.rowRange(strip * kStripRows, (strip + 1) * kStripRows));
    }
    return kept;
  };
  const cv::Mat mask =
      picture.mask.empty() ? cv::Mat(strips * kStripRows, size.width, CV_8U, cv::Scalar(255)) : thinned(picture.mask);
  // Strips could miss a small region of interest, so it is described whole.
  if (2 * cv::countNonZero(mask) < int(mask.total())) return picture;
  for (int strip = 1; strip < strips; ++strip) mask.row(strip * kStripRows).setTo(0);
  picture.mask = mask;
  for (cv::Mat& own : picture.sectionMasks) own = cv::Mat(thinned(own) & mask);
  std::ranges::transform(picture.frames, picture.frames.begin(), thinned);
  return picture;
}

}  // namespace

std::string Layer::name() const {
  const std::string size = shrink == 1 ? "full size" : shrink == 2 ? "half size" : fmt::format("1/{} size", shrink);
  if (bands > 1) return fmt::format("bands {}–{}, {}", firstBand + 1, firstBand + bands, size);
  if (bands == 1) return fmt::format("band {}, {}", firstBand + 1, size);
  constexpr std::array kChannels{"", "red–green, ", "yellow–blue, "};
  return kChannels[int(channel)] + size;
}

LayerScale scaleOf(std::span<const Picture> pictures) {
  double count = 0;
  double mean = 0;
  double squares = 0;
  double contrast = 0;
  for (const Picture& picture : pictures) {
    for (const cv::Mat& frame : picture.frames) {
      const cv::Mat& mask = picture.maskOf(&frame - picture.frames.data());
      if (!picture.sectionMasks.empty() && cv::countNonZero(mask) == 0) continue;
      cv::Scalar average;
      cv::Scalar deviation;
      if (mask.empty()) {
        const auto [values, ownSquares] = pixelSums(frame);
        average = values / double(frame.total());
        deviation = std::sqrt(std::max(0.0, ownSquares / double(frame.total()) - average[0] * average[0]));
      } else {
        cv::meanStdDev(frame, average, deviation, mask);
      }
      const double level = (average[0] - picture.black) / picture.step;
      ++count;
      mean += level;
      squares += level * level + std::pow(deviation[0] / picture.step, 2);
      for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1)}) {
        const cv::Rect first({0, 0}, frame.size() - cv::Size(step));
        const cv::Mat both = mask.empty() ? cv::Mat() : cv::Mat(mask(first) & mask(first + step));
        const int pairs = mask.empty() ? first.area() : std::max(1, cv::countNonZero(both));
        const double sum = mask.empty() ? differenceSum(frame(first), frame(first + step))
                                        : cv::norm(frame(first), frame(first + step), cv::NORM_L1, both);
        contrast += sum / (2.0 * pairs * picture.step);
      }
    }
  }
  constexpr double kFlat = 1e-4;
  count = std::max(count, 1.0);
  mean /= count;
  return {mean, std::sqrt(std::max(kFlat * kFlat, squares / count - mean * mean)),
          std::clamp(contrast / count, kFlat, 200.0)};
}

Picture middleOf(const Media& media) {
  const int count = std::min(kMiddleFrames, media.shape().frames);
  return framesOf(media, (media.shape().frames - count) / 2, count);
}

Layer Layers::fitting(Layer layer) const {
  const Shape shape = run_.shape();
  while (layer.shrink > 1 && std::min(shape.width, shape.height) / layer.shrink < kLeastLayerSide) layer.shrink /= 2;
  return layer;
}

Picture Layers::colourChannel(Channel channel, int shrink) {
  const cv::Size size = run_.frames.front().size() / shrink;
  const cv::Mat& mask = unlevelled({Channel::Grey, shrink}).mask;
  if (run_.bands.empty() || run_.bands.channels() != 3)
    return {.frames = {cv::Mat::zeros(size, CV_32FC1)}, .mask = mask};
  if (colourLevels_.size() != size) {
    cv::Mat small;
    cv::resize(run_.bands(cv::Rect({}, size * shrink)), small, size, 0, 0, cv::INTER_AREA);
    colourLevels_ = toLevels(run_, small);
  }
  cv::Matx13f mix = channel == Channel::RedGreen ? cv::Matx13f(0, -1, 1) : cv::Matx13f(-1, 0.5, 0.5);
  if (levelled_) {
    const cv::Scalar means = cv::mean(colourLevels_, mask);
    for (int band = 0; band < 3; ++band) mix(band) *= float(128 / (std::max(means[band], 0.0) + 1));
  }
  cv::Mat opponent;
  cv::transform(colourLevels_, opponent, mix);
  return {.frames = {opponent}, .mask = mask};
}

Picture Layers::meanOfBands(const Layer& layer) const {
  Picture picture = run_;
  if (run_.bands.empty() || layer.firstBand + layer.bands > run_.bands.channels()) return picture;
  std::vector<int> fromTo;
  for (int band = 0; band < layer.bands; ++band) fromTo.insert(fromTo.end(), {layer.firstBand + band, band});
  cv::Mat chosen(run_.bands.size(), CV_MAKETYPE(run_.bands.depth(), layer.bands));
  cv::mixChannels(&run_.bands, 1, &chosen, 1, fromTo.data(), layer.bands);
  picture.frames = greyPicture(chosen, false).frames;
  return picture;
}

const Picture& Layers::unlevelled(Layer layer) {
  Picture& made = unlevelled_[layer];
  if (!made.frames.empty()) return made;
  if (layer.channel != Channel::Grey) {
    return made = layer.shrink <= 2 ? colourChannel(layer.channel, layer.shrink)
                                    : shrink(unlevelled({layer.channel, 2}), layer.shrink / 2);
  }
  return made = shrink(layer.bands > 0 ? meanOfBands(layer) : run_, layer.shrink);
}

const LayerScale& Layers::ownScale(Layer layer) {
  if (gauge_ != nullptr) return gauge_->ownScale(layer);
  layer = fitting(layer);
  if (!ownScales_.contains(layer)) ownScales_[layer] = scaleOf({&unlevelled(layer), 1});
  return ownScales_[layer];
}

const Picture& Layers::picture(Layer layer) {
  layer = fitting(layer);
  if (!levelled_) return unlevelled(layer);
  Picture& made = made_[layer];
  if (!made.frames.empty()) return made;
  made = thinnedToStrips(unlevelled(layer), run_.frames.size() > 1 ? kMostFramePixels : kMostImagePixels);
  if (layer.channel != Channel::Grey) return made;
  // Between the deviation, which keeps how fine the texture is, and the contrast, which follows blur and noise.
  const LayerScale& own = ownScale(layer);
  const double centre = made.black + own.mean * made.step;
  made.step *= std::sqrt(own.deviation * own.contrast) / 20;
  made.black = centre - 128 * made.step;
  return made;
}

cv::Mat Layers::levelBins(Layer layer, int frame, const LayerScale& trained) {
  const bool own = levelled_ && layer.channel == Channel::Grey;
  const LayerScale& scale = own ? ownScale(layer) : trained;
  const Picture& source = unlevelled(fitting(layer));
  const double binsPerLevel = kValueBins / (4 * scale.deviation);
  cv::Mat bins;
  picture(layer).frames[frame].convertTo(
      bins, CV_8U, binsPerLevel / source.step,
      (kValueBins - 1) / 2.0 - (scale.mean + source.black / source.step) * binsPerLevel);
  return cv::min(bins, kValueBins - 1);
}

cv::Mat gradientBins(const Picture& picture, int frame, const LayerScale& scale, bool alongTime) {
  const cv::Mat& pixels = picture.frames[frame];
  cv::Mat bins = cv::Mat::zeros(pixels.size(), CV_8UC1);
  const cv::Rect inner(1, 1, pixels.cols - 2, pixels.rows - 2);
  if (inner.empty()) return bins;
  const auto gain = float(8 / (scale.contrast * picture.step));
  const auto at = [&](int dx, int dy, int dt) { return picture.frames[frame + dt](inner + cv::Point(dx, dy)); };
  cv::Mat octaves = bins(inner);
  if (alongTime) {
    gradientOctaves(at(0, 0, 1), at(0, 0, 0), at(0, 0, -1), at(0, 0, 0), gain, kValueBins - 1, octaves);
  } else {
    gradientOctaves(at(1, 0, 0), at(-1, 0, 0), at(0, 1, 0), at(0, -1, 0), gain, kValueBins - 1, octaves);
  }
  return bins;
}

}  // namespace lbpw
