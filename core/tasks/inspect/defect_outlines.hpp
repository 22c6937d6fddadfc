#pragma once

#include "core/image/picture.hpp"
#include "core/tasks/prediction.hpp"

namespace lbpw {

/// The defects whose peaks in `map` are over the threshold, the highest first. The map is coarse, so it only says where
/// to look. Each outline is drawn in the picture, where a level or the roughness has half of its contrast to the
/// surroundings; or, if neither stands out, where the map has.
std::vector<Defect> outlineDefects(const Picture& picture, const cv::Mat& map, double threshold, const PixelSize& size);

}  // namespace lbpw
