#pragma once

#include <variant>

#include "core/dataset/pixel_dataset.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/segment/segmenter.hpp"

// Segmenters and inspectors are model files like a classifier's, with a `task` that tells them from it.
namespace lbpw {

using PixelModel = std::variant<Segmenter, Inspector>;

/// Atomic.
void savePixelModel(const PixelModel& model, const std::filesystem::path& file);

/// Nothing if the file holds a classifier. Refuses a damaged, newer or foreign file, saying which.
std::optional<PixelModel> loadPixelModel(const std::filesystem::path& file);

}  // namespace lbpw
