#pragma once

#include "core/tasks/classify/model.hpp"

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
EvidenceMap evidenceMap(const Model& model, const SampleSource& sample, std::optional<int> label, const Job& job = {});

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
  cv::Mat labels;      ///< CV_32SC1, top.size() × left.size(): indices of `classes`, or `kNoClass`.
  cv::Mat confidence;  ///< CV_32FC1.
  std::vector<std::string> classes;
  cv::Mat unfamiliar;  ///< CV_8UC1, 1 or 0; empty if the model cannot tell.
  std::vector<std::string> warnings;

  /// For a window that is nearly all outside the image's mask.
  static constexpr int kNoClass = -1;
};

/// A model that resizes its samples scales every window as it scaled its training samples, whatever the window's size.
ClassMap classMap(const Model& model, const SampleSource& image, const ClassMapSettings& settings, const Job& job = {});

/// Where each window's share of an axis begins and ends, in pixels: overlapping windows meet half way.
std::vector<int> windowEdges(const std::vector<int>& starts, int window, int length);

/// Writes a PNG or TIFF of the image's size, in which each pixel is the number of its class, and the largest value
/// stands for none. A TIFF takes over the place on Earth of `source`, if that has one.
void saveLabelImage(const ClassMap& map, const std::filesystem::path& file, const std::filesystem::path& source);

}  // namespace lbpw
