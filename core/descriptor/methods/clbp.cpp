#include <map>
#include <numeric>

#include "core/descriptor/methods/circles.hpp"
#include "core/pattern/circular.hpp"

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
  std::vector<double> row;
  for (int y = 0; y < frame.rows; ++y) {
    frame.row(y).convertTo(row, CV_64F);
    sum += std::accumulate(row.begin(), row.end(), 0.0);
  }
  return {meanMagnitude(picture, ring, job), sum / double(frame.total())};
}

/// The bin is (sign × (P + 2) + magnitude) × 2 + centre, with both codes mapped by riu2.
std::vector<std::uint32_t> clbpBins(const Tile& tile, const Ring& ring, const ClbpThresholds& thresholds) {
  const int points = int(ring.size());
  std::vector<std::uint32_t> bins = tile.codes(ring);
  std::vector<std::uint32_t> magnitudes = tile.codes(ring, {BitTest::Apart, thresholds.magnitude});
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
            const auto count = [&](const Tile& tile, std::span<CodeTally> histograms) {
              const int width = tile.frame().cols;
              if (!byWidth.contains(width)) byWidth[width] = clbpThresholds(tile.picture(), ring, job);
              histograms[0].add(clbpBins(tile, ring, byWidth[width]));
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
