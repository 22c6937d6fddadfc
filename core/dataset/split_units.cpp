#include "core/dataset/split_units.hpp"

#include <set>
#include <unordered_map>

#include "core/base/disjoint_sets.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/duplicates.hpp"

namespace lbpw {
namespace {

std::vector<SplitUnit> formUnits(const Corpus& corpus, std::span<const int> samples,
                                 const std::function<std::string_view(int)>& groupOf, bool duplicatesJoinGroups,
                                 KeepTogether together = KeepTogether::AllDuplicates) {
  const std::vector<Sample>& all = corpus.dataset().samples;
  std::vector<int> order(samples.begin(), samples.end());
  std::vector<std::string> paths(all.size());
  for (const int sample : order) paths[sample] = all[sample].path.string();
  std::ranges::stable_sort(order, [&](int a, int b) {
    return all[a].label != all[b].label ? all[a].label < all[b].label : naturalLess(paths[a], paths[b]);
  });
  DisjointSets sets(corpus.size());
  std::unordered_map<std::string_view, int> firstOfGroup;
  std::unordered_map<std::uint64_t, int> firstWithKey;
  for (const int sample : order) {
    if (groupOf(sample).empty()) continue;
    sets.join(sample, firstOfGroup.emplace(groupOf(sample), sample).first->second);
    firstWithKey.emplace(keyOf(corpus, sample, together), sample);
  }
  for (const int sample : order) {
    if (!duplicatesJoinGroups && !groupOf(sample).empty()) continue;
    sets.join(sample, firstWithKey.emplace(keyOf(corpus, sample, together), sample).first->second);
  }
  std::vector<SplitUnit> units;
  std::unordered_map<int, std::size_t> unitOfSet;
  for (const int sample : order) {
    const std::size_t unit = unitOfSet.emplace(sets.find(sample), units.size()).first->second;
    if (unit == units.size()) units.emplace_back();
    units[unit].samples.push_back(sample);
    ++units[unit].classSizes[stratumOf(corpus, sample)];
  }
  return units;
}

std::vector<int> unitsPerClass(const std::vector<SplitUnit>& units, int classCount) {
  std::vector<int> counts(classCount);
  for (const SplitUnit& unit : units) {
    for (const auto& [label, size] : unit.classSizes) ++counts[label];
  }
  return counts;
}

/// The training side of one repeat while it is being drawn.
struct TrainingDraw {
  const std::vector<int>& sizes;
  const std::vector<int>& wanted;
  const std::vector<int>& unitCounts;
  std::vector<int> taken = std::vector<int>(sizes.size());
  std::set<const SplitUnit*> units;

  /// Takes the unit if a class needs it, it leaves each of its classes something to test, and it fits or need not.
  void offer(const SplitUnit& unit, bool mustFit, bool exact) {
    bool needed = false;
    for (const auto& [label, size] : unit.classSizes) {
      if (unitCounts[label] > 1 && taken[label] + size >= sizes[label]) return;
      if (mustFit && taken[label] + size > wanted[label]) return;
      // A share is only approached: overshoot it where that comes closer.
      needed |= exact ? taken[label] < wanted[label] : taken[label] == 0 || 2 * (wanted[label] - taken[label]) > size;
    }
    if (!needed || !units.insert(&unit).second) return;
    for (const auto& [label, size] : unit.classSizes) taken[label] += size;
  }

  std::optional<int> shortClass(bool exact) const {
    for (int label = 0; label < int(sizes.size()); ++label) {
      if (taken[label] < (exact ? wanted[label] : std::min(1, sizes[label]))) return label;
    }
    return std::nullopt;
  }
};

/// Keeps a random `most` of each class.
void capEachClass(const Corpus& corpus, std::vector<int>& samples, std::optional<int> most, Random& random) {
  if (!most) return;
  random.shuffle(samples);
  std::vector<int> seen(corpus.classCount());
  std::erase_if(samples, [&](int sample) { return ++seen[stratumOf(corpus, sample)] > *most; });
}

std::vector<int> wantedForTraining(const Corpus& corpus, const std::vector<int>& sizes, const Protocol& protocol) {
  std::vector<int> wanted = mapped(sizes, [&](int size) {
    const int share = std::clamp(int(std::lround(protocol.trainShare * size)), 1, std::max(1, size - 1));
    return protocol.trainPerClass.value_or(share);
  });
  const auto smallest = std::ranges::min_element(sizes);
  if (protocol.trainPerClass && *smallest <= *protocol.trainPerClass) {
    throw Error(
        "Class '{}' has {}, too few to train on {} and test on the rest. Ask for fewer training samples a class "
        "(--train-per-class), or use folds.",
        corpus.dataset().classes[smallest - sizes.begin()], countOf(*smallest, "sample"), *protocol.trainPerClass);
  }
  return wanted;
}

}  // namespace

std::vector<SplitUnit> splitUnits(const Corpus& corpus, std::span<const int> samples, KeepTogether together) {
  return formUnits(
      corpus, samples, [&](int sample) -> std::string_view { return corpus.dataset().samples[sample].group; }, false,
      together);
}

std::vector<SplitUnit> validationUnits(const Corpus& corpus, std::span<const int> samples) {
  std::vector<int> counts(corpus.classCount(), 2);
  const auto groupOf = [&](int sample) {
    return counts[stratumOf(corpus, sample)] > 1 ? std::string_view(corpus.dataset().samples[sample].group)
                                                 : std::string_view();
  };
  counts = unitsPerClass(formUnits(corpus, samples, groupOf, true), corpus.classCount());
  return formUnits(corpus, samples, groupOf, true);
}

std::vector<std::vector<int>> dealFolds(std::vector<SplitUnit> units, int classCount, int folds, Random random) {
  random.shuffle(units);
  // Large units first, for small ones to even out; class by class, so that the folds also end up equal in size.
  std::ranges::stable_sort(units, {}, [](const SplitUnit& unit) {
    return std::pair(-std::ssize(unit.samples), unit.classSizes.begin()->first);
  });
  std::vector<std::vector<int>> dealt(folds);
  std::vector<std::vector<int>> held(folds, std::vector<int>(classCount));
  for (const SplitUnit& unit : units) {
    const auto crowding = [&](int fold) {
      std::int64_t sameClass = 0;
      for (const auto& [label, size] : unit.classSizes) sameClass += std::int64_t{held[fold][label]} * size;
      return std::pair(sameClass, dealt[fold].size());
    };
    const int best = std::ranges::min(indicesBelow(folds), {}, crowding);
    dealt[best].insert(dealt[best].end(), unit.samples.begin(), unit.samples.end());
    for (const auto& [label, size] : unit.classSizes) held[best][label] += size;
  }
  return dealt;
}

Split drawRepeat(const Corpus& corpus, const std::vector<SplitUnit>& units, const Protocol& protocol, Random random) {
  std::vector<int> sizes(corpus.classCount());
  for (const SplitUnit& unit : units) {
    for (const auto& [label, size] : unit.classSizes) sizes[label] += size;
  }
  const std::vector<int> wanted = wantedForTraining(corpus, sizes, protocol);
  const std::vector<int> unitCounts = unitsPerClass(units, corpus.classCount());
  const bool exact = protocol.trainPerClass.has_value();
  auto order = mapped(units, [](const SplitUnit& unit) { return &unit; });

  constexpr int kAttempts = 64;
  for (int attempt = 1;; ++attempt) {
    random.shuffle(order);
    TrainingDraw draw{sizes, wanted, unitCounts};
    // Units that fit come first, so that few samples are wasted; where that leads nowhere, any order is tried.
    for (const bool mustFit : {attempt == 1, false}) {
      for (const SplitUnit* unit : order) draw.offer(*unit, mustFit, exact);
    }
    if (const std::optional<int> label = draw.shortClass(exact)) {
      if (attempt < kAttempts) continue;
      throw Error(
          "Class '{}' cannot give {} and a test sample while groups and duplicates stay whole. Ask for fewer training "
          "samples, or leave one group out.",
          corpus.dataset().classes[*label], countOf(exact ? wanted[*label] : 1, "training sample"));
    }
    Split split;
    for (const SplitUnit* unit : order) {
      std::vector<int>& side = draw.units.contains(unit) ? split.train : split.test;
      side.insert(side.end(), unit->samples.begin(), unit->samples.end());
    }
    capEachClass(corpus, split.train, protocol.trainPerClass, random);
    capEachClass(corpus, split.test, protocol.testPerClass, random);
    return split;
  }
}

}  // namespace lbpw
