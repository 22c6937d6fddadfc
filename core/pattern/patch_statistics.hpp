#pragma once

#include "core/image/media.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// The mean and the standard deviation of each patch's centres in turn, on the 0–255 scale.
std::vector<float> patchStatistics(const Media& media, const Layout& layout, const Neighbourhood& margin);

}  // namespace lbpw
