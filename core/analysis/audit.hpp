#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

/// A sample as a classifier saw it that had been trained without it, its duplicates and its group.
struct Suspect {
  Sample sample;
  int suggested = 0;                ///< The class that it was taken for, which may be its own.
  double score = 0;                 ///< The probability of the classes other than its label.
  std::vector<NearSample> nearest;  ///< Only for the first thousand.

  bool doubtful() const { return suggested != sample.label; }
};

struct LabelAudit {
  Dataset dataset;                ///< All that was audited, on both sides of any split.
  std::vector<Suspect> suspects;  ///< Every sample that could be held out: the doubtful ones first, by falling score.

  std::size_t doubtful() const;
};

/// Ranks the samples by how wrong their labels look to the experiment's one method. `corpus` comes from `corpusFor`.
LabelAudit auditLabels(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

/// Of the unlabelled `files`, the `count` whose labels would teach the model most, the best first: those that it is
/// unsure of or has never seen the like of, and that are unlike each other.
Predictions suggestForLabelling(const Model& model, const Dataset& files, int count, const Job& job = {});

}  // namespace lbpw
