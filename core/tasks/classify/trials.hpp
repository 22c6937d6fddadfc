#pragma once

#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/outcome.hpp"

namespace lbpw {

/// The outcome of a sample whose class is `truth`, among `classCount` classes of which the first are the decision's.
Outcome outcomeOf(int sample, const Decision& decision, int truth, int classCount);

/// Runs one method's trials on one corpus, reusing between them whatever is not learned.
class TrialRunner {
 public:
  TrialRunner(Corpus corpus, ResolvedMethod method, const Experiment& experiment, std::shared_ptr<Memo> memo);

  /// Trains on the split once, then tests on its test samples as each of `testCorpora` has them; as they are, if null.
  std::vector<TrialResult> run(const Split& split, std::size_t trial, const std::vector<const Corpus*>& testCorpora,
                               const Job& job);

 private:
  void describeOnce(const Split& split, const WhiteLevel& white, const Job& job);

  Corpus corpus_;
  ResolvedMethod method_;
  ClassifierSettings classifier_;
  std::uint64_t seed_;
  std::shared_ptr<Memo> memo_;
  KnownFeatures known_;
  WhiteLevel knownWhite_;
};

}  // namespace lbpw
