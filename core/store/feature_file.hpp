#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

struct FeatureExport {
  std::size_t samples = 0;
  std::size_t dimension = 0;
  std::vector<std::filesystem::path> files;  ///< All that was written.
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

/// What exporting to `file` writes: that, and the list of its rows where the format has no room for names.
/// Throws for an unknown extension.
std::vector<std::filesystem::path> featureFiles(const std::filesystem::path& file);

/// Writes the model's features of a labelled dataset as `.csv`, `.npy` or `.libsvm`, by the extension of `file`.
FeatureExport exportFeatures(const Model& model, const DataSource& data, const std::filesystem::path& file,
                             const Job& job = {});

}  // namespace lbpw
