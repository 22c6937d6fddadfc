#pragma once

#include "core/dataset/run_files.hpp"

namespace lbpw {

/// Writes the samples that `source` lists, with its corrections applied, as a manifest that can be opened as a dataset.
/// Paths are relative to it where the samples lie below its folder. Refuses to replace a file that `source` reads.
void saveManifest(const DataSource& source, const std::filesystem::path& file, Overwrite overwrite = Overwrite::No,
                  const Job& job = {});

}  // namespace lbpw
