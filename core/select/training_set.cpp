#include "core/select/training_set.hpp"

#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/dataset/split_units.hpp"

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
  return mapped(indicesBelow(samples_.size()), [&](int index) { return label(index); });
}

std::vector<double> TrainingSet::values() const {
  if (corpus_.dataset().task != TaskKind::Regress) return {};
  return mapped(samples_, [&](int sample) { return corpus_.dataset().samples[sample].value; });
}

TrainingSet TrainingSet::binned() const {
  constexpr std::size_t kMostBins = 6;
  constexpr std::size_t kLeastInBin = 8;
  TrainingSet classed = *this;
  std::vector<double> sorted = values();
  if (sorted.empty()) return classed;
  std::ranges::sort(sorted);
  std::vector<double>& edges = classed.bins_.emplace();
  // Equal values share a bin, and no bin is empty.
  const std::size_t count = std::clamp<std::size_t>(sorted.size() / kLeastInBin, 2, kMostBins);
  for (std::size_t bin = 1; bin < count; ++bin) {
    const auto above = std::ranges::upper_bound(sorted, edges.empty() ? sorted.front() : edges.back());
    if (above != sorted.end()) edges.push_back(std::max(*above, sorted[bin * sorted.size() / count]));
  }
  return classed;
}

int TrainingSet::binOf(double value) const {
  return bins_ ? int(std::ranges::upper_bound(*bins_, value) - bins_->begin()) : 0;
}

std::vector<int> TrainingSet::classSizes() const { return sizesOfClasses(labels(), classCount()); }

std::vector<std::vector<int>> TrainingSet::byClass() const { return membersOfClasses(labels(), classCount()); }

ClassLegend TrainingSet::legend() const {
  ClassLegend legend = corpus_.dataset().legend;
  legend.classes.resize(corpus_.dataset().trainingClassCount);
  return legend;
}

bool TrainingSet::isMostlyInColour() const {
  const auto coloured = std::ranges::count_if(samples_, [&](int sample) { return corpus_.hasColour(sample); });
  return kind() == MediaKind::Image && 2 * coloured > size();
}

std::vector<int> TrainingSet::balancedSubset(int most) const {
  std::vector<std::vector<int>> classes = byClass();
  Random random(deriveSeed(seed_, "subset", most));
  for (std::vector<int>& members : classes) random.shuffle(members);
  std::vector<int> chosen;
  for (std::size_t round = 0; int(chosen.size()) < std::min(most, size()); ++round) {
    for (const std::vector<int>& members : classes) {
      if (round < members.size()) chosen.push_back(members[round]);
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

TrainingSet TrainingSet::subset(const std::vector<int>& indices) const {
  TrainingSet part = *this;
  part.samples_ = valuesAt(samples_, indices);
  return part;
}

TrainingSet TrainingSet::onScale(const WhiteLevel& white) const {
  TrainingSet scaled = *this;
  scaled.white_ = white;
  scaled.memo_.reset();
  return scaled;
}

std::vector<int> TrainingSet::validationFolds(int folds) const {
  return lbpw::validationFolds(corpus_, samples_, folds, deriveSeed(seed_, "validation"));
}

std::vector<int> TrainingSet::validationUnits() const {
  const auto units = mapped(lbpw::validationUnits(corpus_, samples_), &SplitUnit::samples);
  return valuesAt(labelsOfMembers(units, corpus_.size()), samples_);
}

}  // namespace lbpw
