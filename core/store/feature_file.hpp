#pragma once

#include "core/dataset/run_files.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw {

struct FeatureExport {
  std::size_t samples = 0;
  std::size_t dimension = 0;
  std::vector<std::filesystem::path> files;  ///< All that was written.
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

/// `file`, and any list of rows beside it. Throws for an unknown extension.
std::vector<std::filesystem::path> featureFiles(const std::filesystem::path& file);

/// Writes the model's features of a labelled dataset as `.csv`, `.npy` or `.libsvm`, by the extension of `file`.
/// Where that has no room for names, a list of the rows goes beside it.
FeatureExport exportFeatures(const Model& model, const DataSource& data, const std::filesystem::path& file,
                             RunFiles run = RunFiles(), const Job& job = {});

}  // namespace lbpw
