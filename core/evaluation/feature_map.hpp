#pragma once

#include <opencv2/core/types.hpp>

#include "core/evaluation/result.hpp"

namespace lbpw {

/// Samples laid out in a plane so that those with like features lie together.
struct FeatureMap {
  std::string title;  ///< Of the method.
  Dataset dataset;    ///< Only the samples on the map.
  std::vector<cv::Point2f> points;
};

/// Trains method number `method` as in the experiment's first trial, and maps what its classifier sees by t-SNE. Of
/// more than 1,000 samples, that many are drawn at random. `corpus` comes from `corpusFor`.
FeatureMap mapFeatures(const Experiment& experiment, int method, const Corpus& corpus, const Job& job = {});

}  // namespace lbpw
