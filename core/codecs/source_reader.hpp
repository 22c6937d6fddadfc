#pragma once

#include "core/codecs/frame_reader.hpp"
#include "core/codecs/sample_source.hpp"

namespace lbpw {

/// The frames of a file or an array, cut to the sample's region and bands. Each is 8-bit, 16-bit or float and has no
/// palette or alpha. Its mask is all that counts, and the pixels outside it are filled from those inside.
/// Throws the cause, without the path.
void readSource(const SampleSource& source, const std::vector<int>& bands, FrameRequest request, const FrameSink& sink);

}  // namespace lbpw
