#include "core/features/auto/candidates.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/cells.hpp"

namespace lbpw {
namespace {

/// Bands past this number are averaged with their neighbours.
constexpr int kMostBandLayers = 24;
/// The wide pool's margin leaves too few centres of a smaller layer.
constexpr int kLeastWideSide = 48;

constexpr int kCropSamples = 400;
constexpr int kCropSide = 112;

Picture randomCrop(const Picture& picture, Random& random) {
  const cv::Size whole = picture.frames.front().size();
  const cv::Size size(std::min(whole.width, kCropSide), std::min(whole.height, kCropSide));
  cv::Rect area({}, size);
  area.x = int(random.below(whole.width - size.width + 1));
  area.y = int(random.below(whole.height - size.height + 1));
  Picture crop;
  if (!picture.mask.empty()) {
    // Round a random pixel that counts.
    std::vector<cv::Point> inside;
    cv::findNonZero(picture.mask, inside);
    const cv::Point corner = inside.empty() ? area.tl() : inside[random.below(inside.size())] - cv::Point(size / 2);
    area.x = std::clamp(corner.x, 0, whole.width - size.width);
    area.y = std::clamp(corner.y, 0, whole.height - size.height);
    crop.mask = picture.mask(area).clone();
    for (const cv::Mat& mask : picture.sectionMasks) crop.sectionMasks.push_back(mask(area).clone());
  }
  for (const cv::Mat& frame : picture.frames) crop.frames.push_back(toLevels(picture, frame(area)));
  return crop;
}

/// Each of `layers` in a few hundred training samples.
std::vector<LayerCrops> drawCrops(const TrainingSet& training, const std::vector<Layer>& layers, const Job& job) {
  const std::vector<int> samples = training.balancedSubset(kCropSamples);
  const std::vector<int> labels = valuesAt(training.labels(), samples);
  std::vector<LayerCrops> crops = mapped(layers, [&](const Layer& layer) {
    return LayerCrops{layer, {}, std::vector<Picture>(samples.size()), labels, training.classCount()};
  });
  parallelFor(samples.size(), job, [&](std::size_t index) {
    Layers all(middleOf(training.media(samples[index], job)), true);
    Random random(deriveSeed(training.seed(), "excerpt", index));
    for (LayerCrops& one : crops) one.pictures[index] = randomCrop(all.picture(one.layer), random);
  });
  parallelFor(crops.size(), job.quiet(),
              [&](std::size_t index) { crops[index].scale = scaleOf(crops[index].pictures); });
  return crops;
}

int medianOver(const TrainingSet& training, const std::function<int(int sample)>& measure) {
  std::vector<int> values = mapped(indicesBelow(training.size()), measure);
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::vector<Layer> bandLayers(int bands, int shrink) {
  const int count = bands > 1 ? std::min(bands, kMostBandLayers) : 0;
  return mapped(indicesBelow(count), [&](int index) {
    const int first = index * bands / count;
    return Layer{Channel::Grey, shrink, first, (index + 1) * bands / count - first};
  });
}

std::vector<Layer> layersFor(int side, int bands) {
  std::vector<Layer> layers;
  for (int shrink = 1; shrink <= 16; shrink *= 2) {
    if (shrink > 1 && side / shrink < (shrink <= 4 ? 16 : 48)) break;
    layers.push_back({Channel::Grey, shrink});
    if (bands != 3 || shrink == 1) continue;
    layers.push_back({Channel::RedGreen, shrink});
    layers.push_back({Channel::YellowBlue, shrink});
  }
  // Three bands are colour, unless the samples are too small for its layers.
  if (bands != 3 || layers.size() == 1)
    std::ranges::copy(bandLayers(bands, side < 128 ? 1 : 2), std::back_inserter(layers));
  return layers;
}

}  // namespace

std::vector<Candidate> learnCandidates(const TrainingSet& training, const PartKinds& kinds, const Job& job) {
  // Medians, so that a minority of thumbnails or of grey files does not decide for the rest.
  const int side = medianOver(
      training, [&](int index) { return std::min(training.shape(index).width, training.shape(index).height); });
  const int bands = kinds.colour && training.isMostlyInColour()
                        ? medianOver(training, [&](int index) { return training.bandCount(index); })
                        : 1;
  const std::vector<LayerCrops> crops = drawCrops(training, layersFor(side, bands), job.part(0, 0.2));
  std::vector<std::vector<Candidate>> byLayer(crops.size());
  parallelFor(crops.size(), job.part(0.2, 1), [&](std::size_t index) {
    const LayerCrops& own = crops[index];
    const int shrink = own.layer.shrink;
    std::vector<Candidate>& offered = byLayer[index];
    if (own.layer.bands > 0) {
      offered.push_back({learnHistogramPart(own, job.quiet()), 1.5 / std::clamp(bands, 3, kMostBandLayers)});
      return;
    }
    if (own.layer.channel != Channel::Grey) {
      if (kinds.histograms && shrink == 2) offered.push_back({learnHistogramPart(own, job.quiet()), 0.3});
      return;
    }
    // A small layer has few pixels, so its features are noisier.
    const double trust = shrink == 1 || side / shrink >= 96 ? 1 : 0.6;
    std::vector<const LayerCrops*> channels;  // The grey, then any colours.
    for (const LayerCrops& other : crops) {
      if (other.layer.shrink == shrink && other.layer.bands == 0) channels.push_back(&other);
    }
    const CellBasis basis = learnCellBasis(own, job.quiet());
    const bool wide =
        kinds.histograms && training.kind() == MediaKind::Image && shrink <= 2 && side / shrink >= kLeastWideSide;
    // Counted under eight symmetries, these cost most at full size, and add nothing there to the other two.
    const bool superfluous = wide && kinds.cells && shrink == 1 && side >= 2 * kLeastWideSide;
    if (kinds.histograms && !superfluous) offered.push_back({learnHistogramPart(own, job.quiet()), 0.5 * trust});
    if (wide) offered.push_back({learnWidePart(own, deriveSeed(training.seed(), "rings", shrink), job.quiet()), 0.5});
    if (kinds.cells) offered.push_back({learnCellPart(basis, channels, side / shrink), trust});
    if (kinds.layout && (shrink == 1 || (side / shrink >= 24 && side / shrink < 160)))
      offered.push_back({makeLayoutPart(basis, own.layer, side / shrink), 0.5});
    if (shrink == 2 && channels.size() > 1) offered.push_back({makeColourPart(channels), 0.3});
  });
  std::vector<Candidate> candidates;
  for (const std::vector<Candidate>& offered : byLayer) std::ranges::copy(offered, std::back_inserter(candidates));
  const Layer half{Channel::Grey, 2};
  candidates.push_back({makeLightingPart(half, {}), 0, "exposure"});
  if (bands > 1) candidates.push_back({makeLightingPart(half, bandLayers(bands, half.shrink)), 0, "colour balance"});
  return candidates;
}

}  // namespace lbpw
