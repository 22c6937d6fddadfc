#include "core/tasks/inspect/broad_features.hpp"

#include "core/features/dense/filter_bank.hpp"
#include "core/tasks/inspect/surface_features.hpp"

namespace lbpw {
namespace {

constexpr int kBroadScales = 3;
constexpr int kBroadEnergies = 9;

cv::Mat lessRowMedians(const cv::Mat& plane) {
  cv::Mat1f rest = plane.clone();
  std::vector<float> values;
  for (int row = 0; row < rest.rows; ++row) {
    const std::span own(rest[row], rest.cols);
    values.assign(own.begin(), own.end());
    const float median = medianOf(values);
    for (float& value : own) value -= median;
  }
  return rest;
}

}  // namespace

FeatureMaps broadPlanes(const FeatureMaps& energies, int bandCount) {
  const int perScale = energyFiltersPerScale(bandCount);
  const cv::Size grid = energies.front().size() / (kBroadCell / kEnergyCell);
  FeatureMaps planes;
  for (int scale = 0; scale < kBroadScales; ++scale) {
    for (int filter = kBandEnergyFilter; filter < kBandEnergyFilter + kBroadEnergies; ++filter)
      cv::log(resampled(energies[scale * perScale + filter], grid) + 0.001, planes.emplace_back());
  }
  for (int filter = kBandEnergyFilter + kBroadEnergies; filter < perScale; ++filter)
    planes.push_back(resampled(energies[filter], grid));
  return planes;
}

int BroadFeatures::planeCount(int bandCount) { return kBroadScales * kBroadEnergies + 1 + bandCount; }

BroadFeatures::BroadFeatures(const FeatureMaps& planes, const cv::Mat& mask) {
  const cv::Size grid = planes.front().size();
  counted = mask.empty() ? cv::Mat(grid, CV_8U, cv::Scalar(255)) : resampled(mask, grid) > 0;
  const FeatureMaps smooth = forTrees = forNovelty = blurred(planes, 1);
  const cv::Mat samples = someRows(smooth, counted);
  std::vector<float> values;
  for (int plane = 0; plane < int(smooth.size()); ++plane) {
    samples.col(plane).copyTo(values);
    forTrees.emplace_back(smooth[plane] - medianOf(values));
    const cv::Mat& own = smooth[plane];
    forNovelty.push_back(lessRowMedians(own));
    forNovelty.emplace_back(lessRowMedians(own.t()).t());
  }
}

}  // namespace lbpw
