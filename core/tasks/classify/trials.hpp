#pragma once

#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {

/// The outcome of a sample whose class is `truth`, among `classCount` classes of which the first are the decision's.
Outcome outcomeOf(int sample, const Decision& decision, int truth, int classCount);

/// The `Task::trials` of the tasks that describe whole samples. Through `memo`, trials share what they have in common:
/// the features of a method that learns nothing; and, one trial after another on the same training set, the fitted
/// descriptor, or the histograms of a longer structure.
TrialFunction trialsOfWholeSamples(const Experiment& experiment, const Corpus& corpus,
                                   const std::shared_ptr<Memo>& memo);

}  // namespace lbpw
