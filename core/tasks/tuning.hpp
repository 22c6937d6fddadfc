#pragma once

#include "core/tasks/task.hpp"

namespace lbpw {

/// The values of the experiment's tunings that do best for its one method, by `chooseByValidation` inside `samples`.
/// Classifiers are judged by their mean recall, and other tasks by their first metric. Empty if nothing is tuned.
ParameterValues chooseTunedValues(const Experiment& experiment, const Corpus& corpus, const std::vector<int>& samples,
                                  const Job& job, const std::shared_ptr<Memo>& memo = std::make_shared<Memo>());
/// The same inside the samples that `trainModel` learns from, which calls it.
ParameterValues chooseTunedValues(const Experiment& experiment, const Corpus& corpus, const Job& job = {});

/// The trials of the experiment's one method. Each tunes inside its own training set first.
TrialFunction trialsOf(const Experiment& experiment, const Corpus& corpus, const std::shared_ptr<Memo>& memo);

/// Sorts one-method experiments into groups that share work, if they run on a split one straight after the other.
std::vector<std::vector<int>> groupsSharingWork(const std::vector<Experiment>& variants);

}  // namespace lbpw
