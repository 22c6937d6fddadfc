#pragma once

#include "core/base/lists.hpp"
#include "core/learners/classifier.hpp"

namespace lbpw {

/// Chooses among candidate settings by three-fold validation inside a training set. `--search` and `--tune` are both
/// this. `validate(trained, heldOut, job)` trains every candidate on some rows, and returns each one's answers for the
/// others; or nothing, to leave the fold out. `meritOf` judges a candidate by its answers in all folds.
/// The first of the best wins. There is none if no candidate has a merit.
template <class Answer>
std::optional<int> chooseByValidation(const FoldSource& foldsOf, const auto& validate, const auto& meritOf,
                                      const Job& job) {
  constexpr int kFolds = 3;
  const std::vector<int> folds = foldsOf(kFolds);
  std::vector<std::vector<Answer>> answers;
  for (int fold = 0; fold < kFolds; ++fold) {
    const std::vector<int> trained = indicesWhere(folds.size(), [&](int row) { return folds[row] != fold; });
    const std::vector<int> heldOut = indicesWhere(folds.size(), [&](int row) { return folds[row] == fold; });
    if (trained.empty() || heldOut.empty()) continue;
    const std::vector<std::vector<Answer>> own = validate(trained, heldOut, job.step(fold, kFolds));
    answers.resize(std::max(answers.size(), own.size()));
    for (std::size_t candidate = 0; candidate < own.size(); ++candidate)
      answers[candidate].insert(answers[candidate].end(), own[candidate].begin(), own[candidate].end());
  }
  const auto merits = mapped(answers, [&](const auto& all) { return std::optional<double>(meritOf(all)); });
  const auto best = std::ranges::max_element(merits);
  return best != merits.end() && best->has_value() ? std::optional(int(best - merits.begin())) : std::nullopt;
}

}  // namespace lbpw
