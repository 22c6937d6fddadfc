#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"
#include "core/codecs/sample_source.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

/// How a segmenter or an inspector reads an image: as its training images were read.
struct PixelInput {
  Preprocessing preprocessing;  ///< Bands and range; a map has its image's size, so nothing is resized.
  WhiteLevel white;

  /// Throws the cause, without the path. `uncertainScale` learns whether the image is stored unlike the training
  /// images.
  Picture open(const SampleSource& source, const Job& job = {}, bool* uncertainScale = nullptr) const;
};

/// Throws if it resizes.
void requireFullSize(const Preprocessing& preprocessing);

void to_json(nlohmann::json& json, const PixelInput& input);
void from_json(const nlohmann::json& json, PixelInput& input);

}  // namespace lbpw
