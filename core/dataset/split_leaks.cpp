#include "core/dataset/split_leaks.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/codecs/names.hpp"

namespace lbpw {

void warnOfLeaks(const Corpus& corpus, const Split& split, std::vector<std::string>& warnings) {
  const std::vector<Sample>& samples = corpus.dataset().samples;
  std::unordered_map<std::uint64_t, int> trainedHashes;
  std::set<std::string> trainedGroups, sharedGroups;
  for (const int sample : split.train) {
    trainedHashes.emplace(corpus.hash(sample), sample);
    if (!samples[sample].group.empty()) trainedGroups.insert(samples[sample].group);
  }
  std::vector<int> duplicates;
  for (const int sample : split.test) {
    if (trainedHashes.contains(corpus.hash(sample))) duplicates.push_back(sample);
    if (trainedGroups.contains(samples[sample].group)) sharedGroups.insert(samples[sample].group);
  }
  if (!duplicates.empty()) {
    warnings.push_back(
        fmt::format("The test set holds {} of training samples, which flatters the accuracy: {} is the same as {}.",
                    countOf(duplicates.size(), "exact duplicate"), samples[duplicates.front()].path.string(),
                    samples[trainedHashes[corpus.hash(duplicates.front())]].path.string()));
  }
  if (!sharedGroups.empty()) {
    warnings.push_back(fmt::format("The training and test sets share {}, which may flatter the accuracy: {}.",
                                   countOf(sharedGroups.size(), "group"),
                                   someNames({sharedGroups.begin(), sharedGroups.end()})));
  }
}

void warnOfNearDuplicates(const Corpus& corpus, std::string_view cause, SplitPlan& plan) {
  std::map<int, int> trainedDuplicates;  // By test sample.
  for (const Split& split : plan.splits) {
    std::unordered_map<std::uint64_t, int> trainedKeys;
    std::unordered_set<std::uint64_t> trainedHashes;
    for (const int sample : split.train) {
      trainedKeys.emplace(corpus.duplicateKey(sample), sample);
      trainedHashes.insert(corpus.hash(sample));
    }
    for (const int sample : split.test) {
      const auto copy = trainedKeys.find(corpus.duplicateKey(sample));
      if (copy != trainedKeys.end() && !trainedHashes.contains(corpus.hash(sample)))
        trainedDuplicates.emplace(sample, copy->second);
    }
  }
  if (trainedDuplicates.empty()) return;
  const std::vector<Sample>& samples = corpus.dataset().samples;
  plan.warnings.push_back(fmt::format(
      "{} trains on near duplicates of {}, which flatters the accuracy: {} shows the same picture as {}.", cause,
      countOf(trainedDuplicates.size(), "test sample"), samples[trainedDuplicates.begin()->first].path.string(),
      samples[trainedDuplicates.begin()->second].path.string()));
}

}  // namespace lbpw
