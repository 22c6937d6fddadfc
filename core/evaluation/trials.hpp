#pragma once

#include "core/evaluation/result.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {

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
