#include "core/tasks/regress/binned_corpus.hpp"

#include <fmt/format.h>

#include "core/base/lists.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

Corpus binnedCorpus(const Corpus& corpus) {
  if (corpus.dataset().task != TaskKind::Regress) return corpus;
  const TrainingSet binned = TrainingSet(corpus, corpus.learnableSamples(), 0).binned();
  const std::vector<double> values = binned.values();
  Dataset dataset = corpus.dataset();
  dataset.task = TaskKind::Classify;
  dataset.classes.clear();
  for (Sample& sample : dataset.samples) sample.label = 0;
  for (const std::vector<int>& members : binned.byClass()) {
    if (members.empty()) continue;
    const auto [least, most] = std::ranges::minmax(valuesAt(values, members));
    for (Sample& sample : dataset.samples) {
      if (sample.value >= least) sample.label = int(dataset.classes.size());
    }
    dataset.classes.push_back(least == most ? fmt::to_string(least) : fmt::format("{} to {}", least, most));
  }
  return corpus.withTargets(std::move(dataset));
}

}  // namespace lbpw
