#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

inline constexpr std::string_view kModelExtension = ".lbpm";

/// Atomic. Refuses to replace a file that the model was trained from.
void saveModel(const Model& model, const std::filesystem::path& file);
/// Refuses a damaged, newer or foreign file, saying which.
Model loadModel(const std::filesystem::path& file);

}  // namespace lbpw
