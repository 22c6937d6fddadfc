#pragma once

#include <optional>

#include "core/model/model.hpp"

namespace lbpw {

/// Which regions of one sample speak for a class.
struct EvidenceMap {
  cv::Mat grey;      ///< CV_8UC1: the preprocessed image, or a clip's middle frame.
  cv::Mat evidence;  ///< CV_32FC1, a coarse grid over all of `grey`: positive for the class, negative against.
  int label = 0;
  std::string className;
  Prediction prediction;
};

/// How much the classifier's margin for the class falls when each region is replaced by an average one.
/// Without `label`, it is the predicted class.
EvidenceMap evidenceMap(const Model& model, const std::filesystem::path& file, std::optional<int> label,
                        const Job& job = {});

struct ClassMapSettings {
  std::optional<int> window;  ///< Its side in the file's pixels; if absent, that of the training samples.
  std::optional<int> stride;  ///< If absent, half a window.
};

/// A large image classified window by window.
struct ClassMap {
  cv::Mat grey;        ///< CV_8UC1: the image, shrunk if it is large.
  cv::Size imageSize;  ///< In the file's pixels, like the three below.
  cv::Size window;
  std::vector<int> left;  ///< Of each column of windows; the last ends at the image's edge.
  std::vector<int> top;
  cv::Mat labels;      ///< CV_32SC1, top.size() × left.size().
  cv::Mat confidence;  ///< CV_32FC1.
  std::vector<std::string> classes;
};

ClassMap classMap(const Model& model, const std::filesystem::path& file, const ClassMapSettings& settings,
                  const Job& job = {});

}  // namespace lbpw
