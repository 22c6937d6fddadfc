#include "core/learn/training_set.hpp"

#include "core/base/random.hpp"
#include "core/dataset/split.hpp"

namespace lbpw {

TrainingSet::TrainingSet(Corpus corpus, std::vector<int> samples, std::uint64_t seed, std::shared_ptr<Memo> memo)
    : corpus_(std::move(corpus)),
      samples_(std::move(samples)),
      white_(corpus_.whiteLevel(samples_)),
      seed_(seed),
      memo_(std::move(memo)) {
  if (memo_) memo_->keepOnlyFor(white_);
}

std::vector<int> TrainingSet::labels() const {
  std::vector<int> all(size());
  for (int index = 0; index < size(); ++index) all[index] = label(index);
  return all;
}

std::vector<std::vector<int>> TrainingSet::byClass() const {
  std::vector<std::vector<int>> members(classCount());
  for (int index = 0; index < size(); ++index) members[label(index)].push_back(index);
  return members;
}

std::vector<int> TrainingSet::validationFolds(int folds) const {
  return lbpw::validationFolds(corpus_, samples_, folds, deriveSeed(seed_, "validation"));
}

}  // namespace lbpw
