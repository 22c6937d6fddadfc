#pragma once

#include <cstdint>
#include <vector>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// The histograms of `media`, at index patch × codesPerCentre + half. `structures` has `space.structureCount()`
/// entries; the patches of an empty one are left uncounted.
std::vector<CodeCounts> countCodes(const Media& media, const PatternSpace& space,
                                   const std::vector<Structure>& structures, const Job& job = {});

/// The code of every centre of one frame, as CV_32SC1 smaller than the frame by the neighbourhood's radius on each
/// side. `half` is 1 for the lower ternary code. The layout plays no part.
cv::Mat codeImage(const Picture& picture, int frame, const PatternSpace& space, const Structure& structure,
                  int half = 0);

}  // namespace lbpw
