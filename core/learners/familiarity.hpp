#pragma once

#include "core/learners/rule.hpp"

namespace lbpw {

/// Whether a sample lies among the training samples. Its strangeness is its distance to the five nearest of them over
/// their own distance to theirs, a local outlier factor (Breunig et al., 2000), so tight and loose classes are judged
/// alike. The limit is what all but 4% of the training samples keep to when their fold is left out.
class Familiarity {
 public:
  /// The samples of `training` have their folds.
  Familiarity(const TrainingRows& training, const Job& job);
  Familiarity(const nlohmann::json& saved, int trainingRows);

  /// From the distances to all training rows.
  bool accepts(const RowVector& distances) const { return strangeness(distances(rows_)) <= limit_; }
  nlohmann::json save() const;

 private:
  /// From the distances to `rows_`.
  double strangeness(const RowVector& distances) const;

  std::vector<int> rows_;       ///< All training rows, or some of each class of a large set.
  std::vector<float> spacing_;  ///< Each one's mean distance to its nearest rows in other folds.
  double limit_ = 1;
};

}  // namespace lbpw
