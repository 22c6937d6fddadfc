#include "core/dataset/split.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/split_units.hpp"

namespace lbpw {
namespace {

/// Of exact duplicates and groups on both sides of a split that is not ours to change.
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

/// Of test samples whose near duplicates are trained on. `cause` starts the sentence.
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

bool learnsClasses(const Corpus& corpus) {
  return corpus.dataset().task == TaskKind::Classify || corpus.dataset().task == TaskKind::Segment;
}

/// Those that have a target, and so can be trained on and tested.
std::vector<int> labelledSamplesOf(const Corpus& corpus) {
  const std::vector<Sample>& all = corpus.dataset().samples;
  return indicesWhere(all.size(), [&](int sample) { return all[sample].label >= 0 || all[sample].pixelLabels; });
}

std::vector<bool> classesAmong(const Corpus& corpus, const std::vector<int>& samples) {
  std::vector<bool> present(corpus.classCount());
  for (const int index : samples) {
    const Sample& sample = corpus.dataset().samples[index];
    if (sample.label >= 0) present[sample.label] = true;
    if (sample.label >= 0 || !sample.pixelLabels) continue;
    for (const int label : sample.pixelLabels->classes) present[label] = true;
  }
  return present;
}

std::vector<std::string> classesMissingFrom(const Corpus& corpus, const std::vector<bool>& present) {
  const auto isMissing = [&](int label) { return !present[label]; };
  return valuesAt(corpus.dataset().classes, indicesWhere(present.size(), isMissing));
}

Split testingOn(const Corpus& corpus, std::vector<int> test) {
  std::ranges::sort(test);
  Split split{{}, std::move(test)};
  std::ranges::set_difference(labelledSamplesOf(corpus), split.test, std::back_inserter(split.train));
  return split;
}

/// With `mayShrink`, data that cannot fill the folds gets fewer.
void planFolds(const Corpus& corpus, const std::vector<SplitUnit>& units, bool mayShrink, std::uint64_t seed,
               SplitPlan& plan) {
  int& folds = plan.protocol.folds;
  if (const int most = int(units.size()); most < folds) {
    const std::string cause =
        corpus.dataset().hasGroups()
            ? fmt::format("there are only {}, and a group is never divided", countOf(most, "group"))
            : fmt::format("there are only {}", countOf(most, "distinct sample"));
    if (most < 2) throw Error("Folds need at least two groups, or two samples that differ, and this dataset has one.");
    if (!mayShrink) throw Error("Cannot make {} folds: {}. Ask for {} folds.", folds, cause, most);
    plan.warnings.push_back(fmt::format("There are {} folds, not {}: {}.", most, folds, cause));
    folds = most;
  }
  const int repeats = plan.protocol.kind == Protocol::Kind::RepeatedFolds ? plan.protocol.repeats : 1;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::vector<int>& fold :
         dealFolds(units, corpus.classCount(), folds, Random(deriveSeed(seed, "folds", repeat))))
      plan.splits.push_back(testingOn(corpus, std::move(fold)));
  }
}

void planGroups(const Corpus& corpus, SplitPlan& plan) {
  constexpr const char* kHowToGroup =
      "Name groups with folders inside each class folder, a manifest's group column or a group pattern.";
  if (!corpus.dataset().hasGroups()) {
    throw Error("Leaving one group out needs groups, and this dataset has none. {} Or use folds (--folds).",
                kHowToGroup);
  }
  std::map<std::string, std::vector<int>, decltype(&naturalLess)> groups(naturalLess);
  for (const int index : labelledSamplesOf(corpus)) {
    const Sample& sample = corpus.dataset().samples[index];
    if (sample.group.empty()) {
      throw Error("Leaving one group out needs a group for every sample, and {} has none. {}", sample.path.string(),
                  kHowToGroup);
    }
    groups[sample.group].push_back(index);
  }
  if (groups.size() < 2) {
    throw Error("Leaving one group out needs at least two groups, and '{}' is the only one.", groups.begin()->first);
  }
  for (auto& [name, samples] : groups) plan.splits.push_back(testingOn(corpus, std::move(samples)));
}

/// Trains on the first two thirds of the good images, since neighbours by name are often neighbours on the part.
void planGoodParts(const Corpus& corpus, std::vector<SplitUnit> units, SplitPlan& plan) {
  const auto goodIn = [&](const std::vector<int>& samples) {
    return std::ranges::count_if(samples, [&](int sample) { return corpus.dataset().isGood(sample); });
  };
  // Defects are scarce, so a unit that holds one is the last to train.
  std::ranges::sort(units, {}, [&](const SplitUnit& unit) {
    return std::pair(goodIn(unit.samples) < std::ssize(unit.samples), std::ranges::min(unit.samples));
  });
  const std::ptrdiff_t good = goodIn(indicesBelow(corpus.size()));
  std::vector<int> test;
  for (std::ptrdiff_t taken = 0; const SplitUnit& unit : units) {
    const std::ptrdiff_t own = goodIn(unit.samples);
    const bool lastGood = taken >= 2 && taken + own == good;
    const bool trains = own > 0 && 3 * taken < 2 * good && !lastGood;
    taken += trains ? own : 0;
    if (!trains) test.insert(test.end(), unit.samples.begin(), unit.samples.end());
  }
  if (test.empty()) throw Error("There are too few distinct images, or groups, to keep any for testing.");
  plan.splits.push_back(testingOn(corpus, std::move(test)));
}

void keepDuplicatesOutOfTraining(const Corpus& corpus, KeepTogether together, SplitPlan& plan) {
  std::set<int> duplicates;
  for (Split& split : plan.splits) {
    std::ranges::sort(split.train);
    std::ranges::sort(split.test);
    std::unordered_set<std::uint64_t> keys;
    for (const int sample : split.test) keys.insert(keyOf(corpus, sample, together));
    std::erase_if(split.train, [&](int sample) {
      const bool tested = keys.contains(keyOf(corpus, sample, together));
      if (tested) duplicates.insert(sample);
      return tested;
    });
  }
  if (duplicates.empty()) return;
  plan.warnings.push_back(fmt::format(
      "Duplicates lie in different groups: {} left out of training while a duplicate is tested, such as {}.",
      countOf(duplicates.size(), "sample"), corpus.dataset().samples[*duplicates.begin()].path.string()));
}

/// Drops the splits that train on one class, and the test samples of a class that their split cannot train.
void testOnlyWhatIsTrained(const Corpus& corpus, SplitPlan& plan) {
  const bool wholeSamples = corpus.dataset().task == TaskKind::Classify;
  std::vector<bool> tested(corpus.classCount());
  for (Split& split : plan.splits) {
    const std::vector<bool> trained = classesAmong(corpus, split.train);
    std::erase_if(split.test, [&](int sample) { return wholeSamples && !trained[corpus.label(sample)]; });
    if (std::ranges::count(trained, true) < 2) split.test.clear();
    const std::vector<bool> present = classesAmong(corpus, split.test);
    for (std::size_t label = 0; label < tested.size(); ++label)
      tested[label] = tested[label] || (present[label] && trained[label]);
  }
  std::erase_if(plan.splits, [](const Split& split) { return split.test.empty(); });

  const std::vector<std::string> untested = classesMissingFrom(corpus, tested);
  if (untested.empty()) return;
  const std::string cause =
      fmt::format("{} cannot be both trained and tested: that takes two {} in a class.", someNames(untested),
                  corpus.dataset().hasGroups() ? "groups" : "distinct samples");
  if (std::ranges::count(tested, true) < (wholeSamples ? 2 : 1)) {
    const char* remedy =
        wholeSamples && corpus.dataset().hasGroups()
            ? " Folders inside a class folder are groups; if they are clips, read them as frames (--frames)."
            : "";
    throw Error("Fewer than two classes can be evaluated. {}{}{}", cause, remedy,
                skippedNote(corpus.dataset().skipped));
  }
  plan.warnings.push_back(cause + (wholeSamples ? " The accuracy is that of the other classes." : ""));
}

void checkClassesOfGiven(const Corpus& corpus, const Split& split, std::vector<std::string>& warnings) {
  const std::vector<bool> trained = classesAmong(corpus, split.train);
  const std::vector<bool> tested = classesAmong(corpus, split.test);
  const std::vector<std::string> untrained = classesMissingFrom(corpus, trained);
  if (std::ranges::count(trained, true) < 2 || std::ranges::equal(trained, tested, std::not_fn(std::logical_and()))) {
    throw Error(
        fmt::format("The training set has no sample of {}. Classes are matched by name; a label map can rename them.",
                    someNames(untrained)) +
        skippedNote(corpus.dataset().skipped));
  }
  if (!untrained.empty()) {
    warnings.push_back(fmt::format("The training set has no sample of {}, whose test samples all count as errors.",
                                   someNames(untrained)));
  }
  if (const auto untested = classesMissingFrom(corpus, tested); !untested.empty())
    warnings.push_back(fmt::format("The test set has no sample of {}.", someNames(untested)));
}

void planGiven(const Corpus& corpus, SplitPlan& plan) {
  if (!corpus.dataset().bringsSplit()) {
    throw Error(
        "This dataset has no split of its own. Give it train and test folders, a split column or a separate "
        "test set (--test), or use folds (--folds).");
  }
  Split& split = plan.splits.emplace_back();
  for (int sample = 0; sample < corpus.size(); ++sample) {
    const Role role = corpus.dataset().samples[sample].role;
    if (role != Role::Unassigned) (role == Role::Train ? split.train : split.test).push_back(sample);
  }
  const std::size_t unused = corpus.size() - split.train.size() - split.test.size();
  const std::vector<int> labelled = labelledSamplesOf(corpus);
  std::erase_if(split.test, [&](int sample) { return !std::ranges::binary_search(labelled, sample); });
  if (split.train.empty() || split.test.empty()) {
    throw Error(fmt::format("The {} set has no usable sample.", split.train.empty() ? "training" : "test") +
                skippedNote(corpus.dataset().skipped));
  }
  if (learnsClasses(corpus)) checkClassesOfGiven(corpus, split, plan.warnings);
  if (unused > 0) {
    plan.warnings.push_back(
        fmt::format("Not used, being in neither the training nor the test set: {}.", countOf(unused, "sample")));
  }
  if (plan.protocol.kind != Protocol::Kind::Given) return;
  warnOfLeaks(corpus, split, plan.warnings);
  warnOfNearDuplicates(corpus, "The dataset's own split", plan);
}

}  // namespace

void validate(const Protocol& protocol) {
  constexpr int kMostRepeats = 10'000;
  if (protocol.folds < 2) throw Error("There must be at least 2 folds, not {}.", protocol.folds);
  if (protocol.repeats < 1 || protocol.repeats > kMostRepeats) {
    throw Error("There must be 1 to {} repeats, not {}.", kMostRepeats, protocol.repeats);
  }
  if (protocol.trainPerClass.value_or(1) < 1) throw Error("There must be at least 1 training sample a class.");
  if (protocol.testPerClass.value_or(1) < 1) throw Error("There must be at least 1 test sample a class.");
  if (!(protocol.trainShare > 0 && protocol.trainShare < 1)) {
    throw Error("The training share must lie between 0 and 1, not at {}.", protocol.trainShare);
  }
  if (protocol.rank < 1) throw Error("The rank must be at least 1.");
}

std::vector<int> independentUnits(const Corpus& corpus) {
  return labelsOfMembers(mapped(splitUnits(corpus, indicesBelow(corpus.size())), &SplitUnit::samples), corpus.size());
}

SplitPlan planSplits(const Corpus& corpus, const Protocol& protocol, std::uint64_t seed, KeepTogether together) {
  using enum Protocol::Kind;
  validate(protocol);
  const bool inspects = corpus.dataset().task == TaskKind::Inspect;
  if (corpus.classCount() < 2 && learnsClasses(corpus)) {
    throw Error(fmt::format("Learning needs at least two classes, and {} is the only one.",
                            someNames(corpus.dataset().classes)) +
                skippedNote(corpus.dataset().skipped));
  }
  SplitPlan plan{protocol};
  Protocol::Kind& kind = plan.protocol.kind;
  if (kind == Automatic) kind = corpus.dataset().bringsSplit() ? Given : inspects ? Automatic : Folds;
  if (kind == Given || kind == Halves) {
    planGiven(corpus, plan);
    return plan;
  }
  const std::vector<SplitUnit> units = splitUnits(corpus, labelledSamplesOf(corpus), together);
  if (kind == Automatic) planGoodParts(corpus, units, plan);
  if (kind == Folds || kind == RepeatedFolds) planFolds(corpus, units, protocol.kind == Automatic, seed, plan);
  for (int repeat = 0; kind == Repeats && repeat < protocol.repeats; ++repeat)
    plan.splits.push_back(drawRepeat(corpus, units, protocol, Random(deriveSeed(seed, "repeat", repeat))));
  if (kind == LeaveGroupOut) planGroups(corpus, plan);
  keepDuplicatesOutOfTraining(corpus, together, plan);
  if (learnsClasses(corpus)) testOnlyWhatIsTrained(corpus, plan);
  warnOfNearDuplicates(corpus, "The paper's protocol, which this preset keeps,", plan);
  return plan;
}

std::vector<int> validationFolds(const Corpus& corpus, std::span<const int> samples, int folds, std::uint64_t seed) {
  const auto dealt = dealFolds(validationUnits(corpus, samples), corpus.classCount(), std::max(folds, 1),
                               Random(deriveSeed(seed, "validation")));
  return valuesAt(labelsOfMembers(dealt, corpus.size()), {samples.begin(), samples.end()});
}

std::string describe(const Protocol& protocol) {
  switch (protocol.kind) {
    case Protocol::Kind::Automatic:
      return fmt::format("the dataset's own split, or else {} folds", protocol.folds);
    case Protocol::Kind::Folds:
      return countOf(protocol.folds, "fold");
    case Protocol::Kind::RepeatedFolds:
      return fmt::format("{} of {}", countOf(protocol.repeats, "repeat"), countOf(protocol.folds, "fold"));
    case Protocol::Kind::LeaveGroupOut:
      return "leave one group out";
    case Protocol::Kind::Given:
      return "the dataset's own split";
    case Protocol::Kind::Halves:
      return "left halves against right halves";
    case Protocol::Kind::Repeats:
      break;
  }
  const std::string training = protocol.trainPerClass
                                   ? countOf(*protocol.trainPerClass, "training sample") + " a class"
                                   : fmt::format("{:.3g}% of each class for training", 100 * protocol.trainShare);
  const std::string cap =
      protocol.testPerClass ? fmt::format(", testing on at most {} a class", *protocol.testPerClass) : "";
  return fmt::format("{} of {}{}", countOf(protocol.repeats, "repeat"), training, cap);
}

}  // namespace lbpw
