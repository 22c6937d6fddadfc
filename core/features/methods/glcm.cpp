#include <cmath>
#include <numbers>

#include "core/base/lists.hpp"
#include "core/features/methods/directional_measures.hpp"
#include "core/features/methods/glcm_kernel.hpp"

namespace lbpw {
namespace {

constexpr int kGlcmDirections = 4;
constexpr int kGlcmStatistics = 9;

/// ⌊grey · `count` / 256⌋ of each pixel, within a `margin`. What does not count has the level `count`.
cv::Mat glcmLevels(const Picture& picture, int count, int margin) {
  const cv::Mat& frame = picture.frames.front();
  cv::Mat padded(frame.rows + 2 * margin, frame.cols + 2 * margin, CV_16U, cv::Scalar(count));
  cv::Mat levels = padded(cv::Rect({margin, margin}, frame.size()));
  // Conversion rounds, and a level that lies on an edge belongs above it.
  const double gain = count / 256.0 / picture.step;
  frame.convertTo(levels, CV_16U, gain, -picture.black * gain - 0.5 + 1.0 / 1024);
  cv::min(levels, count - 1, levels);
  if (!picture.mask.empty()) levels.setTo(count, picture.mask == 0);
  return padded;
}

/// Contrast, dissimilarity, homogeneity, angular second moment, energy, correlation, mean, variance and entropy of the
/// symmetric, normalised matrix, as scikit-image's graycoprops defines them.
void haralickStatistics(const cv::Mat_<int>& counts, int levels, double* out) {
  double total = 0, contrast = 0, dissimilarity = 0, homogeneity = 0, squares = 0, sum = 0, moment = 0, logs = 0;
  for (int gap = 0; gap < levels; ++gap) {
    double atGap = 0;
    for (int low = 0, high = gap; high < levels; ++low, ++high) {
      const int pairs = counts(low, high) + counts(high, low);
      if (pairs == 0) continue;
      const double both = gap == 0 ? pairs : 2.0 * pairs;  // This cell and its mirror image.
      atGap += both;
      squares += both * pairs;
      logs += both * std::log(double(pairs));
      sum += both * (low + high) / 2;
      moment += both * (low * low + high * high) / 2;
    }
    total += atGap;
    contrast += atGap * gap * gap;
    dissimilarity += atGap * gap;
    homogeneity += atGap / (1 + gap * gap);
  }
  total = std::max(total, 1.0);  // A mask may leave no pair.
  const double mean = sum / total;
  const double variance = std::max(0.0, moment / total - mean * mean);
  const double second = squares / (total * total);
  std::ranges::copy(std::array{contrast / total, dissimilarity / total, homogeneity / total, second, std::sqrt(second),
                               contrast > 0 ? 1 - contrast / total / (2 * variance) : 1, mean, variance,
                               std::log(total) - logs / total},
                    out);
}

DirectionalMeasures glcmMeasures(const Arguments& arguments) {
  const std::vector<double> distances = listedNumbers(arguments, Parameter::integer("distances", {}, 1, 1, 64, {}));
  const int count = arguments.integer("levels");
  const int margin = int(std::ranges::max(distances));
  std::vector<cv::Point> offsets;
  for (const double distance : distances) {
    const int diagonal = int(std::lround(distance / std::numbers::sqrt2));
    offsets.insert(offsets.end(),
                   {{int(distance), 0}, {diagonal, diagonal}, {0, int(distance)}, {-diagonal, diagonal}});
  }
  const auto measure = [=](const Picture& picture, const Job& job) {
    const cv::Mat levels = glcmLevels(picture, count, margin);
    const cv::Rect area({margin, margin}, picture.frames.front().size());
    cv::Mat_<double> statistics(int(offsets.size()), kGlcmStatistics);
    for (int row = 0; row < statistics.rows;) {
      job.throwIfCancelled();
      for (const cv::Mat& counts : cooccurrences(levels, area, count + 1, {offsets[row], offsets[row + 1]}))
        haralickStatistics(counts, count, statistics[row++]);
    }
    return cv::Mat(statistics);
  };
  return {int(distances.size()), kGlcmDirections, kGlcmStatistics, std::max(kLeastSide, margin + 1), measure};
}

}  // namespace

Method glcmMethod() {
  return directionalMethod(
      {.name = "glcm",
       .title = "GLCM",
       .summary = "Statistics of how often two grey levels lie a given step apart (Haralick et al.).",
       .effort = 0.3,
       .parameters = {Parameter::text("distances", "Distances", {"1+3+6", "1", "1+2+4+8+16"},
                                      "In pixels, 1 to 64, joined by +. Each is taken at 0°, 45°, 90° and 135°."),
                      Parameter::integer("levels", "Grey levels", 32, 2, 256, "Equal steps from black to white.")}},
      glcmMeasures);
}

}  // namespace lbpw
