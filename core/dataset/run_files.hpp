#pragma once

#include "core/dataset/dataset.hpp"

namespace lbpw {

/// Throws if writing `output` would replace a file that `source` or `dataset` reads, under any of its names.
void refuseToOverwriteInput(const std::filesystem::path& output, const DataSource& source, const Dataset& dataset);

}  // namespace lbpw
