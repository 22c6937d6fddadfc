#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

/// How a batch as a whole differs from the training samples of the classes that it was given.
struct Drift {
  /// "darker", "brighter", "flatter", "more contrasty", "blurred", "noisier", "differently tinted" and "unfamiliar".
  std::vector<std::string> changes;
  std::string sentence;  ///< Empty if there are none.
};

/// Fewer samples say nothing about a batch.
constexpr std::size_t kLeastDriftBatch = 8;

/// Names a change only if it is large enough to see, and far more than the batch's and the classes' own scatter
/// explain. None for a model of format 1, which cannot tell.
std::optional<Drift> driftOf(const Model& model, std::span<const Prediction> batch);

}  // namespace lbpw
