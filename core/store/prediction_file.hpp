#pragma once

#include "core/analysis/audit.hpp"

namespace lbpw {

/// A CSV file with the columns `path`, `label`, `confidence`, `familiar` and `skipped`, which holds the reason in the
/// row of a file that could not be used. Parts of a clip add `frame` and `frames`, and a rule adds `review`. Refuses to
/// replace a file that was classified.
void savePredictions(const Model& model, const Predictions& predictions, const std::filesystem::path& file,
                     const std::optional<ReviewRule>& review = {});

/// A CSV file with the columns `path`, `label`, `suggested` and `score`, the most doubtful first.
void saveSuspects(const LabelAudit& audit, const std::filesystem::path& file);

}  // namespace lbpw
