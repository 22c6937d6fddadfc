#pragma once

#include "core/tasks/classify/model.hpp"
#include "core/tasks/classify/training_plan.hpp"

namespace lbpw {

/// How one training sample was taken.
struct LabelledImaging {
  Imaging imaging;
  int label = 0;
};

struct Model::State {
  Experiment experiment;
  Dataset trainingData;
  InputSpec input;
  Shape medianShape;        ///< Of the training samples, after preprocessing.
  cv::Size medianFileSize;  ///< Of the same sample, before it.
  Pipeline pipeline;
  std::vector<LabelledImaging> imaging;  ///< Of up to a few thousand training samples.
  std::vector<std::uint64_t> hashes;     ///< Of the pixels of each sample that it keeps; none before format 3.

  Prediction predictionFrom(Decision decision, const Imaging& measured) const;
};

constexpr int kMostImagingSamples = 2000;

/// Of at most about `most` samples, evenly from the classes.
std::vector<LabelledImaging> imagingOfTraining(const TrainingSet& training, int most, const Job& job);

/// The nearest training samples of a decision, by name.
std::vector<NearSample> nearSamplesOf(const Decision& decision, const Dataset& training);

}  // namespace lbpw
