#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "core/base/error.hpp"
#include "core/base/job.hpp"
#include "core/features/parameters.hpp"
#include "core/image/feature_maps.hpp"
#include "core/image/picture.hpp"

namespace lbpw {

class ImageNetwork;

/// A stored model's network is not where it was, or another file is.
class MissingNetwork : public Error {
 public:
  using Error::Error;
};

/// One vector of what a network says about a whole image.
struct PooledBlock {
  enum class Pooling { Whole, Mean, Deviation };  ///< A class token or plain vector; or a statistic over the places.
  int layer = 0;
  Pooling pooling = Pooling::Whole;
  int size = 0;
};

/// A part of a picture that passes through the network at once. A picture's size alone decides them.
struct NetworkWindow {
  cv::Rect core;  ///< The cores cover the picture once.
  cv::Rect outer;
  cv::Size grid;  ///< Of the cells that cover `outer`.
};

/// Of a transformer, the last layer tells best what a thing is, and an earlier one how its surface looks. A
/// convolutional network gives two scales for both.
enum class DenseUse { Objects, Surfaces };

/// A pretrained network, with how pictures are prepared for it. It is cheap to copy, and safe to use from any thread.
class FrozenNetwork {
 public:
  /// `normalise` and `side` are as their parameters take them, or empty. Throws, naming the file and the cause.
  explicit FrozenNetwork(const std::filesystem::path& file, const std::string& normalise = {},
                         const std::string& side = {});
  /// With the two settings among `arguments`.
  FrozenNetwork(const Arguments& arguments, const std::string& fileName);
  /// Those two, after one for the file under the given name.
  static std::vector<Parameter> parameters(std::string fileName, std::string help);
  /// Throws for values that are wrong whatever the file.
  static void check(const Arguments& arguments);

  /// The file's path and hash, and the settings.
  nlohmann::json save() const;
  /// Throws `MissingNetwork` unless that file is there with that hash.
  static FrozenNetwork restore(const nlohmann::json& saved);

  const std::filesystem::path& path() const;

  std::vector<PooledBlock> pooledBlocks() const;
  /// Those blocks in turn, of the pixels inside the mask.
  std::vector<float> pooled(const Picture& picture) const;

  /// The number of features of a cell. Throws if the network gives only vectors.
  int denseCount(DenseUse use) const;
  std::vector<NetworkWindow> windowsOf(cv::Size picture) const;
  /// CV_32F: a row for each of the window's cells, in reading order. The picture is taken at its own scale.
  cv::Mat dense(const Picture& picture, const NetworkWindow& window, DenseUse use) const;
  /// `rate` turns such rows into rows of `count` numbers. Returns a plane of each, with a value for every pixel of
  /// `area`.
  FeatureMaps denseMaps(const Picture& picture, cv::Rect area, DenseUse use, int count,
                        const std::function<cv::Mat(const cv::Mat&)>& rate, const Job& job) const;

 private:
  cv::Mat prepared(const Picture& picture, cv::Rect area, cv::Size size) const;
  cv::Size fitted(cv::Size2d wanted) const;
  std::vector<int> denseLayers() const;
  cv::Range denseColumns(DenseUse use) const;

  std::shared_ptr<const ImageNetwork> network_;
  std::string normalise_;
  std::string side_;
  std::vector<double> means_;  ///< Of each input channel, on the scale from 0 to 1.
  std::vector<double> deviations_;
  bool blueFirst_ = false;
};

}  // namespace lbpw
