#pragma once

#include "core/learners/classifier.hpp"
#include "core/learners/projection.hpp"

namespace lbpw {

struct Problem : ClassifierProblem {
  std::vector<FeatureBlock> blocks;
};

/// A classifier with its projection.
struct Learned {
  Learned(const Problem& problem, const ClassifierSettings& settings)
      : projection(problem.blocks, settings, problem.features, {}) {
    std::tie(classifier, validation) = trainClassifier(problem, projection, settings, {});
  }

  std::vector<Decision> decide(std::vector<FeatureVector> features) const {
    for (FeatureVector& one : features) one = projection.apply(one);
    return classifier.decide(features, {});
  }

  Projection projection;
  Classifier classifier;
  Validation validation;
};

}  // namespace lbpw
