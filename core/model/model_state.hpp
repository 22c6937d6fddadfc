#pragma once

#include "core/model/intake.hpp"
#include "core/model/model.hpp"

namespace lbpw {

/// How one training sample was taken.
struct LabelledImaging {
  Imaging imaging;
  int label = 0;
};

struct Model::State {
  Experiment experiment;
  Dataset trainingData;
  Intake intake;
  Shape medianShape;        ///< Of the training samples, after preprocessing.
  cv::Size medianFileSize;  ///< Of the same sample, before it.
  Pipeline pipeline;
  std::vector<LabelledImaging> imaging;  ///< Of up to a few thousand training samples.

  Prediction predictionFrom(Decision decision, const Imaging& measured) const;
};

/// The nearest training samples of a decision, by name.
std::vector<NearSample> nearSamplesOf(const Decision& decision, const Dataset& training);

}  // namespace lbpw
