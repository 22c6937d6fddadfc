#pragma once

#include "core/model/model.hpp"
#include "core/model/pipeline.hpp"

namespace lbpw {

struct Model::State {
  Experiment experiment;
  Dataset trainingData;
  MediaKind kind = MediaKind::Image;
  Needs needs;
  Shape typicalShape;
  cv::Size typicalFileSize;  ///< Of the same sample, before preprocessing.
  Pipeline pipeline;
};

/// Throws unless a sample of this shape is of the model's kind and large enough.
void requireSuitable(const Model& model, const Shape& shape);

}  // namespace lbpw
