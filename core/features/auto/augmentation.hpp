#pragma once

#include <cstdint>

#include "core/image/media.hpp"

namespace lbpw {

/// The image as another photograph of the same thing might show it: turned by a random angle and, in turn with
/// `number`, at the same, a smaller or a larger scale. What lies outside the image is filled by mirroring.
Picture augmented(const Picture& image, int number, std::uint64_t seed);

/// The sample as another camera might have taken it: with another exposure, gamma and balance of its bands and, in turn
/// with `number`, out of focus or noisy.
Media throughAnotherCamera(const Media& media, int number, std::uint64_t seed);

}  // namespace lbpw
