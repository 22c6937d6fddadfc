#pragma once

#include <cstdint>

#include "core/image/picture.hpp"

namespace lbpw {

/// The image as another photograph of the same thing might show it: turned by a random angle and, in turn with
/// `number`, at the same, a smaller or a larger scale. What lies outside the image is filled by mirroring.
Picture augmented(const Picture& image, int number, std::uint64_t seed);

}  // namespace lbpw
