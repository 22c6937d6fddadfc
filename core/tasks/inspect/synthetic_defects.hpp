#pragma once

#include "core/base/random.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

struct DamagedPicture {
  Picture picture;
  cv::Mat labels;  ///< The defects' faint rims are unlabelled.
};

/// A good picture with `count` defects: spots, stains, scratches and streaks that are darker, brighter, tinted,
/// smoothed, roughened or filled with the surface turned or scaled. Each stands out from the texture around it, some
/// only just. They give structures and trees the second class that good samples lack.
DamagedPicture withSyntheticDefects(const Picture& good, int count, Random& random);

/// A good picture with one large, faint defect, a band or an oval: a little darker, brighter, smoother, rougher or more
/// streaked, or with its texture turned. It covers less than half of the picture.
DamagedPicture withBroadDefect(const Picture& good, Random& random);

}  // namespace lbpw
