#pragma once

#include "core/dataset/corpus.hpp"

namespace lbpw {

/// How samples are divided into training and test sets.
struct Protocol {
  enum class Kind {
    Automatic,      ///< The dataset's own split if it has one, else folds.
    Folds,          ///< Stratified; every sample is tested once.
    Repeats,        ///< Random draws of a number or share of each class.
    LeaveGroupOut,  ///< One trial per group.
    Given,          ///< The dataset's own split.
    Halves,         ///< Left halves train and right halves test; the corpus must be `Corpus::halves()`.
    RepeatedFolds,  ///< `folds` folds, dealt anew `repeats` times.
  };
  Kind kind = Kind::Automatic;
  int folds = 5;
  int repeats = 5;
  std::optional<int> trainPerClass;  ///< For repeats; if absent, `trainShare` applies.
  double trainShare = 0.5;
  std::optional<int> testPerClass;  ///< A cap on the test set of a repeat.
  int rank = 1;                     ///< Also report how often the true class is among the best `rank`.
  bool operator==(const Protocol&) const = default;
};

struct Split {
  std::vector<int> train;  ///< Ascending sample indices.
  std::vector<int> test;
  bool operator==(const Split&) const = default;
};

struct SplitPlan {
  Protocol protocol;  ///< As carried out. It is Automatic only for an inspector's share of good parts.
  std::vector<Split> splits;
  std::vector<std::string> warnings;  ///< For instance, duplicates on both sides of the user's own split.
};

/// Which duplicates stay on one side. A paper's protocol looks for no near ones, so its preset only reports them.
enum class KeepTogether { AllDuplicates, ExactDuplicates };

/// Samples of one group, and duplicates, stay on one side of every split that is drawn here.
/// Throws, saying what is missing, if the corpus cannot satisfy the protocol.
SplitPlan planSplits(const Corpus& corpus, const Protocol& protocol, std::uint64_t seed,
                     KeepTogether together = KeepTogether::AllDuplicates);

/// Throws for a number that no dataset could satisfy.
void validate(const Protocol& protocol);

/// Per sample, the number of its independent unit: its group, its cluster of duplicates, or itself.
std::vector<int> independentUnits(const Corpus& corpus);

/// For validation inside a training set: the fold, below `folds`, of each of `samples`. Stratified, and keeps
/// duplicates together, and groups where a class has several. Never throws: a fold may lack a small class.
std::vector<int> validationFolds(const Corpus& corpus, std::span<const int> samples, int folds, std::uint64_t seed);

/// For instance "5 folds" or "5 repeats of 40 training samples a class".
std::string describe(const Protocol& protocol);

}  // namespace lbpw
