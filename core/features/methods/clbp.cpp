#include <numeric>

#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

struct ClbpThresholds {
  double magnitude = 0;  ///< On the 0–255 scale.
  double grey = 0;       ///< In stored units.
};

ClbpThresholds clbpThresholds(const Picture& picture, const Ring& ring, const Job& job) {
  // Summed in a fixed order, which cv::mean's is not.
  const cv::Mat& frame = picture.frames.front();
  double sum = 0;
  cv::Mat_<double> row;
  for (int y = 0; y < frame.rows; ++y) {
    frame.row(y).convertTo(row, CV_64F);
    if (!picture.mask.empty()) row.setTo(0, ~picture.mask.row(y));
    sum += std::accumulate(row[0], row[0] + row.cols, 0.0);
  }
  const double pixels = picture.mask.empty() ? double(frame.total()) : cv::countNonZero(picture.mask);

  double magnitudes = 0;
  double terms = 0;
  forEachPatchTile(
      Media(picture), {}, marginOf({ring}), everyPatch, job,
      [&](int, Tile& tile) {
        magnitudes += tile.magnitudeSum(ring);
        terms += double(ring.size() * tile.countedCentres());
      },
      kBlendedTileCentres);
  return {magnitudes / (std::max(terms, 1.0) * picture.step), sum / std::max(pixels, 1.0)};
}

/// The bin is (sign × (P + 2) + magnitude) × 2 + centre, with both codes mapped by riu2.
std::vector<std::uint32_t> clbpBins(Tile& tile, const Ring& ring, const ClbpThresholds& thresholds) {
  const int points = int(ring.size());
  std::vector<std::uint32_t> bins = tile.codes(testsOn(ring));
  std::vector<std::uint32_t> magnitudes = tile.codes(testsOn(ring, BitRule::Apart, thresholds.magnitude));
  toRiu2Bins(bins, points);
  toRiu2Bins(magnitudes, points);
  cv::Mat_<double> centres;
  tile.frame()(tile.centres()).convertTo(centres, CV_64F);
  const double* grey = centres[0];
  for (std::size_t at = 0; at < bins.size(); ++at) {
    bins[at] = (bins[at] * (points + 2) + magnitudes[at]) * 2 + (grey[at] >= thresholds.grey ? 1 : 0);
  }
  return bins;
}

HistogramPass clbpPass(const Ring& ring) {
  const Neighbourhood margin = marginOf({ring});
  const std::vector bins{std::uint32_t(2 * (ring.size() + 2) * (ring.size() + 2))};
  return {margin, bins, [=](const Media& media, const Layout& layout, const Job& job) {
            // A pyramid has the image at three sizes, each with its own means.
            std::map<int, ClbpThresholds> byWidth;
            const auto count = [&](Tile& tile, std::span<CodeTally> histograms) {
              const int width = tile.frame().cols;
              if (!byWidth.contains(width)) byWidth[width] = clbpThresholds(tile.picture(), ring, job);
              tile.addTo(histograms[0], clbpBins(tile, ring, byWidth[width]));
            };
            return tilePass(margin, bins, count).count(media, layout, job);
          }};
}

}  // namespace

Method clbpMethod() {
  return pooledMethod({.name = "clbp",
                       .title = "CLBP",
                       .summary = "The joint histogram of sign pattern, magnitude pattern and centre (Guo et al.).",
                       .family = Method::Family::RotationInvariant,
                       .parameters = circleParameters()},
                      passPerCircle(clbpPass));
}

}  // namespace lbpw
