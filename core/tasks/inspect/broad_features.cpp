#include "core/tasks/inspect/broad_features.hpp"

#include "core/features/dense/filter_bank.hpp"
#include "core/tasks/inspect/surface_features.hpp"

namespace lbpw {
namespace {

constexpr int kBroadScales = 3;
constexpr int kBroadEnergies = 9;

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
    for (const int axis : {0, 1}) {
      cv::Mat means;
      cv::reduce(smooth[plane], means, axis, cv::REDUCE_AVG);
      forNovelty.emplace_back(smooth[plane] - cv::repeat(means, grid.height / means.rows, grid.width / means.cols));
    }
  }
}

}  // namespace lbpw
