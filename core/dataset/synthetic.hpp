#pragma once

#include <filesystem>

#include "core/base/job.hpp"
#include "core/image/media.hpp"

namespace lbpw {

/// The size of a generated dataset.
struct SyntheticSpec {
  int classes = 8;
  int perClass = 30;
  Shape shape{96, 96, 1};  ///< More than one frame makes clips.
  std::uint64_t seed = 1;
};

/// The built-in sample of each kind: small, and hard enough that methods differ on it.
SyntheticSpec builtInSample(MediaKind kind);

/// One 8-bit sample of a generated texture class.
Picture syntheticPicture(const SyntheticSpec& spec, int label, int index);

/// Writes the dataset as class folders. Refuses a folder that holds anything else.
void writeSyntheticDataset(const SyntheticSpec& spec, const std::filesystem::path& folder, const Job& job = {});

}  // namespace lbpw
