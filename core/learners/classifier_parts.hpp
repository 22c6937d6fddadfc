#pragma once

#include "core/learners/calibration.hpp"
#include "core/learners/classifier.hpp"
#include "core/learners/familiarity.hpp"
#include "core/learners/projection.hpp"
#include "core/learners/rule.hpp"

namespace lbpw {

struct Classifier::Parts {
  ClassifierSettings settings;
  Projection projection;
  LabelledReferences training;
  int samples = 0;                    ///< The rest of the training rows are copies.
  std::vector<int> augmentedSamples;  ///< The sample behind each copy. Formats before 3 lack this and the folds.
  std::vector<int> folds;             ///< Of each sample of a model.
  std::vector<int> classSizes;        ///< Of all that it learned from, kept or not.
  RulePtr rule;
  std::optional<Calibration> calibration;  ///< A model of format 1 has none.
  Validation validation;
  std::optional<Familiarity> familiarity;

  Decision decide(const RowVector& distances) const;
  /// The sample behind each training row.
  std::vector<int> sampleOfRows() const;
  /// How many samples of each class are among the training rows.
  std::vector<int> keptSizes() const;

  /// Learns the rule from the training rows, and calibrates it. `foldsOf` gives the samples' folds.
  void fit(const FoldSource& foldsOf, ValidationLevel validationLevel, const Job& job);
  void calibrate(const std::vector<int>& heldOut, const std::vector<ClassRatings>& ratings);
  void learnFamiliarity(const Job& job);
  /// Puts the new samples between the earlier ones and the copies. The rule is then out of date.
  void insert(NewSamples added);
};

}  // namespace lbpw
